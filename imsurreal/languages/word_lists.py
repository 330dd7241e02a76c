"""Lists of words in a language's rules are written as running text."""


def lemmas(text: str) -> frozenset[str]:
    return frozenset(text.split())
