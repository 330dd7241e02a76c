"""Numbers on their way into and out of DyNet.

DyNet's own methods make a Python object of each. Beside the kernels, the same numbers are copied as a block.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.engine import dy, kernels_in_use, native

IN_BLOCKS = kernels_in_use() != "stock" and native.bind(dy)


def as_array(expression: dy.Expression) -> NDArray[np.float32]:
    """The values, column after column, as a flat array."""
    if IN_BLOCKS:
        return np.frombuffer(native.value_bytes(expression), np.float32)
    values = expression.vec_value()
    return np.fromiter(values, np.float32, len(values))


def constant(numbers: list[float] | NDArray[Any], size: int) -> dy.Expression:
    """The numbers, in columns of `size` rows."""
    flat = numbers if isinstance(numbers, list) else np.ascontiguousarray(numbers, np.float32).ravel()
    if IN_BLOCKS:
        return native.constant(flat, size)
    return dy.reshape(dy.inputVector(flat if isinstance(flat, list) else flat.tolist()), (size,), len(flat) // size)


def look_up(table: dy.LookupParameters, rows: list[int], *, trained: bool = True) -> dy.Expression:
    """(size, rows)."""
    return native.look_up(table, rows, trained) if IN_BLOCKS else dy.lookup_batch(table, rows, update=trained)


def _memory(weight: dy.Parameters | dy.LookupParameters) -> NDArray[np.float32]:
    """DyNet keeps a matrix column by column, and a table row by row."""
    numbers = np.frombuffer(native.weight_bytes(weight), np.float32)
    return numbers.reshape(weight.shape(), order="C" if isinstance(weight, dy.LookupParameters) else "F")


def read_weight(weight: dy.Parameters | dy.LookupParameters) -> NDArray[np.float32]:
    """A copy."""
    values = _memory(weight) if IN_BLOCKS else weight.as_array()
    return np.array(values, np.float32, order="C").reshape(weight.shape())


def write_weight(weight: dy.Parameters, values: NDArray[Any]) -> None:
    if IN_BLOCKS:
        _memory(weight)[...] = values
    else:
        weight.set_value(values.astype(np.float32, copy=False))


def write_rows(table: dy.LookupParameters, rows: list[int], values: NDArray[Any]) -> None:
    """Take these rows from `values`, which has the shape of the whole table."""
    if IN_BLOCKS:
        _memory(table)[rows] = values[rows]
    else:
        for row in rows:
            table.init_row(row, values[row].tolist())  # lists cross faster than arrays do
