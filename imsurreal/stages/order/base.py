"""What the ordering stages share: they order each tour, and may have the whole sentence judged."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from operator import attrgetter, getitem
from typing import ClassVar

from imsurreal.grammar.punctuation.faults import find_faults, has_names, rare_faults
from imsurreal.nn.encoder import Encoder
from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.features import word_tables
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, lemma_bleu
from imsurreal.stages.order.phrases import phrase_table, with_known_phrases
from imsurreal.stages.order.placing import pinned_order, within_pins
from imsurreal.stages.order.repair import FAULT_COST, ORDERS_PER_TOUR, repaired
from imsurreal.syntax.decisions import Decisions, Draw
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tours import Ranking, TourLayout
from imsurreal.syntax.tree import Tree
from imsurreal.system.spool import mapped


class Order(Stage):
    needs: ClassVar[frozenset[Part]] = frozenset()
    supplies = frozenset({Part.ORDER})
    ranks_orders = True
    merges: ClassVar = {"faults": merging.common, "phrases": merging.updated}
    sure_margin: ClassVar[float] = 11.0  # the CRF is surer of itself than it should be
    whole: ClassVar[bool] = False  # order the sentence at once, rather than domain by domain

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self.encoder = Encoder(weights, settings, tables)
        self.faults: list[str] = tables["faults"]  # the kinds that the judge looks for
        self._phrases: dict[str, list[str]] = tables["phrases"]
        self._swap: Stage | None = None  # the next stage, if it moves phrases: a fault that it will undo is none

    def precede(self, later: Sequence[Stage]) -> None:
        if later and later[0].supplies == {Part.ORDER} and not later[0].ranks_orders:
            self._swap = later[0]

    @classmethod
    def attested(cls, reference: Reference) -> Draft:
        """The words that the stage orders, in their attested order."""
        return reference.ordered

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Draft(cls.attested(reference).tree)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = word_tables([mapped(attrgetter("tree"), drafts) for drafts in cls.inputs(treebanks)], settings)
        tables |= {"faults": [], "phrases": {}}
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
        if order := pinned_order(draft.tree):
            return Draft(draft.tree, order)
        layout = self.layout(draft.tree)
        return within_pins(self.completed(layout, layout.draft(self._chosen_orders(layout) if layout.tours else [])))

    def layout(self, tree: Tree) -> TourLayout:
        return TourLayout(tree, whole=self.whole)

    def completed(self, layout: TourLayout, words: Draft) -> Draft:
        """The ordered words, with those that the layout leaves loose."""
        return words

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
        if self._swap is None or orders == best:
            return orders
        return min(best, orders, key=lambda each: self._lasting_faults(layout.draft(each)))

    def _lasting_faults(self, draft: Draft) -> int:
        faults = find_faults(draft, self.faults)
        return len(find_faults(self._swap.apply(draft), self.faults) if faults and self._swap else faults)

    def decisions(self, draft: Draft, count: int) -> Decisions:
        if order := pinned_order(draft.tree):
            return Decisions.settled(Draft(draft.tree, order))
        return self.tour_decisions(self.layout(draft.tree), count).then(within_pins)

    def tour_decisions(self, layout: TourLayout, count: int) -> Decisions:
        """One for each tour."""
        if not layout.tours:
            return Decisions.settled(layout.draft([]))
        scores, orders, total = [], [], 0.0
        for own, ranking in zip(self._chosen_orders(layout), self.rankings(layout, count)):
            # An order from beyond the ranking, as a repair may take, is no better than the last in it.
            own_score = next((score for score, order in ranking if order == own), ranking[-1][0])
            others = [(score, order) for score, order in ranking if order != own][: count - 1]
            scores.append([0.0, *(score - own_score for score, _ in others)])
            orders.append([own, *(order for _, order in others)])
            total += own_score

        def ordered(options: Sequence[int]) -> Draft:
            return layout.draft(list(map(getitem, orders, options)))

        total -= self._fault_cost(ordered([0] * len(orders)))
        draws = partial(self.draws, Draft(layout.tree)) if self.gives_probabilities else None
        return Decisions(scores, ordered, total, lambda each: self._fault_cost(ordered(each)), draws)

    @property
    def gives_probabilities(self) -> bool:
        return False

    def draws(self, draft: Draft, temperature: float) -> Draw:
        """Asked only if the stage `gives_probabilities`."""
        raise NotImplementedError

    def _fault_cost(self, draft: Draft) -> float:
        return FAULT_COST * self._lasting_faults(draft) if self.faults else 0.0

    def order_score(self, draft: Draft) -> float:
        draft = self.visible(draft.without_added())
        return self.score_of(self.layout(draft.tree), draft)

    def score_of(self, layout: TourLayout, draft: Draft) -> float:
        with GRAPH_LOCK:
            dy.renew_cg()
            total = self.total(layout, layout.orders_in(draft.sequence)) if layout.tours else 0.0
        return total - self._fault_cost(draft)
