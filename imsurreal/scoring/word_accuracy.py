"""How often an inflected word is spelt right, for words that training saw and for those that it did not."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from imsurreal.errors import InputError
from imsurreal.inputs.reader import read_sentences
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word
from imsurreal.system.files import FilePath, display_name


class Analysis(NamedTuple):
    """What makes a word the same as one in the training data."""

    lemma: str  # in lower case
    upos: str
    features: tuple[str, ...]

    @classmethod
    def of(cls, word: Word) -> "Analysis":
        return cls(word.lemma.lower(), word.upos, word.features)


@dataclass(frozen=True, slots=True)
class WordAccuracy:
    words: int
    accuracy: float | None  # a percentage; None if there are no such words


def analyses_in(paths: Iterable[FilePath]) -> set[Analysis]:
    seen: set[Analysis] = set()
    for path in paths:
        found = {Analysis.of(word) for sentence in read_sentences(path) for word in sentence.words}
        if not found:
            raise InputError(f"{display_name(path)} has no sentences")
        seen |= found
    return seen


def word_accuracies(
    gold: Sequence[Draft], predicted: Sequence[Draft | None], seen: set[Analysis]
) -> tuple[WordAccuracy, WordAccuracy]:
    """For the seen words and for the unseen ones. Only words with features count, and case is ignored."""
    outcomes: dict[bool, list[bool]] = {True: [], False: []}
    for attested, draft in zip(gold, predicted):
        for analysis, right in _outcomes(attested, draft):
            if analysis.features:
                outcomes[analysis in seen].append(right)
    return _accuracy(outcomes[True]), _accuracy(outcomes[False])


def _accuracy(outcomes: Sequence[bool]) -> WordAccuracy:
    return WordAccuracy(len(outcomes), 100 * sum(outcomes) / len(outcomes) if outcomes else None)


def _outcomes(gold: Draft, predicted: Draft | None) -> Iterator[tuple[Analysis, bool]]:
    """Each attested word, and whether a predicted word of the same analysis has its form.

    A predicted word with features that no attested word has, as in a deep tree, goes by its lemma and UPOS alone.
    """
    wanted = _spelled(gold)
    attested = {analysis for analysis, _ in wanted}
    given = Counter(
        (analysis if analysis in attested else analysis[:2], form) for analysis, form in _spelled(predicted)
    )
    for analysis, form in wanted:
        match = next((key for key in ((analysis, form), (analysis[:2], form)) if given[key]), None)
        if match:
            given[match] -= 1
        yield analysis, match is not None


def _spelled(draft: Draft | None) -> list[tuple[Analysis, str]]:
    if draft is None:
        return []
    return [(Analysis.of(draft.tree.words[word]), form.lower()) for word, form in zip(draft.sequence, draft.words)]
