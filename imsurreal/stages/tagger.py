"""The shape of the stages that give each token one of a few labels."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar
from weakref import WeakKeyDictionary

from imsurreal.nn.context import ContextEncoder, context_tables
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import Linear, cross_entropy
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables, Treebanks, percentage
from imsurreal.syntax.draft import Draft, Reference


class Tagger(Stage):
    labels: ClassVar[int]

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self.encoder = ContextEncoder(weights, settings, tables)
        self._exercises = WeakKeyDictionary[Reference, tuple[Draft, list[int]]]()  # kept from epoch to epoch
        self._build(weights, tables)

    def _build(self, weights: Weights, tables: Tables) -> None:
        """The layers above the encoder."""
        self.output = Linear(weights, "labels", self.encoder.size, self.labels)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        return context_tables(cls.inputs(treebanks), settings)

    @abstractmethod
    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        """One for each token of `given`."""

    def exercise(self, reference: Reference) -> tuple[Draft, list[int]]:
        """What the stage is given, and the labels that it should find."""
        if (exercise := self._exercises.get(reference)) is None:
            given = self.given(reference)
            exercise = self._exercises[reference] = given, self.gold_labels(reference, given)
        return exercise

    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        given, labels = self.exercise(reference)
        return dy.sum_batches(cross_entropy(self.output(self.encoder(given, training)), labels))

    def score(self, references: Sequence[Reference]) -> float:
        """The share of sentences that are exactly right."""
        return percentage(
            [self.is_right(each.gold, draft) for each, draft in zip(references, self.outcomes(references))]
        )

    @staticmethod
    def is_right(gold: Draft, draft: Draft) -> bool:
        return gold.tokens == draft.tokens
