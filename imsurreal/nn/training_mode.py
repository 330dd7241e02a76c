"""What a network is told in training, and never in prediction: the source of noise, and the sentence's treebank."""

import random

import numpy as np

from imsurreal.nn.crossing import look_up
from imsurreal.nn.draws import choices
from imsurreal.nn.embeddings import Embeddings
from imsurreal.nn.engine import dy

_MASKS = 1024


class TrainingMode:
    def __init__(self, dropout: float) -> None:
        self.random = random.Random(0)
        self.treebank = 0
        self._dropout = dropout
        self._collection = dy.ParameterCollection()
        self._masks: dict[int, dy.LookupParameters] = {}

    def drop(self, columns: dy.Expression) -> dy.Expression:
        """Dropout. Picking from ready-made masks is much faster than DyNet's, and follows our own seed."""
        if not self._dropout:
            return columns
        (size,), count = columns.dim()
        if size not in self._masks:
            kept = np.random.default_rng(size).random((_MASKS, size)) >= self._dropout
            self._masks[size] = Embeddings(self._collection, kept / (1 - self._dropout)).load_all()
        picked = choices(self.random.random, _MASKS, count)
        return dy.cmult(columns, look_up(self._masks[size], picked, trained=False))


def drop(columns: dy.Expression, training: TrainingMode | None) -> dy.Expression:
    return columns if training is None else training.drop(columns)
