"""Ordering as a travelling salesman problem (Yu et al. 2020): one biaffine layer scores all pairs of words."""

import heapq
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.layers import Linear, as_array, inner_products, join, recut, take, with_gradient
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.search.tsp import Tours
from imsurreal.settings import Settings
from imsurreal.stages.base import Tables
from imsurreal.stages.order.base import Order
from imsurreal.stages.order.distribution import OrderDistribution, TourScores
from imsurreal.stages.order.repair import ORDERS_PER_TOUR
from imsurreal.syntax.decisions import Draw
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.rehang import rehung
from imsurreal.syntax.tours import Ranking, TourLayout

_EXACT_RANKING_LIMIT = 12
_REHANG_CHANCE = 0.3  # in a sentence with other habits, for each kind of mark


class TspOrder(Order):
    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._size = size = settings.width
        self._kinds = 2 if settings.global_loss else 1  # bigram scores, and precedence scores
        self._as_member = Linear(weights, "member", self.encoder.size, size)
        self._as_head = None
        if settings.head_vector and not self.whole:
            self._as_head = Linear(weights, "head", self.encoder.size, size)
        self._boundary = weights.vector("boundary", size, 0.5)
        self._biaffine = Linear(weights, "biaffine", size, self._kinds * size, gain=0.1)
        self.partners: list[TspOrder] = []  # other models, whose scores are added to this one's before the search

    def _cells(self, layout: TourLayout, tours: Tours, training: TrainingMode | None) -> dy.Expression:
        """The tours' score matrices end to end, (1, kinds * cells)."""
        words = self.encoder(layout.tree, training)
        count, nodes = len(layout.tree), layout.words
        columns = [self._as_member(words)]
        if self._as_head is not None:
            columns.append(self._as_head(take(words, [tour[0] for tour in layout.tours])))
            nodes = [node for head, tour in enumerate(layout.tours, count) for node in (head, *tour[1:])]
            count += len(layout.tours)
        vectors = dy.tanh(join([*columns, self._boundary]))  # (size, count + 1)
        pairs = inner_products(vectors, recut(self._biaffine(vectors), self._size))
        return take(recut(pairs, 1), tours.cell_indices(nodes, count, count + 1, self._kinds))

    def _as_scores(self, cells: dy.Expression) -> NDArray[np.float32]:
        scores = as_array(cells).reshape(self._kinds, -1)
        return scores if self._kinds == 2 else np.concatenate([scores, np.zeros_like(scores)])

    def problem(self, layout: TourLayout) -> tuple[Tours, NDArray[np.float32]]:
        """What the solvers are handed for one sentence."""
        tours = Tours(layout.sizes, layout.anchors, layout.marks)
        scores = self._as_scores(self._cells(layout, tours, None))
        for partner in self.partners:
            scores += partner._as_scores(partner._cells(layout, tours, None))
        return tours, scores

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        attested = self.attested(reference)
        if self.settings.habit_share and training.random.random() < self.settings.habit_share:
            attested = rehung(attested, _REHANG_CHANCE, training.random)
        layout = TourLayout(attested.tree, whole=self.whole)
        if not layout.tours:
            return None
        tours = Tours(layout.sizes, layout.anchors, layout.marks)
        cells = self._cells(layout, tours, training)
        scores, gold = self._as_scores(cells), layout.orders_in(attested.sequence)
        if self.settings.global_loss:
            loss, gradient = tours.crf_loss(scores, gold, self.settings.exact_limit)
        else:
            loss, gradient = tours.hinge_loss(scores, gold)
        return with_gradient(cells, gradient[: self._kinds]) if loss > 1e-3 else None

    def best_orders(self, layout: TourLayout) -> list[list[int]]:
        tours, scores = self.problem(layout)
        return tours.solve(scores, self.settings.exact_limit)

    def total(self, layout: TourLayout, orders: list[list[int]]) -> float:
        tours, scores = self.problem(layout)
        return sum(tours.score(scores, orders))

    def rankings(self, layout: TourLayout, count: int) -> list[Ranking]:
        _, scores = self.problem(layout)
        return [_ranking(layout, scores, count, tour) for tour in range(len(layout.tours))]

    def solved(self, layout: TourLayout) -> tuple[list[list[int]], Callable[[int], Ranking]]:
        tours, scores = self.problem(layout)
        return tours.solve(scores, self.settings.exact_limit), partial(_ranking, layout, scores, ORDERS_PER_TOUR)

    @property
    def gives_probabilities(self) -> bool:
        return self.settings.global_loss and not self.whole

    def draws(self, draft: Draft, temperature: float) -> Draw:
        return self.distribution(Draft(draft.tree), temperature).sample

    def distribution(self, draft: Draft, temperature: float) -> OrderDistribution:
        """The CRF's probabilities for the draft's tree. If the draft has an order, that is sure to get one."""
        layout, tours = TourLayout(self.visible(draft).tree, whole=False), []
        if layout.tours:
            with GRAPH_LOCK:
                dy.renew_cg()
                _, scores = self.problem(layout)
            tours = [_tour_scores(layout, scores, tour) for tour in range(len(layout.tours))]
        return OrderDistribution(layout, tours, temperature, draft.order)


class SentenceTspOrder(TspOrder):
    whole = True


def _ranking(layout: TourLayout, scores: NDArray[np.float32], count: int, tour: int) -> Ranking:
    return rank_tour(*_tour_scores(layout, scores, tour), count)


def _tour_scores(layout: TourLayout, scores: NDArray[np.float32], tour: int) -> TourScores:
    size, earlier = layout.sizes[tour], layout.sizes[:tour]
    word, cell = sum(earlier), sum((each + 1) ** 2 for each in earlier)
    own = np.ascontiguousarray(scores[:, cell : cell + (size + 1) ** 2])
    return TourScores(own, layout.anchors[word : word + size], layout.marks[word : word + size])


def rank_tour(scores: NDArray[np.float32], anchors: list[int], marks: list[int], count: int) -> Ranking:
    """The best legal orders of one tour: exact if it is small, else the solver's order and its near variants."""
    size = len(marks)
    tour = Tours([size], anchors, marks)
    if size > _EXACT_RANKING_LIMIT:
        [best] = tour.solve(scores, 0)
        orders = [best] + [
            [*best[:place], b, a, *best[place + 2 :]]
            for place, (a, b) in enumerate(pairwise(best))
            if not tour.must_precede(a, b)
        ]
        return heapq.nlargest(count, zip(tour.score_each(scores, orders), orders), key=lambda entry: entry[0])

    # With the best completion of every prefix known, a beam as wide as `count` loses none of the best orders.
    outlook, bigram = tour.outlook(scores, 0), scores[0].reshape(size + 1, size + 1)

    def prospects(order: list[int]) -> NDArray[np.float64]:
        return bigram[order[-1] if order else size, :size] + outlook[sum(1 << word for word in order)]

    beam: Ranking = [(float(prospects([]).max()), [])]
    for _ in range(size):
        longer = []
        for score, order in beam:
            ahead = prospects(order)
            legal = np.flatnonzero(ahead > -np.inf)
            longer += [(score - float(ahead.max() - ahead[word]), [*order, int(word)]) for word in legal]
        beam = heapq.nlargest(count, longer, key=lambda entry: entry[0])
    return beam
