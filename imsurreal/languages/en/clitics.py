"""English words that have a short spelling."""

SHORT_SPELLINGS = {
    "be": {"'m": "am", "'re": "are", "'s": "is"},
    "can": {"ca": "can"},
    "have": {"'d": "had", "'s": "has", "'ve": "have"},
    "not": {"n't": "not"},
    "we": {"'s": "us"},
    "will": {"'ll": "will", "wo": "will"},
    "would": {"'d": "would"},
}


def full_spelling(lemma: str, form: str) -> str:
    """*is* for the *'s* of *be*; any other form as it is. Both are in lower case, with straight apostrophes."""
    return SHORT_SPELLINGS.get(lemma, {}).get(form, form)
