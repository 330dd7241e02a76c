"""A large table of embeddings. Rows cross into DyNet one by one, so those of a saved model do so when first needed."""

from typing import Any

from numpy.typing import NDArray

from imsurreal.nn.engine import dy
from imsurreal.nn.indices import end_to_end, newly_marked


class Embeddings:
    def __init__(self, table: dy.LookupParameters, values: NDArray[Any]) -> None:
        self.size: int = values.shape[1]
        self._table = table
        self._values: NDArray[Any] | None = values  # None once DyNet has them all
        self._loaded = bytearray(len(values))

    def __call__(self, rows: list[int]) -> dy.Expression:
        """(size, rows)."""
        self._load(rows)
        return dy.lookup_batch(self._table, rows)

    def summed(self, slots: list[list[int]]) -> dy.Expression:
        """For each column, the sum of the rows that the slots give it."""
        count = len(slots[0])
        stacked = dy.reshape(self(end_to_end(slots)), (self.size * count, len(slots)))
        return dy.reshape(stacked * dy.ones(len(slots)), (self.size,), count)

    def load_all(self) -> None:
        self._load(list(range(len(self._loaded))))
        self._values = None

    def _load(self, rows: list[int]) -> None:
        if self._values is not None:
            for row in newly_marked(rows, self._loaded):
                self._table.init_row(row, self._values[row].tolist())  # lists cross faster than arrays do
