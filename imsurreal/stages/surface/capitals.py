"""Where a sentence's first capital goes, and the one place where a token's case is changed."""

from collections.abc import Callable, Iterable, Mapping

from imsurreal.grammar.punctuation.roles import is_spoken
from imsurreal.languages.base import Language
from imsurreal.syntax.content import is_data
from imsurreal.syntax.draft import Draft

Change = Callable[[str], str]

_LONGEST_ENDING = 2  # by which a given spelling may differ from its lemma, and still be taken for a form of it


def opening_token(draft: Draft) -> int | None:
    """The place of the first token that is more than a mark."""
    words = map(draft.tree.words.__getitem__, draft.first_words)
    return next((place for place, pair in enumerate(zip(words, draft.tokens)) if is_spoken(*pair)), None)


def with_capital(language: Language) -> Change:
    """A form with capitals of its own keeps them as they are: *iPhones*."""
    return lambda form: language.capitalized(form) if form.islower() else form


def recased(draft: Draft, changes: Mapping[int, Change]) -> Draft:
    """The draft with these tokens changed, but for those that are data or are pinned as they stand."""
    forms, order, exact = draft.words, draft.sequence, draft.tree.pins.exact
    starts = [span.start for span in draft.spans] if draft.contractions else range(len(forms))
    placed = [(starts[token], change) for token, change in changes.items()]
    return _changed(draft, [each for each in placed if order[each[0]] not in exact and not is_data(forms[each[0]])])


def pinned_capitals(draft: Draft, language: Language) -> dict[int, str]:
    """By place, the forms that a pin would have in another case. A spelling of some other word pins nothing."""
    capitals, words, found = draft.tree.pins.capitals, draft.tree.words, {}
    for place, (word, form) in enumerate(zip(draft.sequence, draft.words)):
        if (given := capitals.get(word, form)) != form:
            folded, ours, lemma = language.fold(given), language.fold(form), language.fold(words[word].lemma)
            if folded == ours or (folded.startswith(lemma) and len(folded) - len(lemma) <= _LONGEST_ENDING):
                found[place] = language.cased_like(given, ours)
    return found


def with_pinned_capitals(draft: Draft, language: Language) -> Draft:
    """A word that was given in lower case still gets the capital of the sentence."""
    if draft.forms is None or not (pinned := pinned_capitals(draft, language)):
        return draft
    if (first := opening_token(draft)) is not None and pinned.get(start := draft.spans[first].start, "").islower():
        del pinned[start]
    return _changed(draft, [(place, _like(form, language)) for place, form in pinned.items()])


def styled_like(old: str, new: str, language: Language) -> str:
    """The new form with the capitals and the apostrophe of the one that it replaces."""
    if language.fold(old) == language.fold(new):
        return old
    if "’" in old:
        new = new.replace("'", "’")
    if old.isupper() and sum(map(str.isalpha, old)) > 1:
        return language.upper(new)
    return language.capitalized(new) if old[0].isupper() else new


def _like(model: str, language: Language) -> Change:
    return lambda form: styled_like(model, language.lower(form[:1]) + form[1:], language)


def _changed(draft: Draft, changes: Iterable[tuple[int, Change]]) -> Draft:
    """A change to a word is one to the multiword token that it opens, too."""
    forms, by_place = list(draft.words), dict(changes)
    for place, change in by_place.items():
        forms[place] = change(forms[place])
    tokens = draft.contractions and tuple(
        token._replace(form=by_place.get(token.start, str)(token.form)) for token in draft.contractions
    )
    return Draft(draft.tree, draft.order, tuple(forms), tokens, draft.spaces)
