"""The tables and weights that a stage's training starts from."""

from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables
from imsurreal.training.data import TrainingData
from imsurreal.training.extra import ExtraData


def fresh_start(
    kind: type[Stage], settings: Settings, seed: int, data: TrainingData, extra: ExtraData | None
) -> tuple[Tables, Weights]:
    counted = [*data.treebanks, *([list(filter(kind.can_learn_from, extra.sample))] if extra else [])]
    tables = kind.build_tables(counted, settings)
    if data.dictionary:
        tables = kind.with_dictionary(tables, data.dictionary, settings)
    return tables, Weights(seed, glorot=settings.initial_weights == "glorot")
