"""Portuguese contractions and verb forms that are too rare for a treebank to show them all."""

import re
from collections.abc import Iterable, Sequence

from imsurreal.languages.pt import clitics, verbs
from imsurreal.languages.romance import Romance
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.word import Word

_DEMONSTRATIVE = re.compile(r"(est|ess|aquel)[ea]s?|isto|isso|aquilo")
_STRESSED_ON_L = re.compile(r"([a-zç]{2,})([eo])l")  # *lençol*, *papel*: any other stress has an accent
_STUMPS = {"de": "d", "em": "n"}


class Portuguese(Romance):
    commonest_lemmas = "o em um com não ter mais fazer dizer ele"

    def ruled_form(self, word: Word) -> str | None:
        is_plural = word.upos in ("ADJ", "NOUN") and "Number=Plur" in word.features
        if is_plural and (found := _STRESSED_ON_L.fullmatch(word.lemma.lower())):
            return found[1] + {"e": "éis", "o": "óis"}[found[2]]
        return verbs.ruled_form(word)

    def reordered(self, draft: Draft) -> tuple[int, ...]:
        return clitics.with_no_clitic_first(draft)

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        for place, spelling in clitics.spellings(draft, forms).items():
            if spelling != forms[place].lower() and not draft.tree.pins.fixes_form(draft.sequence[place]):
                forms[place] = self.cased_like(forms[place], spelling)
        return forms

    def required_tokens(self, draft: Draft) -> Iterable[Token]:
        return clitics.tokens(draft)

    def joins(self, left: str, right: str, right_word: Word) -> bool | None:
        return True if right_word.upos in ("DET", "PRON") and self.joined(left.lower(), right.lower()) else None

    def joined(self, *forms: str) -> str | None:
        if len(forms) != 2 or not _DEMONSTRATIVE.fullmatch(forms[1]):
            return None
        preposition, demonstrative = forms
        if preposition in _STUMPS:
            return _STUMPS[preposition] + demonstrative
        return "à" + demonstrative[1:] if preposition == demonstrative[0] == "a" else None
