"""The encoder that every stage starts from: word vectors, then one of the structural encoders."""

from abc import ABC, abstractmethod
from typing import Any

from imsurreal.nn.engine import dy
from imsurreal.nn.graph_attention import GraphAttention
from imsurreal.nn.layers import take
from imsurreal.nn.serialized import SerializedEncoder
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.tree_lstm import TreeLSTM
from imsurreal.nn.weights import Weights
from imsurreal.nn.words import WordEncoder
from imsurreal.settings import STRUCTURES, Settings
from imsurreal.syntax.tree import Tree


class Structure(ABC):
    """An encoder that a program or a package adds. Its vectors are added to the word vectors."""

    @abstractmethod
    def __init__(self, weights: Weights, size: int) -> None:
        """Take each parameter from `weights`, by name."""

    @abstractmethod
    def __call__(self, words: dy.Expression, tree: Tree, training: TrainingMode | None) -> dy.Expression:
        """`words` and the result have a column of `size` numbers for each word, as the elements of a DyNet batch."""


def register_encoder(name: str, structure: type[Structure]) -> None:
    STRUCTURES[name] = structure


class Encoder:
    """A tree as a (size, words) matrix. `tables` comes from `word_tables`."""

    def __init__(self, weights: Weights, settings: Settings, tables: dict[str, Any]) -> None:
        self._words = WordEncoder(weights, settings, tables)
        self._concatenate = settings.concatenate
        self.size = size = self._words.size
        family, *variant = settings.encoder.split("-")
        self._structure: TreeLSTM | SerializedEncoder | GraphAttention | Structure | None = None
        if added := STRUCTURES[settings.encoder]:
            self._structure = added(weights, size)
        elif family == "tree":
            attention, chained = "attention" in variant, "independent" not in variant
            self._structure = TreeLSTM(weights, size, attention=attention, chained=chained)
            self.size = 2 * size if settings.concatenate else size
        elif family == "seq":
            self._structure = SerializedEncoder(weights, size, variant[0])
        elif family == "gat":
            self._structure = GraphAttention(weights, size)

    def __call__(self, tree: Tree, training: TrainingMode | None) -> dy.Expression:
        if tree.walk == list(range(len(tree))):
            return self._encode(tree, training)
        walked, columns = tree.as_walked()  # the encoders take a level's words from neighbouring columns
        return take(self._encode(walked, training), columns)

    def some(self, tree: Tree, words: list[int], training: TrainingMode | None = None) -> dy.Expression:
        """These words' columns. With no structural encoder, the other words cost nothing."""
        if self._structure is None:
            return drop(self._words(tree, training, words), training)
        return take(self(tree, training), words)

    def _encode(self, tree: Tree, training: TrainingMode | None) -> dy.Expression:
        words = drop(self._words(tree, training), training)
        match self._structure:
            case TreeLSTM():
                up, down = self._structure(words, tree)
                return drop(dy.concatenate([up, down]) if self._concatenate else dy.esum([words, up, down]), training)
            case SerializedEncoder() | Structure():
                return drop(words + self._structure(words, tree, training), training)
            case GraphAttention():
                return drop(words + self._structure(words, tree), training)
        return words
