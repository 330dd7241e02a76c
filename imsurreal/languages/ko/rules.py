"""In the Korean treebanks a lemma is a chain of morphemes joined by `+`, and XPOS has a tag for each."""

from unicodedata import normalize

from imsurreal.languages.base import Language, Morphemes
from imsurreal.languages.ko.joints import spellings


class Korean(Language):
    commonest_lemmas = "하 이 는 다 을 의 에 고 은 가"
    morpheme_separator = "+"

    def morphemes(self, lemma: str, xpos: str) -> Morphemes:
        stem = lemma.partition("+")[0] or lemma
        return Morphemes(stem, lemma[len(stem) :], xpos.split("+"))

    def spellings(self, folded: str, upos: str) -> list[str]:
        morphemes = normalize("NFC", folded).split("+")
        if "" in morphemes or (len(morphemes) == 1 and upos in ("ADJ", "AUX", "VERB")):
            return []  # a plus sign, or a treebank that does not spell its endings out
        return [normalize("NFD", form) for form in spellings(morphemes)]
