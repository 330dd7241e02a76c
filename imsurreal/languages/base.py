"""The questions that stages ask about a language, with the answers that suit most."""

from typing import NamedTuple


class Morphemes(NamedTuple):
    stem: str
    ending: str
    tags: list[str]


class Language:
    def morphemes(self, lemma: str, xpos: str) -> Morphemes | None:
        """The parts of a lemma, if the language's treebanks spell them out."""
        return None
