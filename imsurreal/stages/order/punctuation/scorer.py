"""The network that scores each mark in each gap. It reads the orderer's vectors, so it needs no encoder of its own."""

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import Linear, join, recut, take
from imsurreal.nn.weights import Weights
from imsurreal.search.gaps import CELL_ROWS, GAP_ROWS, ROLES, ROWS_PER_KIND, Gaps
from imsurreal.stages.order.punctuation.marks import KINDS, mark_kinds
from imsurreal.syntax.tree import Tree

_SIZE = 64
_USUAL_SCALE = 5.0  # Adam moves every weight at one pace, and these have far to go


class GapScorer:
    def __init__(self, weights: Weights, inputs: int) -> None:
        self._no_word = weights.vector("gaps.no word", inputs, 0.1)
        self._roles = Linear(weights, "gaps.roles", inputs, ROLES * _SIZE, gain=0.4)
        self._lengths = weights.large_embeddings("gaps.lengths", GAP_ROWS, _SIZE)
        self._gap = Linear(weights, "gaps.gap", _SIZE, _SIZE)
        self._mark = Linear(weights, "gaps.mark", inputs, _SIZE)
        self._ties = weights.large_embeddings("gaps.ties", CELL_ROWS + KINDS * ROWS_PER_KIND, _SIZE, 0.2)
        self._output = Linear(weights, "gaps.output", _SIZE, 2)
        # A rare mark, such as a bracket, learns its usual place far sooner by a score that passes no layer.
        self._usual = weights.large_embeddings("gaps.usual", CELL_ROWS + KINDS * ROWS_PER_KIND, 2, 0.01)

    def __call__(
        self, tree: Tree, words: dy.Expression, gaps: Gaps, marks: list[int], ranges: list[range]
    ) -> dy.Expression:
        """(2, cells), for each mark and each gap in its range: its score there, and how late in the gap it stands."""
        roles = take(recut(self._roles(join([words, self._no_word])), _SIZE), gaps.role_columns())
        around = dy.reshape(roles, (_SIZE, ROLES), gaps.count) * dy.ones(ROLES)
        described = self._gap(dy.rectify(around + self._lengths.summed(gaps.gap_slots())))
        of_marks, of_gaps, ties = gaps.cells(marks, mark_kinds(tree, marks), ranges)
        parts = [take(described, of_gaps), take(self._mark(words), of_marks), self._ties.summed(ties)]
        return self._output(dy.rectify(dy.esum(parts))) + self._usual(ties[-1]) * _USUAL_SCALE
