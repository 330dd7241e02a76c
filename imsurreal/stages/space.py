"""Spacing, learned from the treebank's `SpaceAfter`."""

from imsurreal.nn.layers import best_classes
from imsurreal.stages.base import Part
from imsurreal.stages.tagger import Tagger
from imsurreal.syntax.draft import Draft, Reference


class Spacing(Tagger):
    supplies = frozenset({Part.SPACES})
    measure = "exact"
    labels = 2

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.spaces is not None

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        gold = reference.gold
        return Draft(gold.tree, gold.order, gold.forms, gold.contractions)

    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        return [*map(int, (reference.gold.spaces or ())[:-1]), 1]

    def predict(self, draft: Draft) -> Draft:
        spaces = best_classes(self.output(self.encoder(draft, None)))
        return Draft(draft.tree, draft.order, draft.forms, draft.contractions, tuple(map(bool, spaces)))

    @staticmethod
    def is_right(gold: Draft, draft: Draft) -> bool:
        return gold.text == draft.text
