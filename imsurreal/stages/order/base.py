"""What the ordering stages share: they order each tour, and may have the whole sentence judged."""

import heapq
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import getitem
from typing import ClassVar

from imsurreal.grammar.punctuation.faults import find_faults, has_names, rare_faults
from imsurreal.nn.encoder import Encoder
from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.features import word_tables
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, lemma_bleu
from imsurreal.stages.order.phrases import phrase_table, with_known_phrases
from imsurreal.stages.order.repair import FAULT_COST, ORDERS_PER_TOUR, repaired
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tours import Ranking, TourLayout

_MOST_WAITING = 200  # faulty orders that are held back while a better one may come


class Order(Stage):
    needs: ClassVar[frozenset[Part]] = frozenset()
    supplies = frozenset({Part.ORDER})
    offers_alternatives = True
    sure_margin: ClassVar[float] = 11.0  # the CRF is surer of itself than it should be
    whole: ClassVar[bool] = False  # order the sentence at once, rather than domain by domain

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self.encoder = Encoder(weights, settings, tables)
        self.faults: list[str] = tables.get("faults", [])  # the kinds that the judge looks for
        self._phrases: dict[str, list[str]] = tables.get("phrases", {})
        self.swap: Stage | None = None  # the next stage, if it moves phrases: a fault that it will undo is none

    @classmethod
    def attested(cls, reference: Reference) -> Draft:
        """The words that the stage orders, in their attested order."""
        return reference.ordered

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Draft(cls.attested(reference).tree)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = word_tables([[draft.tree for draft in drafts] for drafts in cls.inputs(treebanks)], settings)
        if settings.judged:
            tables["faults"] = rare_faults(map(cls.attested, treebanks[0]))
            if not cls.whole:
                tables["phrases"] = phrase_table(map(cls.attested, chain(*treebanks)))
        return tables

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

    def solved(self, layout: TourLayout) -> tuple[list[list[int]], Callable[[int], Ranking]]:
        """`best_orders`, and a way to rank one tour's orders should the judge ask for it."""
        rankings = cache(lambda: self.rankings(layout, ORDERS_PER_TOUR))
        return self.best_orders(layout), lambda tour: rankings()[tour]

    def predict(self, draft: Draft) -> Draft:
        layout = TourLayout(draft.tree, whole=self.whole)
        return layout.draft(self._chosen_orders(layout) if layout.tours else [])

    def _chosen_orders(self, layout: TourLayout) -> list[list[int]]:
        orders = layout.forced_orders()
        if orders is None:
            orders = self._well_formed_orders(layout) if self.faults else self.best_orders(layout)
        if self._phrases and has_names(layout.tree):
            return with_known_phrases(layout, orders, self._phrases)
        return orders

    def _well_formed_orders(self, layout: TourLayout) -> list[list[int]]:
        best, rank = self.solved(layout)
        orders = repaired(layout, best, rank, self.faults)
        if self.swap is None or orders == best:
            return orders
        return min(best, orders, key=lambda each: self._lasting_faults(layout.draft(each)))

    def _lasting_faults(self, draft: Draft) -> int:
        faults = find_faults(draft, self.faults)
        return len(find_faults(self.swap.apply(draft), self.faults) if faults and self.swap else faults)

    def decisions(self, draft: Draft, count: int) -> Decisions:
        """One for each tour."""
        layout = TourLayout(self.visible(draft).tree, whole=self.whole)
        if not layout.tours:
            return Decisions.settled(layout.draft([]))
        with GRAPH_LOCK:
            dy.renew_cg()
            chosen, rankings = self._chosen_orders(layout), self.rankings(layout, count)
        scores, orders = [], []
        for own, ranking in zip(chosen, rankings):
            # An order from beyond the ranking, as a repair may take, is no better than the last in it.
            own_score = next((score for score, order in ranking if order == own), ranking[-1][0])
            others = [(score, order) for score, order in ranking if order != own][: count - 1]
            scores.append([0.0, *(score - own_score for score, _ in others)])
            orders.append([own, *(order for _, order in others)])
        return Decisions(scores, lambda options: layout.draft(list(map(getitem, orders, options))))

    def alternatives(self, draft: Draft, count: int) -> Iterator[tuple[float, Draft]]:
        """Orders of the sentence with their scores, best first, drawn from `count` orders of each tour."""
        layout = TourLayout(self.visible(draft).tree, whole=self.whole)
        with GRAPH_LOCK:
            dy.renew_cg()
            ranked = layout.best_drafts(self.rankings(layout, count) if layout.tours else [])
        return self._judged(ranked, self.apply(draft)) if self.faults else ranked

    def _judged(self, ranked: Iterator[tuple[float, Draft]], best: Draft) -> Iterator[tuple[float, Draft]]:
        """`best`, and then the others by their scores less the cost of their faults."""
        top = self.order_score(best)
        yield top, best
        waiting: list[tuple[float, int, Draft]] = []
        for number, (score, draft) in enumerate(ranked):
            while waiting and (-waiting[0][0] >= score or len(waiting) > _MOST_WAITING):
                cost, _, ready = heapq.heappop(waiting)
                top = min(top, -cost)
                yield top, ready
            if draft.order != best.order:
                heapq.heappush(waiting, (self._fault_cost(draft) - score, number, draft))
        yield from ((min(top, -cost), draft) for cost, _, draft in sorted(waiting))

    def _fault_cost(self, draft: Draft) -> float:
        return FAULT_COST * self._lasting_faults(draft) if self.faults else 0.0

    def order_score(self, draft: Draft) -> float:
        draft = self.visible(draft.without_added())
        layout = TourLayout(draft.tree, whole=self.whole)
        with GRAPH_LOCK:
            dy.renew_cg()
            total = self.total(layout, layout.orders_in(draft.sequence)) if layout.tours else 0.0
        return total - self._fault_cost(draft)
