"""English short forms, as a matter of style and as a fault."""

import re

from imsurreal.languages.en.clitics import SHORT_SPELLINGS, full_spelling
from imsurreal.languages.proofreading import Proofreader

_STUMP_BEFORE_NOT = re.compile(r"\b(?:ca|wo) not\b")
_FULL_VERB_BEFORE_CLITIC = re.compile(r"\b(?:am|can|will)n't")
# Without a lemma, *'d* may be two verbs, and *'s* is taken for a verb only after a word that has no such possessive.
_IN_FULL = {short: full for spellings in SHORT_SPELLINGS.values() for short, full in spellings.items()} | {"'s": "is"}
_STUMP = re.compile(r"\b(?:[Cc]a|[Ww]o)(?=n't\b)")
_CLITIC = re.compile(r"(?<=\w)(?:n't|'m|'re|'ll|'ve)\b|(?:(?<=\b[Ii]t)|(?<=\b[Tt]hat)|(?<=\b[Tt]here))'s\b")


class EnglishProofreader(Proofreader):
    def full_spelling(self, lemma: str, form: str) -> str:
        return full_spelling(lemma, form)

    def is_misspelt(self, text: str) -> bool:
        """*Wo not*, *willn't* and the like."""
        return bool(_STUMP_BEFORE_NOT.search(text) or _FULL_VERB_BEFORE_CLITIC.search(text))

    def in_one_style(self, text: str) -> str:
        text = _STUMP.sub(lambda stump: stump[0][0] + _IN_FULL[stump[0].lower()][1:], text)
        text = _CLITIC.sub(lambda clitic: f" {_IN_FULL[clitic[0]]}", text)
        return re.sub(r"\b([Cc]an) not\b", r"\1not", text)
