"""A pinned wording: each stage runs, and only what an edit or a new order has left open is taken from it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from imsurreal.languages.base import Language
from imsurreal.stages.base import Part
from imsurreal.stages.sandhi import has_joint
from imsurreal.stages.surface.capitals import Change, opening_token, recased, styled_like, with_capital
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.pins import Wording
from imsurreal.syntax.word import Word

Offer = Callable[[Draft, int], Decisions]

_APOSTROPHES = ("'", "’")


class Rewriter:
    """For an ordered draft. Lists are by place in the sentence."""

    def __init__(self, draft: Draft, wording: Wording, language: Language) -> None:
        self._draft, self._wording, self._language = draft, wording, language
        self._order = draft.sequence
        self._kept = [wording.forms.get(word) for word in self._order]
        neighbours = {*wording.gaps, *(pair for words in wording.tokens for pair in pairwise(words))}
        self._new_gaps = [*(pair not in neighbours for pair in pairwise(self._order)), False]  # after each word

    def offer(self, offer: Offer, supplies: frozenset[Part], count: int) -> Decisions:
        draft = self._draft
        if self._order == self._wording.order and None not in self._kept and not self._wording.followers:
            return Decisions.settled(self._as_it_was(supplies))
        if Part.CONTRACTIONS in supplies:
            decisions = offer(self._without_capitals(), count).then(self._contracted)
        elif Part.FORMS in supplies and draft.forms is None:
            decisions = offer(draft, count).then(partial(self._inflected, self._forms_before(offer)))
        else:
            decisions = offer(draft, count)
        if Part.CAPITALS in supplies:
            decisions = decisions.then(self._cased)
        return decisions.then(self._spaced) if Part.SPACES in supplies else decisions

    def _as_it_was(self, supplies: frozenset[Part]) -> Draft:
        forms = tuple(filter(None, self._kept))
        draft = Draft(self._draft.tree, self._order, forms, tuple(self._old_tokens(forms)), self._draft.spaces)
        if Part.SPACES not in supplies:
            return draft
        return replace(draft, spaces=tuple(self._old_space(span.end - 1) is not False for span in draft.spans))

    def _is_changed(self, forms: Sequence[str], place: int) -> bool:
        kept = self._kept[place]
        return kept is None or self._language.lower(kept) != self._language.lower(forms[place])

    def _forms_before(self, offer: Offer) -> Sequence[str]:
        """The model's forms with the agreement as it was. Where they are the same, the user's spelling can stay."""
        if not (followers := self._wording.followers):
            return ()
        tree = self._draft.tree
        former = tree.with_words(followers.get(number, word) for number, word in enumerate(tree.words))
        return offer(Draft(former.with_pins(replace(tree.pins, wording=None)), self._order), 1).best.words

    def _inflected(self, before: Sequence[str], inflected: Draft) -> Draft:
        words, language, ours = self._draft.tree.words, self._language, inflected.words
        forms = [
            new if kept is None or (word in self._wording.followers and new != before[place]) else kept
            for place, (word, kept, new) in enumerate(zip(self._order, self._kept, ours))
        ]
        for place, (word, kept) in enumerate(zip(self._order, self._kept)):
            if forms[place] != kept:  # *they're* becomes *it's*, but an edit brings in no short form of its own
                spell = language.in_short if kept and kept.startswith(_APOSTROPHES) else language.in_full
                forms[place] = spell(words[word], forms[place])
        changed = [self._is_changed(forms, place) for place in range(len(forms))]
        before_change = [gap or _next_is_changed(forms, changed, place) for place, gap in enumerate(self._new_gaps)]
        for place, word in enumerate(self._order):
            if before_change[place] and self._hangs_on_next(words[word], forms[place], ours[place]):
                forms[place] = ours[place]
        respelled = language.respelled(self._draft, words, list(forms))
        for place, kept in enumerate(self._kept):
            after_change = place and (changed[place - 1] or self._new_gaps[place - 1])
            is_pronoun = kept and not changed[place] and words[self._order[place]].upos == "PRON"
            if is_pronoun and not _is_same_word(*map(language.lower, (forms[place], respelled[place]))):
                continue  # its features may say less than its form does
            if changed[place] or before_change[place] or after_change:
                forms[place] = respelled[place] if kept is None else styled_like(kept, respelled[place], language)
        return replace(inflected, forms=tuple(forms))

    def _hangs_on_next(self, word: Word, old: str, new: str) -> bool:
        """Where the treebank teaches the spellings of small words, it also tells whether any other is elided."""
        old, new, hangs = self._language.fold(old), self._language.fold(new), self._language.hangs_on_next
        is_elision = has_joint(old) != has_joint(new) and _is_same_word(old, new)
        return hangs(word._replace(upos="DET") if is_elision else word)

    def _old_tokens(self, forms: Sequence[str]) -> list[Token]:
        """The multiword tokens whose words are still side by side, and as they were."""
        places = {word: place for place, word in enumerate(self._order)}
        tokens = []
        for words, form in self._wording.tokens.items():
            start = places.get(words[0], len(places))
            end = start + len(words)
            is_whole = self._order[start:end] == words and form != "_"
            if is_whole and not any(self._is_changed(forms, place) for place in range(start, end)):
                tokens.append(Token(start, end, form))
        return sorted(tokens)

    def _without_capitals(self) -> Draft:
        """As contraction has learned to read a sentence."""
        draft, language = self._draft, self._language
        return replace(draft, forms=tuple(map(language.cased_like, draft.lemmas, map(language.fold, draft.words))))

    def _contracted(self, contracted: Draft) -> Draft:
        forms = self._draft.words
        tokens = self._old_tokens(forms)
        taken = {place for start, end, _ in tokens for place in range(start, end)}
        for start, end, form in contracted.contractions or ():
            places = range(start, end)
            is_new = any(self._is_changed(forms, place) for place in places) or any(self._new_gaps[start : end - 1])
            if is_new and taken.isdisjoint(places):
                tokens.append(Token(start, end, styled_like(forms[start], form, self._language)))
        return replace(self._draft, contractions=tuple(sorted(tokens)))

    def _cased(self, cased: Draft) -> Draft:
        """The model cases an edited word. Another changes only if it comes to open the sentence, or ceases to."""
        draft, language, old = replace(self._draft, spaces=cased.spaces), self._language, self._wording.opener
        has_capital = old is None or not self._wording.forms.get(old, "").islower()
        first, changes = opening_token(draft), dict[int, Change]()
        for token, (word, form, ours) in enumerate(zip(draft.first_words, draft.tokens, cased.tokens)):
            if word in self._wording.recased and token != first:
                changes[token] = language.capitalized if self._wording.recased[word] else language.lower
            elif word not in self._wording.forms:
                if form != ours and (token != first or has_capital):
                    changes[token] = language.capitalized
            elif token == first:
                if word != old and has_capital:
                    changes[token] = with_capital(language)
            elif word == old and word not in draft.tree.pins.capitals and draft.tree.words[word].lemma[0].islower():
                changes[token] = language.lower
        return recased(draft, changes)

    def _old_space(self, place: int) -> bool | None:
        """After the word at this place, as the wording has it; None if it does not tell."""
        pair = self._order[place : place + 2]
        if len(pair) < 2:
            return True
        gaps, tree = self._wording.gaps, self._draft.tree
        if (pair[0], pair[1]) in gaps or not tree.pins.places:
            return gaps.get((pair[0], pair[1]))
        # Beside a word that is new there, a mark keeps the spacing that it had on that side.
        sides = [side for side in (1, 0) if tree.words[pair[side]].upos == "PUNCT"][:1]
        found = [(old[1 - side], space) for side in sides for old, space in gaps.items() if old[side] == pair[side]]
        return next((space for other, space in found if other >= len(tree) or tree.words[other].upos != "PUNCT"), None)

    def _spaced(self, draft: Draft) -> Draft:
        spaces, forms = list(draft.spaces or ()), draft.words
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


def _is_same_word(old: str, new: str) -> bool:
    """Whether two spellings differ only by an elision or a link to a neighbour: *le*, *l'*; *il*, *-t-il*."""
    old, new = ("".join(filter(str.isalpha, form)) for form in (old, new))
    return old[:1] == new[:1] or old.endswith(new) or new.endswith(old)


def _next_is_changed(forms: Sequence[str], changed: Sequence[bool], place: int) -> bool:
    """Of the next word, past any marks."""
    later = (each for each in range(place + 1, len(forms)) if changed[each] or any(map(str.isalnum, forms[each])))
    return next((changed[each] for each in later), False)
