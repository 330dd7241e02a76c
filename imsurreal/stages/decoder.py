"""One incremental decoder (paper section 2.2): the network that feeds a beam search, and its loss."""

from typing import NamedTuple

import numpy as np

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import LSTM, Linear, State, join, recut, take, transposed, with_gradient
from imsurreal.nn.weights import Weights
from imsurreal.search.beam import LEFT, RIGHT, Search, share_states
from imsurreal.stages.order import TourLayout

SIDES = {"h2d": [LEFT, RIGHT], "l2r": [RIGHT], "r2l": [LEFT]}

History = list[tuple[int, int, int, float]]  # each hypothesis's parent, column, side and score


class _End(NamedTuple):
    """One growing end in one sentence. A gain is the sum of the ends' shares."""

    side: int
    lstm: LSTM
    projected: dy.Expression  # the LSTM's inputs: the words, then the tours' heads
    starts: list[int]  # the heads' columns
    keys: dy.Expression  # (words * sides, size)
    bias: dy.Expression

    def shares(self, outputs: dy.Expression, places: list[int]) -> dy.Expression:
        """(words * sides, hypotheses), given the place of each hypothesis among the LSTM's outputs."""
        return take(dy.affine_transform([self.bias, self.keys, outputs]), places)

    def advance(self, states: State, sources: list[int], columns: list[int], kept: list[int]) -> State:
        """The states that `share_states` has planned."""
        if not columns:
            return states.select(kept)
        moved = self.lstm.branch(take(self.projected, columns), states, sources)
        return State(*(join([new, old]) for new, old in zip(moved, states.select(kept)))) if kept else moved

    def replay(self, history: History, numbers: list[int]) -> dy.Expression:
        """The shares of a few hypotheses, computed anew from their own words."""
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
        return self.shares(self.lstm.read_forest(self.projected, *zip(*nodes)), [places[each] for each in numbers])


def _gains(shares: list[dy.Expression]) -> dy.Expression:
    """One column for each word, side and hypothesis."""
    return recut(dy.esum(shares) if len(shares) > 1 else shares[0], 1)


class Decoder:
    """An LSTM for each growing end, started on the head. Their outputs point at the word to add."""

    def __init__(self, weights: Weights, name: str, inputs: int, size: int) -> None:
        self._sides, self._size = SIDES[name], size
        self._start = Linear(weights, f"{name}.start", inputs, size)
        self._word = Linear(weights, f"{name}.word", inputs, size)
        self._lstms = [LSTM(weights, f"{name}.lstm{side}", size, size) for side in self._sides]
        self._pointer = Linear(weights, f"{name}.pointer", len(self._sides) * size, len(self._sides) * size)

    def _ends(self, encoded: dy.Expression, layout: TourLayout) -> list[_End]:
        """A gain is word · pointer(outputs). Words are far fewer than hypotheses, so the pointer multiplies them."""
        size, sides, height = self._size, len(self._sides), len(layout.tree)
        words = dy.tanh(self._word(encoded))
        heads = dy.tanh(self._start(take(encoded, [tour[0] for tour in layout.tours])))
        inputs, starts = join([words, heads]), list(range(height, height + len(layout.tours)))
        rows = transposed(words)
        pointed = rows * dy.reshape(self._pointer.matrix, (size, sides * sides * size))
        keys = dy.reshape(pointed, (height * sides, size), sides)  # a matrix for each end
        bias = recut(rows * recut(self._pointer.bias, size), height * sides) / sides
        return [
            _End(side, lstm, lstm.project(inputs), starts, take(keys, [index]), bias)
            for index, (side, lstm) in enumerate(zip(self._sides, self._lstms))
        ]

    def search(
        self, encoded: dy.Expression, layout: TourLayout, width: int, gold: list[list[int]] | None = None
    ) -> Search:
        return self._search(self._ends(encoded, layout), layout, width, gold)

    def _search(self, ends: list[_End], layout: TourLayout, width: int, gold: list[list[int]] | None) -> Search:
        search = Search(layout.sizes, layout.anchors, layout.marks, layout.words, self._sides, width, gold)
        states = [end.lstm.step(take(end.projected, end.starts), None) for end in ends]
        places = [list(range(len(layout.tours))) for _ in ends]  # of each live hypothesis among an end's states
        while True:
            gains = _gains([end.shares(state.output, where) for end, state, where in zip(ends, states, places)])
            parents, columns, sides = search.advance(take(gains, search.wanted(len(layout.tree))).vec_value())
            if not parents:
                return search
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
        ends, height = self._ends(encoded, layout), len(layout.tree)
        search = self._search(ends, layout, width, gold)
        if not (search.violations or guided):
            return []
        history = search.history
        slopes = _slopes(history, search.violations)
        path = self._gold_path(history, [layout.words[index] for index in gold[0]]) if guided else {}
        parents = list(dict.fromkeys([*(history[number][0] for number in slopes), *path]))
        gains = _gains([end.replay(history, parents) for end in ends])
        firsts = {parent: height * len(ends) * place for place, parent in enumerate(parents)}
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
