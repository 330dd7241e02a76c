"""Japanese words that follow only a verb's plain form. Most are too rare for a treebank to teach that."""

from collections.abc import Sequence
from itertools import pairwise

from imsurreal.languages.base import Language
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word

_AFTER_PLAIN_FORM = frozenset(["らしい", "みたい", "どころ", "けれど", "けど", "ばかり", "のみ", "だけ", "ほど"])
_FUNCTION_WORDS = ("AUX", "ADP", "PART", "SCONJ")


class Japanese(Language):
    commonest_lemmas = "の する た は を が て に だ と"

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        spoken = [words[number] for number in draft.sequence]
        for place, (word, following) in enumerate(pairwise(spoken)):
            is_bare_stem = word.upos in ("VERB", "AUX") and forms[place] + "る" == word.lemma
            if is_bare_stem and following.lemma in _AFTER_PLAIN_FORM and following.upos in _FUNCTION_WORDS:
                forms[place] = word.lemma
        return forms
