"""Ordering as a travelling salesman problem (Yu et al. 2020): one biaffine layer scores all pairs of words."""

import heapq
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.layers import Linear, as_array, inner_products, join, recut, take, with_gradient
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.search.tsp import Tours
from imsurreal.settings import Settings
from imsurreal.stages.base import Tables, Treebanks
from imsurreal.stages.order.base import Order
from imsurreal.stages.order.distribution import OrderDistribution, TourScores
from imsurreal.stages.order.habits import with_other_habits
from imsurreal.stages.order.repair import ORDERS_PER_TOUR
from imsurreal.stages.order.rules import Rules, rule_table
from imsurreal.syntax.decisions import Draw
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tours import Ranking, TourLayout
from imsurreal.syntax.tree import Tree

_EXACT_RANKING_LIMIT = 12


class TspOrder(Order):
    merges: ClassVar = Order.merges | {"rules": lambda _, new: new}  # new data may break an old rule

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
        self._rules = Rules(tables["rules"]) if tables["rules"] else None
        self._last: tuple[Tree, int, dy.Expression] | None = None

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = super().build_tables(treebanks, settings)
        has_rules = not cls.whole and settings.order_rules
        return tables | {"rules": rule_table(map(cls.attested, treebanks[0])) if has_rules else {}}

    def encoded(self, tree: Tree) -> dy.Expression:
        """The words' vectors, which are worked out once in a graph."""
        if self._last is None or self._last[0] is not tree or self._last[1] != dy.cg_version():
            self._last = tree, dy.cg_version(), self.encoder(tree, None)
        return self._last[2]

    def _cells(self, layout: TourLayout, tours: Tours, words: dy.Expression) -> dy.Expression:
        """The tours' score matrices end to end, (1, kinds * cells)."""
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

    def own_scores(self, layout: TourLayout, tours: Tours) -> NDArray[np.float32]:
        return self._as_scores(self._cells(layout, tours, self.encoded(layout.tree)))

    def problem(self, layout: TourLayout) -> tuple[Tours, NDArray[np.float32]]:
        """What the solvers are handed for one sentence."""
        tours = Tours(layout.sizes, layout.anchors, layout.marks)
        scores = self.own_scores(layout, tours)
        for partner in self.partners:
            scores += partner.own_scores(layout, tours)
        if self._rules:
            scores[1] -= self._rules.costs(layout, tours)
        return tours, scores

    def shown(self, attested: Draft, training: TrainingMode) -> Draft:
        """The sentence as this step of training sees it."""
        settings = self.settings
        if settings.other_trees and training.random.random() < settings.other_trees:
            return with_other_habits(attested, training.random, loose_marks=not self.whole and settings.punctuates)
        return attested

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        attested = self.shown(self.attested(reference), training)
        layout = self.layout(attested.tree)
        if not (layout.tours or layout.loose):
            return None
        losses = self.losses(layout, self.encoder(layout.tree, training), attested)
        return dy.esum(losses) if len(losses) > 1 else next(iter(losses), None)

    def losses(self, layout: TourLayout, encoded: dy.Expression, attested: Draft) -> list[dy.Expression]:
        if not layout.tours:
            return []
        tours = Tours(layout.sizes, layout.anchors, layout.marks)
        cells = self._cells(layout, tours, encoded)
        scores, gold = self._as_scores(cells), layout.orders_in(attested.sequence)
        if self.settings.global_loss:
            loss, gradient = tours.crf_loss(scores, gold, self.settings.exact_limit)
        else:
            loss, gradient = tours.hinge_loss(scores, gold)
        return [with_gradient(cells, gradient[: self._kinds])] if loss > 1e-3 else []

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
        layout, tours = self.layout(self.visible(draft).tree), []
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
