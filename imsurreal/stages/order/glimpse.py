"""The beam decoder of the paper's code: it glimpses at the words that are left, and then points at one of them."""

from collections.abc import Iterable

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import BLOCKED, LSTM, as_factor, join, membership, recut, take, transposed
from imsurreal.nn.weights import Weights
from imsurreal.stages.order.decoder import BeamDecoder, End, History, Outputs, Scorer
from imsurreal.syntax.tours import TourLayout


class _GlimpseScorer(Scorer):
    """With words W and an end's output h, the glimpse is g = W softmax(W' A h), and the gains are W' (B h + C g).

    Words are far fewer than hypotheses, so W' A, W' B and W' C W are worked out once.
    """

    def __init__(
        self, ends: list[End], words: dy.Expression, pointers: list[dy.Parameters], waiting: list[list[int]]
    ) -> None:
        """`waiting` gives the words that each tour has yet to place when it starts."""
        super().__init__(ends)
        (size,), self._height = words.dim()
        rows, self._waiting = transposed(words), waiting
        self._products = []
        for pointer in pointers:
            stacked = dy.reshape(rows * pointer, (self._height, size), 3)
            self._products.append([take(stacked, [0]), take(stacked, [1]), take(stacked, [2]) * as_factor(words)])
        self._placing = membership(list(range(self._height)), self._height) * BLOCKED  # a column blocks one word
        self._blocked = self._all_but(waiting)

    def _all_but(self, waiting: list[list[int]]) -> dy.Expression:
        """(words, hypotheses): BLOCKED for each word that is placed already, or belongs to another tour."""
        cells = [BLOCKED] * (self._height * len(waiting))
        for hypothesis, words in enumerate(waiting):
            for word in words:
                cells[hypothesis * self._height + word] = 0.0
        return recut(dy.inputVector(cells), self._height)

    def _gains(self, outputs: Iterable[Outputs], blocked: dy.Expression) -> dy.Expression:
        gains = []
        for (states, places), (glimpse_keys, keys, glimpsed) in zip(outputs, self._products):
            attention = dy.softmax(take(glimpse_keys * states, places) + blocked)
            gains.append(take(keys * states, places) + glimpsed * attention)
        return recut(dy.concatenate(gains) if len(gains) > 1 else gains[0], 1)

    def live_gains(self, outputs: Iterable[Outputs]) -> dy.Expression:
        return self._gains(outputs, self._blocked)

    def advance(self, parents: list[int], columns: list[int]) -> None:
        self._blocked = take(self._blocked, parents) + take(self._placing, columns)

    def replayed_gains(self, history: History, numbers: list[int]) -> dy.Expression:
        waiting = []
        for number in numbers:
            placed = set()
            while history[number][0] >= 0:
                number, column, _, _ = history[number]
                placed.add(column)
            waiting.append([word for word in self._waiting[number] if word not in placed])
        return self._gains((end.replay(history, numbers) for end in self.ends), self._all_but(waiting))


class GlimpseDecoder(BeamDecoder):
    """Each end has an LSTM as wide as its input, and a pointer of its own.

    Head first, the LSTMs start on the head. The others start on a learned vector.
    """

    def __init__(self, weights: Weights, name: str, size: int, *, hinge_when_best: bool = True) -> None:
        super().__init__(name, hinge_when_best=hinge_when_best)
        self._lstms = [LSTM(weights, f"{name}.lstm{side}", size, size) for side in self._sides]
        # A, B and C side by side.
        self._pointers = [weights.orthonormal(f"{name}.pointer{side}", size, size, 2 * size) for side in self._sides]
        self._start = weights.embeddings(f"{name}.start", 1, size) if len(self._sides) == 1 else None

    def _scorer(self, encoded: dy.Expression, layout: TourLayout) -> Scorer:
        if self._start is None:
            inputs, starts = encoded, [tour[0] for tour in layout.tours]
            waiting = [list(tour[1:]) for tour in layout.tours]
        else:
            inputs, starts = join([encoded, dy.lookup_batch(self._start, [0])]), [len(layout.tree)] * len(layout.tours)
            waiting = [list(tour) for tour in layout.tours]
        ends = [End(side, lstm, lstm.project(inputs), starts) for side, lstm in zip(self._sides, self._lstms)]
        return _GlimpseScorer(ends, encoded, self._pointers, waiting)
