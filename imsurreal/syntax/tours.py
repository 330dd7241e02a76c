"""A tree cut into the sets of words that are ordered on their own, and their orders put together again."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

from imsurreal.syntax.domains import combine, domains, positions, spoken
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.walks import by_head

Ranking = list[tuple[float, list[int]]]  # scores and orders of one tour, best first

_NONE: Mapping[int, int] = MappingProxyType({})


class TourLayout:
    """The sets of words that are ordered on their own: the domains, or the whole sentence. Heads come first."""

    def __init__(
        self, tree: Tree, *, whole: bool, loose: Sequence[int] = (), lifted: Mapping[int, int] = _NONE
    ) -> None:
        """`loose` are leaves that no domain holds, nor any draft from here. `lifted` words join other domains."""
        self.tree, self._whole, self.loose = tree, whole, loose
        self._last: tuple[list[Sequence[int]], Draft] | None = None
        self.tours = [tour for tour in [spoken(tree)] if len(tour) > 1] if whole else domains(tree)
        if gone := {*loose, *lifted}:
            tours = {head: [head, *[word for word in below if word not in gone]] for head, *below in self.tours}
            for word, host in lifted.items():
                tours[host].append(word)
            self.tours = [tour for tour in tours.values() if len(tour) > 1]
        self.sizes = list(map(len, self.tours))
        self.words = [word for tour in self.tours for word in tour]
        self._ranks = tree.ranks()
        self.marks = list(map(self._ranks.__getitem__, self.words))
        if whole:
            places = {word: place for place, word in enumerate(self.words)}
            self.anchors = [places.get(tree.heads[w], -1) if mark else -1 for w, mark in zip(self.words, self.marks)]
        else:
            self.anchors = [0 if mark else -1 for mark in self.marks]
            first = 0
            for size in self.sizes:  # a head's mark belongs to the domain above
                self.anchors[first] = -1
                first += size

    def orders_in(self, order: Sequence[int]) -> list[list[int]]:
        """How a sentence orders each tour, in the tour's own numbering."""
        places = positions(self.tree, order)
        return [sorted(range(len(tour)), key=[places[word] for word in tour].__getitem__) for tour in self.tours]

    def forced_orders(self) -> list[list[int]] | None:
        """The orders, if the marks leave no choice, as for a name with its full stop."""
        if self._whole or self.anchors.count(-1) > len(self.tours):
            return None
        orders = []
        for tour in self.tours:
            marks = [0, *(self._ranks[word] for word in tour[1:])]
            if len(set(marks)) < len(marks):
                return None
            orders.append(sorted(range(len(tour)), key=marks.__getitem__))
        return orders

    def draft(self, orders: Sequence[Sequence[int]]) -> Draft:
        """The last one is kept, since a judge has often seen the very orders that are chosen."""
        if self._last is None or self._last[0] != orders:
            self._last = list(orders), self._combined(orders)
        return self._last[1]

    def _combined(self, orders: Sequence[Sequence[int]]) -> Draft:
        ordered = by_head(self.tours, orders)
        if self._whole:
            return Draft(self.tree, tuple(ordered[self.words[0]] if ordered else spoken(self.tree)))
        return Draft(self.tree, combine(self.tree, ordered))


def best_choices(rankings: Sequence[Ranking]) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Every choice of one rank in each ranking, by falling sum of scores."""
    agenda = [(-sum(ranking[0][0] for ranking in rankings), (0,) * len(rankings), 0)]
    while agenda:
        cost, choice, pivot = heapq.heappop(agenda)
        yield -cost, choice
        for tour in range(pivot, len(choice)):  # never stepping back before the pivot reaches each choice once
            ranking, rank = rankings[tour], choice[tour]
            if rank + 1 < len(ranking):
                following = (*choice[:tour], rank + 1, *choice[tour + 1 :])
                heapq.heappush(agenda, (cost + ranking[rank][0] - ranking[rank + 1][0], following, tour))
