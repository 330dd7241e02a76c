"""A large table of embeddings. Rows cross into DyNet one by one, so those of a saved model do so when first needed."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from imsurreal.nn.engine import dy
from imsurreal.nn.indices import end_to_end


class Embeddings:
    def __init__(self, table: dy.LookupParameters, values: NDArray[Any]) -> None:
        self.size: int = values.shape[1]
        self._table = table
        self._values: NDArray[Any] | None = values  # None once DyNet has them all
        self._loaded: set[int] = set()

    def __call__(self, rows: list[int]) -> dy.Expression:
        """(size, rows)."""
        if self._values is not None and not self._loaded.issuperset(rows):
            self._load(rows, self._values)
        return dy.lookup_batch(self._table, rows)

    def summed(self, slots: list[list[int]]) -> dy.Expression:
        """For each column, the sum of the rows that the slots give it."""
        count = len(slots[0])
        stacked = dy.reshape(self(end_to_end(slots)), (self.size * count, len(slots)))
        return dy.reshape(stacked * dy.ones(len(slots)), (self.size,), count)

    def load_all(self) -> None:
        if self._values is not None:
            self._load(range(len(self._values)), self._values)
            self._values, self._loaded = None, set()

    def _load(self, rows: Iterable[int], values: NDArray[Any]) -> None:
        for row in set(rows) - self._loaded:
            self._table.init_row(row, values[row].tolist())  # lists cross faster than arrays do
            self._loaded.add(row)
