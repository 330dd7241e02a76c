"""The probabilities of a tree's projective orders. Each domain is a CRF of its own, so theirs multiply."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imsurreal.search.lattice import OrderLattice
from imsurreal.search.tsp import Tours
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.subtrees import subtree_kinds
from imsurreal.syntax.tours import TourLayout


class Likelihood(NamedTuple):
    """What a model makes of one order of a tree. The numbers are in nats."""

    log_probability: float  # minus infinity if the order breaks the tree's `lin=` marks
    entropy: float  # of all the tree's orders
    exact: bool  # False if a domain was too large for all its orders to be summed
    projective: bool  # if not, the probability is that of the projective order with the same domains


class TourScores(NamedTuple):
    """One tour, as the solvers take it."""

    scores: NDArray[np.float32]  # (2, cells)
    anchors: list[int]
    marks: list[int]


class OrderDistribution:
    """Orders that only exchange identical sibling subtrees are one sentence, and count as one order."""

    def __init__(
        self, layout: TourLayout, tours: Sequence[TourScores], temperature: float, kept: Sequence[int] | None
    ) -> None:
        """`kept` is an order that gets a probability even where a domain is too large to sum over."""
        self._layout = layout
        kinds = subtree_kinds(list(zip(layout.tree.words, layout.tree.ranks())), layout.tree.heads)
        self._kinds = [np.array([-1, *(kinds[word] for word in tour[1:])]) for tour in layout.tours]
        kept_orders = [[] for _ in tours] if kept is None else [[order] for order in layout.orders_in(kept)]
        self._lattices = [_lattice(*each, temperature) for each in zip(tours, self._kinds, kept_orders)]
        self.entropy = sum((lattice.entropy for lattice in self._lattices), 0.0)
        self.exact = all(lattice.exact for lattice in self._lattices)

    def log_probability(self, order: Sequence[int]) -> float:
        """Of a sentence's words in this order, made projective."""
        return self._total(list(map(_twins_in_turn, self._layout.orders_in(order), self._kinds)))

    def sample(self, random: "np.random.Generator") -> tuple[float, Draft]:
        """An order, with its log-probability."""
        orders = [lattice.sample(random) for lattice in self._lattices]
        return self._total(orders), self._layout.draft(orders)

    def _total(self, orders: Sequence[Sequence[int]]) -> float:
        return sum((lattice.log_probability(order) for lattice, order in zip(self._lattices, orders)), 0.0)


def _lattice(tour: TourScores, kinds: NDArray[np.int_], kept: list[list[int]], temperature: float) -> OrderLattice:
    size = len(kinds)
    solver = Tours([size], tour.anchors, tour.marks)
    marked = np.array([[solver.must_precede(a, b) for b in range(size)] for a in range(size)])
    twins = np.triu(kinds[:, None] == kinds, 1)
    bigram, precedence = tour.scores.astype(np.float64).reshape(2, size + 1, size + 1) / temperature
    orders = [_twins_in_turn(order, kinds) for order in (*solver.solve(tour.scores, 0), *kept)]
    return OrderLattice(bigram, precedence, marked | twins, orders)


def _twins_in_turn(order: Sequence[int], kinds: NDArray[np.int_]) -> list[int]:
    """The same sentence with identical siblings in the order of their numbers."""
    twins: dict[int, list[int]] = {}
    for member in sorted(order, reverse=True):
        twins.setdefault(kinds[member], []).append(member)
    return [twins[kinds[member]].pop() for member in order]
