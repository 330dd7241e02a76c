"""One incremental decoder (paper section 2.2): the network that feeds a beam search, and its loss."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import LSTM, Linear, State, join, recut, take, transposed, with_gradient
from imsurreal.nn.weights import Weights
from imsurreal.search.beam import LEFT, RIGHT, Search, share_states
from imsurreal.syntax.tours import TourLayout

SIDES = {"h2d": [LEFT, RIGHT], "l2r": [RIGHT], "r2l": [LEFT]}

History = list[tuple[int, int, int, float]]  # each hypothesis's parent, column, side and score
Outputs = tuple[dy.Expression, list[int]]  # an end's LSTM outputs, and the place of each hypothesis among them


class End(NamedTuple):
    """One growing end in one sentence."""

    side: int
    lstm: LSTM
    projected: dy.Expression  # the LSTM's inputs: the words, then any others that it starts on
    starts: list[int]  # the column that it reads first in each tour

    def advance(self, states: State, sources: list[int], columns: list[int], kept: list[int]) -> State:
        """The states that `share_states` has planned."""
        if not columns:
            return states.select(kept)
        moved = self.lstm.branch(take(self.projected, columns), states, sources)
        return State(*(join([new, old]) for new, old in zip(moved, states.select(kept)))) if kept else moved

    def replay(self, history: History, numbers: list[int]) -> Outputs:
        """The outputs for a few hypotheses, computed anew from their own words."""
        needed = set(numbers)
        for number in range(max(numbers), -1, -1):  # a parent's number is below its children's
            if number in needed:
                needed.add(history[number][0])
        nodes: dict[tuple[int, int], int] = {}  # by the column read and the node before
        places: dict[int, int] = {}
        for number in sorted(needed - {-1}):
            parent, column, side, _ = history[number]
            if parent < 0:
                places[number] = nodes.setdefault((self.starts[number], -1), len(nodes))
            elif side == self.side:
                places[number] = nodes.setdefault((column, places[parent]), len(nodes))
            else:
                places[number] = places[parent]
        return self.lstm.read_forest(self.projected, *zip(*nodes)), [places[each] for each in numbers]


class Scorer(ABC):
    """Turns the ends' outputs into gains, for one search: a column for each word, side and hypothesis."""

    def __init__(self, ends: list[End]) -> None:
        self.ends = ends

    @abstractmethod
    def live_gains(self, outputs: Iterable[Outputs]) -> dy.Expression:
        """Of the hypotheses now in the beams."""

    def advance(self, parents: list[int], columns: list[int]) -> None:
        """Follow the search: each live hypothesis is now an earlier one and a word."""
        return

    def replayed_gains(self, history: History, numbers: list[int]) -> dy.Expression:
        return self.live_gains(end.replay(history, numbers) for end in self.ends)


class BeamDecoder(ABC):
    def __init__(self, name: str, *, hinge_when_best: bool) -> None:
        self._sides, self._hinge_when_best = SIDES[name], hinge_when_best

    @abstractmethod
    def _scorer(self, encoded: dy.Expression, layout: TourLayout) -> Scorer: ...

    def search(
        self, encoded: dy.Expression, layout: TourLayout, width: int, gold: list[list[int]] | None = None
    ) -> Search:
        return self._search(self._scorer(encoded, layout), layout, width, gold)

    def _search(self, scorer: Scorer, layout: TourLayout, width: int, gold: list[list[int]] | None) -> Search:
        ends = scorer.ends
        search = Search(layout.sizes, layout.anchors, layout.marks, layout.words, self._sides, width, gold)
        states = [end.lstm.step(take(end.projected, end.starts), None) for end in ends]
        places = [list(range(len(layout.tours))) for _ in ends]  # of each live hypothesis among an end's states
        while True:
            gains = scorer.live_gains((state.output, where) for state, where in zip(states, places))
            parents, columns, sides = search.advance(take(gains, search.wanted(len(layout.tree))).vec_value())
            if not parents:
                return search
            scorer.advance(parents, columns)
            for index, end in enumerate(ends):
                places[index], *plan = share_states(places[index], parents, columns, sides, end.side)
                states[index] = end.advance(states[index], *plan)

    def loss(
        self, encoded: dy.Expression, layout: TourLayout, width: int, gold: list[list[int]], *, guided: bool = False
    ) -> list[dy.Expression]:
        """The terms of a hinge of gold against each wrong hypothesis, wherever gold left the beam or a tour ended.

        Few hypotheses take part in it. They are scored again alone, so that no gradient runs through the whole beam.

        A whole sentence must be `guided` by the cross-entropy of each gold word. Its beam holds only the best of very
        many rivals, and a hinge against those alone is lowest when all words score alike, so nothing is learned.
        """
        scorer, height = self._scorer(encoded, layout), len(layout.tree)
        search = self._search(scorer, layout, width, gold)
        history, violations = search.history, search.violations
        if not self._hinge_when_best:
            violations = [each for each in violations if _is_beaten(history, *each)]
        if not (violations or guided):
            return []
        slopes = _slopes(history, violations)
        path = self._gold_path(history, [layout.words[index] for index in gold[0]]) if guided else {}
        parents = list(dict.fromkeys([*(history[number][0] for number in slopes), *path]))
        gains = scorer.replayed_gains(history, parents)
        firsts = {parent: height * len(self._sides) * place for place, parent in enumerate(parents)}
        terms = [
            dy.pickneglogsoftmax(recut(take(gains, [firsts[number] + word for word in waiting]), len(waiting)), 0)
            for number, waiting in path.items()
        ]
        if slopes:
            steps = (history[number] for number in slopes)
            cells = [firsts[parent] + height * self._sides.index(side) + column for parent, column, side, _ in steps]
            hinge = with_gradient(take(gains, cells), np.array(list(slopes.values()), np.float32))
            terms.append(hinge / width if guided else hinge)
        return terms

    def _gold_path(self, history: History, order: list[int]) -> dict[int, list[int]]:
        """For one tour that grows at one end: the words still to come after each gold hypothesis, the next first."""
        children = {(parent, column): number for number, (parent, column, _, _) in enumerate(history)}
        waiting = order if self._sides == [RIGHT] else order[::-1]
        path, number = {}, 0
        while len(waiting) > 1 and number >= 0:  # gold is lost if it breaks its own marks
            path[number] = waiting
            number, waiting = children.get((number, waiting[0]), -1), waiting[1:]
        return path


class _BilinearScorer(Scorer):
    """A gain is the sum of the ends' shares."""

    def __init__(self, ends: list[End], keys: list[dy.Expression], bias: dy.Expression) -> None:
        """`keys` has a (words * sides, size) matrix for each end."""
        super().__init__(ends)
        self._keys, self._bias = keys, bias

    def live_gains(self, outputs: Iterable[Outputs]) -> dy.Expression:
        shares = [
            take(dy.affine_transform([self._bias, keys, states]), places)
            for (states, places), keys in zip(outputs, self._keys)
        ]
        return recut(dy.esum(shares) if len(shares) > 1 else shares[0], 1)


class Decoder(BeamDecoder):
    """An LSTM for each growing end, started on the head. Their outputs point at the word to add."""

    def __init__(self, weights: Weights, name: str, inputs: int, size: int, *, hinge_when_best: bool = True) -> None:
        super().__init__(name, hinge_when_best=hinge_when_best)
        self._size = size
        self._start = Linear(weights, f"{name}.start", inputs, size)
        self._word = Linear(weights, f"{name}.word", inputs, size)
        self._lstms = [LSTM(weights, f"{name}.lstm{side}", size, size) for side in self._sides]
        self._pointer = Linear(weights, f"{name}.pointer", len(self._sides) * size, len(self._sides) * size)

    def _scorer(self, encoded: dy.Expression, layout: TourLayout) -> Scorer:
        """A gain is word · pointer(outputs). Words are far fewer than hypotheses, so the pointer multiplies them."""
        size, sides, height = self._size, len(self._sides), len(layout.tree)
        words = dy.tanh(self._word(encoded))
        heads = dy.tanh(self._start(take(encoded, [tour[0] for tour in layout.tours])))
        inputs, starts = join([words, heads]), list(range(height, height + len(layout.tours)))
        rows = transposed(words)
        pointed = rows * dy.reshape(self._pointer.matrix, (size, sides * sides * size))
        keys = dy.reshape(pointed, (height * sides, size), sides)  # a matrix for each end
        bias = recut(rows * recut(self._pointer.bias, size), height * sides) / sides
        ends, own_keys = [], []
        for index, (side, lstm) in enumerate(zip(self._sides, self._lstms)):
            ends.append(End(side, lstm, lstm.project(inputs), starts))
            own_keys.append(take(keys, [index]))
        return _BilinearScorer(ends, own_keys, bias)


def _is_beaten(history: History, right: int, wrong: list[int]) -> bool:
    return any(history[number][3] >= history[right][3] for number in wrong)


def _slopes(history: History, violations: list[tuple[int, list[int]]]) -> dict[int, int]:
    """The hinge's slope in the last gain of each hypothesis, where it is not zero."""
    slopes, found = [0] * len(history), {}
    for right, wrong in violations:
        slopes[right] -= len(wrong)
        for number in wrong:
            slopes[number] += 1
    for number in range(len(history) - 1, -1, -1):  # a score is its parent's plus one gain
        if slopes[number] and (parent := history[number][0]) >= 0:
            slopes[parent] += slopes[number]
            found[number] = slopes[number]
    return found
