"""A large table of embeddings. Rows cross into DyNet one by one, so those of a saved model do so when first needed."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.crossing import IN_BLOCKS, constant, look_up, write_rows
from imsurreal.nn.engine import dy
from imsurreal.nn.indices import end_to_end, newly_marked, summed_rows

_LOOSE_SHARE = 0.03  # DyNet is slow to make a table, so this many of its rows are served as plain inputs first


class Embeddings:
    def __init__(self, collection: dy.ParameterCollection, values: NDArray[Any]) -> None:
        self.size: int = values.shape[1]
        self._collection = collection
        self._table: dy.LookupParameters | None = None
        self._values: NDArray[Any] | None = values  # None once DyNet has them all
        self._is_plain = values.dtype == np.float32 and values.flags.c_contiguous  # so summed where they lie
        self._loaded = bytearray(len(values))
        # Where rows cross as blocks, a table gains no time, and would hold every number twice more.
        self._loose_rows = math.inf if IN_BLOCKS else _LOOSE_SHARE * len(values)

    def __call__(self, rows: list[int]) -> dy.Expression:
        """(size, rows)."""
        if self._table is None and self._values is not None and len(rows) <= self._loose_rows:
            self._loose_rows -= len(rows)
            return constant(self._values.take(rows, 0), self.size)
        return look_up(self._with_rows(rows), rows)

    def summed(self, slots: list[list[int]]) -> dy.Expression:
        """For each column, the sum of the rows that the slots give it."""
        count = len(slots[0])
        if self._values is not None and self._is_plain:
            return constant(summed_rows(self._values, end_to_end(slots), count, False), self.size)
        stacked = dy.reshape(self(end_to_end(slots)), (self.size * count, len(slots)))
        return dy.reshape(stacked * dy.ones(len(slots)), (self.size,), count)

    def summed_runs(self, rows: list[int], count: int) -> dy.Expression:
        """The sums of `count` equal runs of rows."""
        if self._values is not None and self._is_plain:
            return constant(summed_rows(self._values, rows, count, True), self.size)
        run = len(rows) // count
        return dy.reshape(self(rows), (self.size, run), count) * dy.ones(run)

    def load_all(self) -> dy.LookupParameters:
        table = self._with_rows(list(range(len(self._loaded))))
        self._values = None
        return table

    def _with_rows(self, rows: list[int]) -> dy.LookupParameters:
        if self._table is None:
            self._table = self._collection.add_lookup_parameters((len(self._loaded), self.size), init=0)
        if self._values is not None and (new := newly_marked(rows, self._loaded)):
            write_rows(self._table, new, self._values)
        return self._table
