"""In the Korean treebanks a lemma is a chain of morphemes joined by `+`, and XPOS has a tag for each."""

from collections.abc import Sequence
from unicodedata import normalize

from imsurreal.languages.base import Language, Morphemes
from imsurreal.languages.ko.counters import is_counter, with_counters_placed
from imsurreal.languages.ko.joints import spellings
from imsurreal.languages.ko.particles import fitting, with_fitting_particles
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word

_CLOSING_QUOTES = frozenset(["'", '"', "’", "”", "」", "』"])


class Korean(Language):
    commonest_lemmas = "하 이 는 다 을 의 에 고 은 가"
    morpheme_separator = "+"
    overrules_moses = True

    def morphemes(self, lemma: str, xpos: str) -> Morphemes:
        stem = lemma.partition("+")[0] or lemma
        return Morphemes(stem, lemma[len(stem) :], xpos.split("+"))

    def spellings(self, folded: str, upos: str) -> list[str]:
        morphemes = normalize("NFC", folded).split("+")
        if "" in morphemes or (len(morphemes) == 1 and upos in ("ADJ", "AUX", "VERB")):
            return []  # a plus sign, or a treebank that does not spell its endings out
        return [normalize("NFD", form) for form in spellings(morphemes)]

    def reordered(self, draft: Draft) -> tuple[int, ...]:
        return with_counters_placed(draft)

    def respelled(self, draft: Draft, words: Sequence[Word], forms: list[str]) -> list[str]:
        for place, number in enumerate(draft.sequence):
            word, morphemes = words[number], words[number].lemma.split("+")
            if "" in morphemes or number in draft.tree.pins.copied:
                continue
            mended = with_fitting_particles(morphemes, word.xpos.split("+"), word.upos)
            if (
                word.upos == "ADP" and word.xpos[0] in "jJ_" and word.xpos[:2] != "jp"
            ):  # after a quotation, it is a word
                before = next((form for form in reversed(forms[:place]) if form not in _CLOSING_QUOTES), "")
                mended[0] = fitting(before, mended[0])
            if mended != morphemes:
                stem = draft.tree.pins.numbers.get(number, "").removesuffix("".join(morphemes[1:])) or mended[0]
                forms[place] = spellings([stem, *mended[1:]])[0]
        return forms

    def space_between(self, left: str, right: str, right_word: Word) -> bool | None:
        return False if left[-1].isdigit() and is_counter(right_word.lemma) else None
