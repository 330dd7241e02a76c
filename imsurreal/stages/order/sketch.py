"""Orders an expanded sketch: as `tsp` does, but within what `grammar.precedence` allows."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from imsurreal.errors import SettingError
from imsurreal.grammar.precedence import REQUIRED
from imsurreal.nn.engine import dy
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.search.tsp import Tours
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Treebanks
from imsurreal.stages.order.distribution import OrderDistribution
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.content import is_filler
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.pins import DomainOrder
from imsurreal.syntax.tours import Ranking, TourLayout
from imsurreal.syntax.tree import Tree
from imsurreal.syntax.word import Word

_FILLERS = {"nummod": ("2", "NUM"), "amod": ("Aaa", "ADJ"), "advmod": ("Aaa", "ADV")}  # by relation
_OF_DATA = ("Gender=", "Number=", "Person=")  # a numeral or a name may change these in other words too


@lru_cache(maxsize=8192)
def _shape_of(word: Word, *, is_copied: bool) -> Word:
    if not (is_copied or is_filler(word.lemma, word.upos)):
        return word._replace(features=tuple([pair for pair in word.features if not pair.startswith(_OF_DATA)]))
    lemma, upos = _FILLERS.get(word.base_relation, ("Aaa", "PROPN"))
    return Word(lemma, word.upos if word.upos in ("VERB", "PUNCT") else upos, relation=word.relation)


def _without_data(tree: Tree) -> Tree:
    """The tree as the network sees it: every name, number and form looks the same, so none can move a phrase."""
    words = [_shape_of(word, is_copied=number in tree.pins.copied) for number, word in enumerate(tree.words)]
    return tree.with_words(words)


def _known_orders(layout: TourLayout) -> list[DomainOrder]:
    """One for each tour; none for the plain trees of training."""
    domains = layout.tree.pins.domains
    return [domains[tour[0]] for tour in layout.tours] if domains else []


def _cost(known: DomainOrder, order: list[int]) -> float:
    return float(np.triu(known.costs[np.ix_(order, order)]).sum(dtype=np.float64))


def _as_required(known: DomainOrder, order: list[int]) -> list[int]:
    """The nearest order that breaks no requirement. The search of a large tour is not exact, and may have."""
    must_follow = known.costs[np.ix_(order, order)] >= REQUIRED
    waiting, mended = must_follow.sum(axis=1), []
    for _ in order:
        place = int(waiting.argmin())
        mended.append(order[place])
        waiting -= must_follow[:, place]
        waiting[place] = 2 * len(order)
    return mended


class SketchOrder(TspOrder):
    track = "sketch"

    @classmethod
    def variant(cls, settings: Settings) -> type[Stage]:
        if not settings.global_loss or settings.judged or settings.marks:
            raise SettingError("tsp-sketch needs global_loss, and neither judged nor marks")
        return cls

    @classmethod
    def inputs(cls, treebanks: Treebanks) -> list[Sequence[Draft]]:
        return [[Draft(_without_data(draft.tree)) for draft in drafts] for drafts in super().inputs(treebanks)]

    def _cells(self, layout: TourLayout, tours: Tours, training: TrainingMode | None) -> dy.Expression:
        seen = copy(layout)
        seen.tree = _without_data(layout.tree)
        return super()._cells(seen, tours, training)

    def problem(self, layout: TourLayout) -> tuple[Tours, NDArray[np.float32]]:
        tours, scores = super().problem(layout)
        start = 0
        for size, known in zip(layout.sizes, _known_orders(layout)):
            end = start + (size + 1) ** 2
            scores[1, start:end].reshape(size + 1, size + 1)[:size, :size] -= known.costs
            start = end
        return tours, scores

    def best_orders(self, layout: TourLayout) -> list[list[int]]:
        known = _known_orders(layout)
        settled = [each.settled for each in known if each.settled]
        if len(settled) == len(layout.tours):
            return settled
        orders = super().best_orders(layout)
        for tour, each in enumerate(known):
            if len(orders[tour]) > self.settings.exact_limit:
                orders[tour] = each.settled or _as_required(each, orders[tour])
        return orders

    def rankings(self, layout: TourLayout, count: int) -> list[Ranking]:
        """Only orders that keep as close to the rules as the best does: any other may say something else."""
        rankings = super().rankings(layout, count)
        for tour, (known, best) in enumerate(zip(_known_orders(layout), self.best_orders(layout))):
            least = _cost(known, best) + 1e-3
            kept = [(score, order) for score, order in rankings[tour] if _cost(known, order) <= least]
            rankings[tour] = kept or [(rankings[tour][0][0], best)]
        return rankings

    def distribution(self, draft: Draft, temperature: float) -> OrderDistribution:
        """A high temperature frees the network's choices, and not the rules."""
        tree = draft.tree
        if temperature > 1:
            orders = {head: each._replace(costs=each.costs * temperature) for head, each in tree.pins.domains.items()}
            draft = draft.with_pins(replace(tree.pins, domains=orders))
        return super().distribution(draft, temperature)
