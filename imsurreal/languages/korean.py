"""In the Korean treebanks a lemma is a chain of morphemes joined by `+`, and XPOS has a tag for each."""

from imsurreal.languages.base import Language, Morphemes


class Korean(Language):
    morpheme_separator = "+"

    def morphemes(self, lemma: str, xpos: str) -> Morphemes:
        stem = lemma.partition("+")[0] or lemma
        return Morphemes(stem, lemma[len(stem) :], xpos.split("+"))
