"""Incremental ordering (paper section 2.2; dissertation, Algorithm 1): three decoders, each with a beam, and a vote."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from imsurreal.corpus.draft import Reference
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import LSTM, Linear, State, as_array, take
from imsurreal.nn.lesson import Lesson
from imsurreal.nn.weights import Weights
from imsurreal.search.beam import LEFT, RIGHT, Search
from imsurreal.settings import Settings
from imsurreal.stages.base import Tables
from imsurreal.stages.order import Division, Order, Ranking

SIDES = {"h2d": [LEFT, RIGHT], "l2r": [RIGHT], "r2l": [LEFT]}
# The beam narrows if its width times the tours' squared sizes would pass this. No attested sentence comes near.
_WORK_LIMIT = 1_000_000


def vote(beams: Sequence[Ranking]) -> Ranking:
    """Subtract each beam's lowest score, and sum what is left for each order."""
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for beam in beams:
        for score, order in beam:
            totals[tuple(order)] += score - beam[-1][0]
    return sorted(((total, list(order)) for order, total in totals.items()), key=lambda entry: -entry[0])


class _Step(NamedTuple):
    live: list[int]
    gains: dy.Expression  # (words, sides, live hypotheses), flattened


class Decoder:
    """An LSTM for each growing end, started on the head. Their outputs point at the word to add."""

    def __init__(self, weights: Weights, name: str, inputs: int, size: int) -> None:
        self._sides, self._size = SIDES[name], size
        self._start = Linear(weights, f"{name}.start", inputs, size)
        self._word = Linear(weights, f"{name}.word", inputs, size)
        self._lstms = [LSTM(weights, f"{name}.lstm{side}", size, size) for side in self._sides]
        self._pointer = Linear(weights, f"{name}.pointer", len(self._sides) * size, len(self._sides) * size)

    def search(
        self, encoded: dy.Expression, division: Division, width: int, gold: list[list[int]] | None = None
    ) -> tuple[Search, list[_Step]]:
        search = Search(division.sizes, division.anchors, division.marks, division.words, self._sides, width, gold)
        words, height = dy.tanh(self._word(encoded)), len(division.tree)
        keys, projected = dy.transpose(words), [lstm.project(words) for lstm in self._lstms]
        heads = dy.tanh(self._start(take(encoded, [tour[0] for tour in division.tours])))
        states, steps = [lstm.step(lstm.project(heads), None) for lstm in self._lstms], []
        while True:
            outputs = dy.concatenate([state.output for state in states]) if len(states) > 1 else states[0].output
            count = len(self._sides) * len(search.live)
            gains = dy.reshape(keys * dy.reshape(self._pointer(outputs), (self._size, count)), (1, height * count))
            steps.append(_Step(search.live, gains))
            parents, columns, sides = search.advance(as_array(take(gains, search.wanted(height))))
            if not parents:
                return search, steps
            states = [
                _advance(lstm, inputs, state, parents, columns, [grown == side for grown in sides])
                for side, lstm, inputs, state in zip(self._sides, self._lstms, projected, states)
            ]

    def loss(
        self, encoded: dy.Expression, division: Division, width: int, gold: list[list[int]], *, guided: bool = False
    ) -> list[dy.Expression]:
        """The terms of a hinge of gold against each wrong hypothesis, wherever gold left the beam or a tour ended.

        A whole sentence must be `guided`. Its beam holds only the best of very many rivals, and a hinge against those
        alone is lowest when all words score alike, so the network learns nothing.
        """
        search, steps = self.search(encoded, division, width, gold)
        slopes: Counter[int] = Counter()
        for right, wrong in search.violations:
            slopes.update(wrong)
            slopes[right] -= len(wrong)
        terms, height, ends = [], len(division.tree), len(self._sides)
        for step in reversed(steps):  # a score is its parent's plus one gain, so slopes flow to the parents
            places = {number: place for place, number in enumerate(step.live)}
            cells, factors = [], []
            for number in [number for number in slopes if search.history[number][0] in places]:
                parent, column, side, _ = search.history[number]
                if slope := slopes.pop(number):
                    slopes[parent] += slope
                    cells.append(column + height * (self._sides.index(side) + ends * places[parent]))
                    factors.append(slope)
            if cells:
                terms.append(take(step.gains, cells) * dy.inputVector(factors))
        if not guided:
            return terms
        order = [division.words[index] for index in gold[0]]
        return [term / width for term in terms] + self._guidance(search, steps, order, height)

    def _guidance(self, search: Search, steps: list[_Step], order: list[int], height: int) -> list[dy.Expression]:
        """The cross-entropy of each gold word among those still to be placed, for one tour that grows at one end."""
        waiting = order if self._sides == [RIGHT] else order[::-1]
        terms, number = [], 0
        for step, following in pairwise(steps):
            first = height * step.live.index(number)
            gains = take(step.gains, [first + word for word in waiting])
            terms.append(dy.pickneglogsoftmax(dy.transpose(gains), 0))
            grown = [child for child in following.live if search.history[child][:2] == (number, waiting[0])]
            if not grown:  # gold breaks its own marks
                break
            number, waiting = grown[0], waiting[1:]
        return terms


def _advance(
    lstm: LSTM, projected: dy.Expression, state: State, parents: list[int], columns: list[int], grown: list[bool]
) -> State:
    """The next beam's states at one end: a step where the hypothesis has grown there, else its parent's state."""
    moving = [index for index, has_grown in enumerate(grown) if has_grown]
    if not moving:
        return state.select(parents)
    inputs = take(projected, [columns[index] for index in moving])
    moved = lstm.step(inputs, state.select([parents[index] for index in moving]))
    if len(moving) == len(parents):
        return moved
    picks = [len(moving) + parent for parent in parents]
    for column, index in enumerate(moving):
        picks[index] = column
    return State(*(dy.concatenate_cols([new, old]) for new, old in zip(moved, state))).select(picks)


class BeamOrder(Order):
    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        names = [name for name in SIDES if name in settings.decoders and not (self.whole and name == "h2d")]
        self.decoders = {name: Decoder(weights, name, self.encoder.size, settings.width) for name in names}

    def _width(self, division: Division) -> int:
        return max(1, min(self.settings.beam_size, _WORK_LIMIT // sum(size * size for size in division.sizes)))

    def loss(self, reference: Reference, lesson: Lesson) -> dy.Expression | None:
        division = Division(reference.tree, whole=self.whole)
        if not division.tours:
            return None
        encoded, gold = self.encoder(division.tree, lesson), division.orders_in(reference.ordered.sequence)
        width = self._width(division)
        losses = [each.loss(encoded, division, width, gold, guided=self.whole) for each in self.decoders.values()]
        terms = [term for loss in losses for term in loss]
        return dy.esum(terms) if terms else None

    def rankings(self, division: Division, count: int) -> list[Ranking]:
        encoded = self.encoder(division.tree, None)
        beams = [each.search(encoded, division, self._width(division))[0].results for each in self.decoders.values()]
        return [vote(of_tour)[:count] for of_tour in zip(*beams)]

    def best_orders(self, division: Division) -> list[list[int]]:
        return [ranking[0][1] for ranking in self.rankings(division, 1)]

    def total(self, division: Division, orders: list[list[int]]) -> float:
        encoded, width = self.encoder(division.tree, None), self._width(division)
        return sum(sum(each.search(encoded, division, width, orders)[0].gold_scores) for each in self.decoders.values())


class SentenceBeamOrder(BeamOrder):
    whole = True
