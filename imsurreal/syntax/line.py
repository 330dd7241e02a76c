"""The words of a sentence from left to right, while an edit adds, moves and removes some."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from imsurreal.syntax.phrase import Phrase


class Clause(NamedTuple):
    head: Phrase
    verbs: list[Phrase]  # the outermost first; the head is the last, if it is a verb
    subject: Phrase | None  # that stands in the subject's place, as *there* does in *there is a boat*


class Line:
    """Each word's `place` is its index in `words`. A word with an empty `form` is yet to be inflected."""

    def __init__(self, words: Iterable[Phrase]) -> None:
        self.words = list(words)
        self.free = set[Phrase]()  # words whose place is left to the model
        self._count()

    def _count(self) -> None:
        for place, word in enumerate(self.words):
            word.place = place

    def at(self, place: int) -> Phrase | None:
        return self.words[place] if 0 <= place < len(self.words) else None

    def put(self, words: Sequence[Phrase], place: int) -> None:
        """Add or move these words, to stand before the one that now has this place."""
        moved = set(words)
        before, after = (
            [word for word in part if word not in moved] for part in (self.words[:place], self.words[place:])
        )
        self.words = [*before, *words, *after]
        self._count()

    def remove(self, *words: Phrase) -> None:
        """What hangs from a word that goes is left to its head."""
        for word in words:
            for dependent in list(word.below):
                dependent.hang(word.head)
            word.detach()
            word.place = -1
        self.words = [word for word in self.words if word not in words]
        self._count()

    def span(self, phrase: Phrase) -> list[Phrase]:
        """The words of the phrase that stand together around its head. The marks of others do not part them."""
        own, found = set(phrase.walk()), [phrase]
        for step in (-1, 1):
            place = phrase.place + step
            while (word := self.at(place)) and (word in own or word.base == "punct"):
                found += [word] * (word in own)
                place += step
        found.sort(key=lambda word: word.place)
        return [
            word for word in self.words[found[0].place : found[-1].place + 1] if word in own or word.lemma not in ".?!"
        ]

    def copy(self, words: Sequence[Phrase], head: Phrase, place: int) -> list[Phrase]:
        """Say these words again at this place. The copy of one whose head is not among them hangs from `head`."""
        copies = {word: word.alone() for word in words}
        for word, copy in copies.items():
            copies.get(word.head or head, head).attach(copy)
            if word.form[1:].islower() or len(word.form) == 1:
                copy.form = word.lemma[0] + word.form[1:] if word.lemma[0] == word.form[0].lower() else word.form
            else:
                copy.form = word.form
        self.put(list(copies.values()), place)
        return list(copies.values())


def written(lemma: str, upos: str, relation: str, form: str = "", **features: str) -> Phrase:
    """A new word whose form is known."""
    word = Phrase(lemma, upos, relation, features)
    word.form = form or lemma
    return word


def reword(word: Phrase, lemma: str) -> None:
    """Put another word in its place, which has the one form."""
    word.lemma, word.form, word.pinned = lemma, "", True
