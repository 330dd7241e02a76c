"""What the ordering stages share: a tree cut into tours, and ranked orders put together again."""

import heapq
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from imsurreal.nn.encoder import Encoder
from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.weights import Weights
from imsurreal.nn.words import word_tables
from imsurreal.settings import Settings
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, lemma_bleu
from imsurreal.syntax.domains import combine, domains, positions, spoken
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tree import Tree

Ranking = list[tuple[float, list[int]]]  # scores and orders of one tour, best first


class TourLayout:
    """The sets of words that are ordered on their own: the domains, or the whole sentence. Heads come first."""

    def __init__(self, tree: Tree, *, whole: bool) -> None:
        self.tree, self._whole = tree, whole
        self.tours = [tour for tour in [spoken(tree)] if len(tour) > 1] if whole else domains(tree)
        self.sizes = [len(tour) for tour in self.tours]
        self.words = [word for tour in self.tours for word in tour]
        self.marks = [tree.words[word].lin for word in self.words]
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

    def draft(self, orders: Sequence[Sequence[int]]) -> Draft:
        ordered = {tour[0]: [tour[index] for index in order] for tour, order in zip(self.tours, orders)}
        if self._whole:
            return Draft(self.tree, tuple(ordered[self.words[0]] if ordered else spoken(self.tree)))
        return Draft(self.tree, combine(self.tree, ordered))

    def best_drafts(self, rankings: Sequence[Ranking]) -> Iterator[tuple[float, Draft]]:
        """Every choice of one order for each tour, by falling sum of scores."""
        start = (0,) * len(rankings)
        agenda = [(-sum(ranking[0][0] for ranking in rankings), start, 0)]
        while agenda:
            cost, choice, pivot = heapq.heappop(agenda)
            yield -cost, self.draft([ranking[rank][1] for ranking, rank in zip(rankings, choice)])
            for tour in range(pivot, len(choice)):  # never stepping back before the pivot reaches each choice once
                ranking, rank = rankings[tour], choice[tour]
                if rank + 1 < len(ranking):
                    following = (*choice[:tour], rank + 1, *choice[tour + 1 :])
                    heapq.heappush(agenda, (cost + ranking[rank][0] - ranking[rank + 1][0], following, tour))


class Order(Stage):
    needs: ClassVar[frozenset[Part]] = frozenset()
    supplies = frozenset({Part.ORDER})
    offers_alternatives = True
    whole: ClassVar[bool] = False  # order the sentence at once, rather than domain by domain

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self.encoder = Encoder(weights, settings, tables)

    @classmethod
    def attested(cls, reference: Reference) -> Draft:
        """The words that the stage orders, in their attested order."""
        return reference.ordered

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Draft(cls.attested(reference).tree)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        return word_tables([[draft.tree for draft in drafts] for drafts in cls.inputs(treebanks)], settings)

    def score(self, references: Sequence[Reference]) -> float:
        return lemma_bleu(list(map(self.attested, references)), self.outcomes(references))

    @abstractmethod
    def best_orders(self, layout: TourLayout) -> list[list[int]]:
        """An order for each tour."""

    @abstractmethod
    def rankings(self, layout: TourLayout, count: int) -> list[Ranking]:
        """Up to `count` orders for each tour."""

    @abstractmethod
    def total(self, layout: TourLayout, orders: list[list[int]]) -> float:
        """The model's score of these orders."""

    def predict(self, draft: Draft) -> Draft:
        layout = TourLayout(draft.tree, whole=self.whole)
        return layout.draft(self.best_orders(layout) if layout.tours else [])

    def alternatives(self, draft: Draft, count: int) -> Iterator[tuple[float, Draft]]:
        """Orders of the sentence with their scores, best first, drawn from `count` orders of each tour."""
        layout = TourLayout(self.visible(draft).tree, whole=self.whole)
        with GRAPH_LOCK:
            dy.renew_cg()
            return layout.best_drafts(self.rankings(layout, count) if layout.tours else [])

    def order_score(self, draft: Draft) -> float:
        draft = self.visible(draft.without_added())
        layout = TourLayout(draft.tree, whole=self.whole)
        with GRAPH_LOCK:
            dy.renew_cg()
            return self.total(layout, layout.orders_in(draft.sequence)) if layout.tours else 0.0
