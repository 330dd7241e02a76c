"""Runs the stages on an edit, and takes from each only what the edit has left open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Protocol

from imsurreal.formats.columns import FORM
from imsurreal.grammar.following import with_features
from imsurreal.inputs.edit import Edit
from imsurreal.inputs.keep import Keep
from imsurreal.languages.base import Language
from imsurreal.stages.base import Part
from imsurreal.stages.order.placing import with_free_words
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.word import by_name

_APOSTROPHES = ("'", "’")


class Supply(Protocol):
    def __call__(self, part: Part, draft: Draft, earlier: Mapping[int, str] | None = None) -> Draft:
        """Run the model's stages that supply a part."""


def rewritten(edit: Edit, supply: Supply, language: Language) -> Draft:
    draft = Draft(edit.tree, tuple(edit.fixed_order))
    if Keep.ORDER not in edit.keep:
        draft = supply(Part.ORDER, Draft(edit.tree))
    elif edit.has_free_words:
        proposed = supply(Part.ORDER, Draft(edit.tree)).sequence
        draft = Draft(edit.tree, with_free_words(edit.tree, edit.fixed_order, proposed))
    if Keep.FORMS in edit.keep:
        return _Rewriter(edit, draft, supply, language).finished()
    for part in (Part.FORMS, Part.CONTRACTIONS, Part.CAPITALS, Part.SPACES):
        draft = supply(part, draft)
    return draft


class _Rewriter:
    """For an ordered draft whose words keep their forms. Lists are by place in the sentence."""

    def __init__(self, edit: Edit, draft: Draft, supply: Supply, language: Language) -> None:
        self._edit, self._draft, self._supply, self._language = edit, draft, supply, language
        self._order = draft.sequence
        self._kept = [edit.forms.get(word) for word in self._order]
        # Whether the gap after each word is new.
        self._new_gaps = [*(pair not in edit.spaces for pair in pairwise(self._order)), False]

    def finished(self) -> Draft:
        if None not in self._kept and not self._edit.followers and list(self._order) == self._edit.row_order:
            draft = replace(self._draft, forms=tuple(filter(None, self._kept)))
            draft = replace(draft, contractions=tuple(self._old_tokens(draft.words)))
            gaps = [self._old_space(span.end - 1) is not False for span in draft.spans]
            return replace(draft, spaces=tuple(gaps))
        draft = replace(self._draft, forms=tuple(self._forms()))
        return self._spaced(self._cased(self._contracted(draft)))

    def _is_changed(self, forms: Sequence[str], place: int) -> bool:
        kept = self._kept[place]
        return kept is None or kept.lower() != forms[place].lower()

    def _forms(self) -> list[str]:
        tree, language = self._draft.tree, self._language
        ours = self._supply(Part.FORMS, self._draft, self._stems_to_keep()).words
        before = self._forms_before() if self._edit.followers else ours
        forms = [
            new if kept is None or (word in self._edit.followers and new != old) else kept
            for word, kept, new, old in zip(self._order, self._kept, ours, before)
        ]
        changed = [self._is_changed(forms, place) for place in range(len(forms))]
        if not any(changed) and not any(self._new_gaps):
            return forms
        before_change = [
            self._new_gaps[place] or _next_is_changed(forms, changed, place) for place in range(len(forms))
        ]
        for place, word in enumerate(self._order):
            if before_change[place] and language.hangs_on_next(tree.words[word]):
                forms[place] = ours[place]
        respelled = language.respelled(self._draft, tree.words, list(forms))
        for place, kept in enumerate(self._kept):
            after_change = place and (changed[place - 1] or self._new_gaps[place - 1])
            if changed[place] or before_change[place] or after_change:
                forms[place] = respelled[place] if kept is None else _styled_like(kept, respelled[place], language)
        return forms

    def _stems_to_keep(self) -> dict[int, str]:
        """The forms of the followers, but for verbs and articles, which may have to change their stem to agree."""
        edit = self._edit
        return {
            number: edit.forms[number]
            for number, word in edit.followers.items()
            if number in edit.forms and word.upos not in ("AUX", "VERB") and "PronType=Art" not in word.features
        }

    def _forms_before(self) -> Sequence[str]:
        """The model's forms with the agreement as it was. Where they are the same, the user's spelling can stay."""
        words = list(self._draft.tree.words)
        for number, word in self._edit.followers.items():
            old, new = by_name(self._edit.given_words[number].features), by_name(word.features)
            if "Number" in new and "Number" not in old:  # it may have been either, so try the other
                old = old | {"Number": "Plur" if new["Number"] == "Sing" else "Sing", "Person": "3"}
            words[number] = with_features(word, old)
        return self._supply(Part.FORMS, self._draft.with_words(words)).words

    def _old_tokens(self, forms: Sequence[str]) -> list[Token]:
        """The multiword tokens whose words are still side by side, and as they were."""
        places = {word: place for place, word in enumerate(self._order)}
        tokens = []
        for words, row in self._edit.tokens.items():
            start = places.get(words[0], len(places))
            end = start + len(words)
            is_whole = self._order[start:end] == words and row[FORM] != "_"
            if is_whole and not any(self._is_changed(forms, place) for place in range(start, end)):
                tokens.append(Token(start, end, row[FORM]))
        return sorted(tokens)

    def _contracted(self, draft: Draft) -> Draft:
        forms, language = draft.words, self._language
        tokens = self._old_tokens(forms)
        taken = {place for start, end, _ in tokens for place in range(start, end)}
        plain = tuple(language.cased_like(lemma, language.fold(form)) for lemma, form in zip(draft.lemmas, forms))
        for start, end, form in self._supply(Part.CONTRACTIONS, replace(draft, forms=plain)).contractions or ():
            places = range(start, end)
            is_new = any(self._is_changed(forms, place) for place in places) or any(self._new_gaps[start : end - 1])
            if is_new and taken.isdisjoint(places):
                tokens.append(Token(start, end, _styled_like(forms[start], form, language)))
        return replace(draft, contractions=tuple(sorted(tokens)))

    def _cased(self, draft: Draft) -> Draft:
        """The model cases an edited word. Another changes only if it comes to open the sentence, or ceases to."""
        ours, language, edit = self._supply(Part.CAPITALS, draft), self._language, self._edit
        spelt = {word: edit.forms.get(word, draft.tree.words[word].lemma) for word in edit.row_order}
        was_first = [word for word in edit.row_order if any(map(str.isalnum, spelt[word]))]
        old = next((word for word in was_first if word in edit.fixed_order or draft.tree.words[word].silent), None)
        new = next((word for word in self._order if word in was_first), None)
        has_capital = old is None or old in edit.edited or not spelt[old].islower()

        def cased(place: int, form: str, by_model: str) -> str:
            word = self._order[place]
            if word == new and word != old and word not in edit.edited:
                return language.capitalized(form) if has_capital and form.islower() else form
            if word == old != new and form[1:] == form[1:].lower() and draft.tree.words[word].lemma[0].islower():
                return language.lower(form)
            return by_model if word in edit.edited else form

        forms = tuple(cased(place, *pair) for place, pair in enumerate(zip(draft.words, ours.words)))
        tokens = tuple(
            token._replace(form=cased(token.start, token.form, other.form))
            for token, other in zip(draft.contractions or (), ours.contractions or ())
        )
        return replace(draft, forms=forms, contractions=tokens)

    def _old_space(self, place: int) -> bool | None:
        """After the word at this place, as the rows have it; None if they do not tell."""
        pair = self._order[place : place + 2]
        return self._edit.spaces.get((pair[0], pair[1])) if len(pair) == 2 else True

    def _spaced(self, draft: Draft) -> Draft:
        spaces, forms = list(self._supply(Part.SPACES, draft).spaces or ()), draft.words
        for gap, (left, right) in enumerate(pairwise(draft.spans)):
            last, old = left.end - 1, self._old_space(left.end - 1)
            if any(self._is_changed(forms, place) for place in range(left.start, right.end)):
                right_word = draft.tree.words[self._order[right.start]]
                ruled = self._language.space_between(left.form, right.form, right_word)
                elides, elided = (form.endswith(_APOSTROPHES) for form in (left.form, self._kept[last] or ""))
                old = ruled if ruled is not None else old if elides == elided else None
            if old is not None:
                spaces[gap] = old
        return replace(draft, spaces=tuple(spaces))


def _next_is_changed(forms: Sequence[str], changed: Sequence[bool], place: int) -> bool:
    """Of the next word, past any marks."""
    later = (each for each in range(place + 1, len(forms)) if changed[each] or any(map(str.isalnum, forms[each])))
    return next((changed[each] for each in later), False)


def _styled_like(old: str, new: str, language: Language) -> str:
    """The new form with the capitals and the apostrophe of the one that it replaces."""
    if language.fold(old) == language.fold(new):
        return old
    if "’" in old:
        new = new.replace("'", "’")
    if old.isupper() and sum(map(str.isalpha, old)) > 1:
        return language.upper(new)
    return language.capitalized(new) if old[0].isupper() else new
