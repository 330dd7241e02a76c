"""English words that have a short spelling, and the mixtures of short and full spellings that nobody writes."""

import re

_SHORT_SPELLINGS = {
    "be": {"'m": "am", "'re": "are", "'s": "is"},
    "can": {"ca": "can"},
    "have": {"'d": "had", "'s": "has", "'ve": "have"},
    "not": {"n't": "not"},
    "we": {"'s": "us"},
    "will": {"'ll": "will", "wo": "will"},
    "would": {"'d": "would"},
}
_STUMP_BEFORE_NOT = re.compile(r"\b(?:ca|wo) not\b")
_FULL_VERB_BEFORE_CLITIC = re.compile(r"\b(?:am|can|will)n't")


def full_spelling(lemma: str, form: str) -> str:
    """*is* for the *'s* of *be*; any other form as it is. Both are in lower case, with straight apostrophes."""
    return _SHORT_SPELLINGS.get(lemma, {}).get(form, form)


def has_broken_negation(text: str) -> bool:
    """Whether the text has *wo not*, *willn't* or the like."""
    return bool(_STUMP_BEFORE_NOT.search(text) or _FULL_VERB_BEFORE_CLITIC.search(text))
