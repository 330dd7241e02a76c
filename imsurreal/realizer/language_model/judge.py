"""A language model as judge. It only chooses among a stage's own options, so it cannot add or drop a given word.

Each close decision is changed alone, and the finished sentence is read. The changes that help are then made together.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from textwrap import shorten
from typing import NamedTuple, Protocol

from imsurreal.grammar.punctuation.faults import find_faults
from imsurreal.settings import Range, checked_number
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.spelling import shared_length

log = logging.getLogger(__name__)

# All were tuned on en_ewt dev, with HuggingFaceTB/SmolLM2-135M.
DEFAULT_WEIGHT = 2.5
WORD_BONUS = 2.0  # in log-probability, for each added word: on its own the language model prefers the shorter sentence
OPTIONS = 16  # asked of a stage for each decision
WIDEST_MARGIN = 8.5  # options that are further behind take a quarter of the time to read, and gain no BLEU
MOST_CHANGES = 32  # of one stage in one sentence
READ_ON = 3  # tokens after a change. Beyond them the two sentences are taken to be equally likely
RERANKED = 16  # sentences at least, of which `--nbest` gives the best

Finish = Callable[[Draft], Draft]


class Reader(Protocol):
    """What the judge needs of a language model."""

    context: int  # the most tokens that it reads at once

    def encode(self, text: str) -> list[int]:
        """A sentence's tokens, after one that opens it."""

    def log_probabilities(self, sequences: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each sequence, that of each token but the first."""


class _Change(NamedTuple):
    decision: int
    option: int
    score: float  # the stage's, against option 0


class _Rival(NamedTuple):
    """The sentence with one change. Its tokens differ from the present ones only from `start` up to the last `tail`."""

    change: _Change
    sentence: Draft
    tokens: list[int]
    start: int
    tail: int


class LanguageModelJudge:
    """A sentence scores what the stages give it, plus `weight` times its log-probability and its added words' bonus."""

    def __init__(self, reader: Reader, weight: float = DEFAULT_WEIGHT) -> None:
        self.reader, self.weight = reader, checked_weight(weight)
        self._warned = False

    def choose(self, decisions: Decisions, finish: Finish, sure_margin: float) -> Draft:
        """The stage's best result. `finish` makes a sentence of one.

        An option that is behind by more than `sure_margin` is not read. The margin grows and shrinks with the weight.
        """
        options = [0] * len(decisions.scores)
        changes = _close_changes(decisions, min(sure_margin, WIDEST_MARGIN) * self.weight / DEFAULT_WEIGHT)

        def sentence_with(change: _Change) -> Draft:
            return finish(decisions.draft(_changed(options, change)))

        while changes:
            sentence = finish(decisions.draft(options))
            if (tokens := self._tokens(sentence)) is None:
                break
            faults = len(find_faults(sentence))
            rivals = list(islice(self._rivals(tokens, faults, changes, sentence_with), MOST_CHANGES))
            gains = self._gains(sentence, tokens, rivals)
            made, doubtful = list[_Rival](), list[_Change]()
            for gain, rival in sorted(zip(gains, rivals), key=lambda entry: -entry[0]):
                if gain <= 0 or options[rival.change.decision]:
                    continue
                if any(_meet(rival, other, len(tokens)) for other in made):
                    doubtful.append(rival.change)  # it may no longer help, so it is read again
                elif not made or len(find_faults(sentence_with(rival.change))) <= faults:
                    options = _changed(options, rival.change)
                    made.append(rival)
            changes = [change for change in doubtful if not options[change.decision]]
        return decisions.draft(options)

    def rerank(self, scored: Sequence[tuple[float, Draft]]) -> list[tuple[float, Draft]]:
        """Finished sentences by their scores with the language model's share, which here reads each to its end."""
        sequences = [tokens for _, sentence in scored if (tokens := self._tokens(sentence)) is not None]
        if len(sequences) < len(scored):
            return list(scored)
        judged = [
            (score + self.weight * (sum(read) + _bonus(sentence)), sentence)
            for (score, sentence), read in zip(scored, self.reader.log_probabilities(sequences))
        ]
        return sorted(judged, key=lambda entry: -entry[0])

    def _tokens(self, sentence: Draft) -> list[int] | None:
        """None if the sentence is too long to read."""
        tokens = self.reader.encode(sentence.text)
        if len(tokens) <= self.reader.context:
            return tokens
        if not self._warned:
            self._warned = True
            log.warning(
                "the language model reads at most %d tokens, so longer sentences are not judged, such as: %s",
                self.reader.context,
                shorten(sentence.text, 60),
                extra={"once": "past the context"},
            )
        return None

    def _rivals(
        self, tokens: list[int], faults: int, changes: Sequence[_Change], sentence_with: Callable[[_Change], Draft]
    ) -> Iterator[_Rival]:
        """The changes that give a new sentence, and one with no more faults than the present."""
        seen = {tuple(tokens)}
        for change in changes:
            sentence = sentence_with(change)
            own = self._tokens(sentence)
            if own is not None and tuple(own) not in seen and len(find_faults(sentence)) <= faults:
                seen.add(tuple(own))
                start = shared_length(tokens, own)
                yield _Rival(change, sentence, own, start, shared_length(tokens[start:][::-1], own[start:][::-1]))

    def _gains(self, sentence: Draft, tokens: list[int], rivals: Sequence[_Rival]) -> list[float]:
        """By how much each rival beats the present sentence."""
        sequences = []
        for rival in rivals:
            unread = max(0, rival.tail - READ_ON)
            sequences += [tokens[: len(tokens) - unread], rival.tokens[: len(rival.tokens) - unread]]
        totals = list(map(sum, self.reader.log_probabilities(sequences)))
        gains = []
        for rival, present, changed in zip(rivals, totals[::2], totals[1::2]):
            bonus = _bonus(rival.sentence) - _bonus(sentence)
            gains.append(rival.change.score + self.weight * (changed - present + bonus))
        return gains


def checked_weight(weight: float) -> float:
    return checked_number("the language model's weight", weight, float, Range(1e-12))


def _bonus(sentence: Draft) -> float:
    """A given comma has none. What it costs to leave one out is for its stage to say."""
    return WORD_BONUS * sum(sentence.tree.words[word].added for word in sentence.sequence)


def _close_changes(decisions: Decisions, margin: float) -> list[_Change]:
    changes = [
        _Change(decision, option, score)
        for decision, scores in enumerate(decisions.scores)
        for option, score in enumerate(scores)
        if option and score > -margin
    ]
    # Some will be faulty, or spell the same sentence.
    return sorted(changes, key=lambda change: -change.score)[: 2 * MOST_CHANGES]


def _changed(options: list[int], change: _Change) -> list[int]:
    return [*options[: change.decision], change.option, *options[change.decision + 1 :]]


def _meet(first: _Rival, second: _Rival, length: int) -> bool:
    """Whether two changes to a sentence of `length` tokens overlap, or leave no token between them."""
    return first.start <= length - second.tail and second.start <= length - first.tail
