"""The tables and weights that a stage's training starts from: new ones, or those of an earlier model with more rows."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from imsurreal.errors import SettingError
from imsurreal.model_file import SavedStage
from imsurreal.nn.vocabulary import Vocabulary
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage, Tables
from imsurreal.training.data import TrainingData
from imsurreal.training.extra import ExtraData


def starting_point(
    kind: type[Stage],
    settings: Settings,
    seed: int,
    data: TrainingData,
    extra: ExtraData | None,
    earlier: SavedStage | None,
) -> tuple[Tables, Weights]:
    counted = [*data.treebanks, *([extra.where(kind.can_learn_from)] if extra else [])]
    tables = kind.build_tables(counted, settings)
    if data.dictionary:
        tables = kind.with_dictionary(tables, data.dictionary, settings)
    fresh = Weights(seed, glorot=settings.initial_weights == "glorot")
    if earlier is None:
        return tables, fresh

    tables, old = kind.merged_tables(earlier.tables, tables), Weights(earlier.weights)
    kind(old, earlier.settings, earlier.tables)  # building a stage tells its weights' shapes and rows
    kind(fresh, settings, tables)
    arrays = fresh.arrays()
    for name in arrays.keys() & earlier.weights.keys():
        array, values = arrays[name], earlier.weights[name]
        if any(now < before for now, before in zip(array.shape, values.shape)):
            raise SettingError(f"{earlier.task} cannot continue, as its weight {name} would shrink")
        if name in fresh.rows:
            _copy_rows(values, old.rows[name], array, fresh.rows[name])
        else:
            array[tuple(map(slice, values.shape))] = values
    return tables, Weights(arrays)


def _copy_rows(old: NDArray[Any], old_rows: Mapping[str, int], new: NDArray[Any], rows: Mapping[str, int]) -> None:
    """A word that is new to a vocabulary starts from the row that served it while it was unknown."""
    known = [key for key in rows if key in old_rows or isinstance(old_rows, Vocabulary)]
    new[[rows[key] for key in known]] = old[[old_rows[key] for key in known]]
    new[_without_key(len(new), rows)] = old[_without_key(len(old), old_rows)]


def _without_key(count: int, rows: Mapping[str, int]) -> list[int]:
    return sorted(set(range(count)).difference(rows.values()))
