"""A stage's parameters, by name: drawn from a seed for training, or taken from a model file."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.engine import dy

Arrays = Mapping[str, NDArray[Any]]


class Weights:
    def __init__(self, source: Arrays | int, *, glorot: bool = False) -> None:
        """`source` is the saved arrays, or a seed. With `glorot`, matrices and embeddings get DyNet's own scales."""
        self._glorot = glorot
        self.collection = dy.ParameterCollection()
        self.parameters: dict[str, dy.Parameters | dy.LookupParameters] = {}
        self._source = np.random.default_rng(source) if isinstance(source, int) else source

    def matrix(self, name: str, rows: int, columns: int, gain: float = 1.0) -> dy.Parameters:
        scale = math.sqrt(6 / (rows + columns)) if self._glorot else gain * math.sqrt(3 / columns)
        return self._dense(name, self._values(name, (rows, columns), scale))

    def orthonormal(self, name: str, rows: int, *widths: int) -> dy.Parameters:
        """Matrices of these widths, side by side. Each starts as the orthonormal one nearest to a random one."""
        values = self._values(name, (rows, sum(widths)), 1.0)
        if isinstance(self._source, np.random.Generator):
            blocks = np.hsplit(values, np.cumsum(widths[:-1], dtype=int))
            factors = (np.linalg.svd(block, full_matrices=False) for block in blocks)
            values = np.hstack([left @ right for left, _, right in factors])
        return self._dense(name, values)

    def vector(self, name: str, size: int, scale: float = 0.0, centre: NDArray[Any] | float = 0.0) -> dy.Parameters:
        return self._dense(name, self._values(name, (size,), scale, centre))

    def embeddings(self, name: str, entries: int, size: int, scale: float = 0.1) -> dy.LookupParameters:
        values = self._values(name, (entries, size), math.sqrt(3 / size) if self._glorot else scale)
        table = self.parameters[name] = self.collection.add_lookup_parameters(values.shape, init=0)
        for row, vector in enumerate(values):
            table.init_row(row, vector.tolist())  # lists cross into DyNet faster than arrays do
        return table

    def _dense(self, name: str, values: NDArray[Any]) -> dy.Parameters:
        parameter = self.parameters[name] = self.collection.add_parameters(values.shape, init=0)
        parameter.set_value(values)
        return parameter

    def _values(
        self, name: str, shape: tuple[int, ...], scale: float, centre: NDArray[Any] | float = 0.0
    ) -> NDArray[np.float32]:
        if name in self.parameters:
            raise ValueError(f"two weights are named {name}")
        if isinstance(self._source, np.random.Generator):
            return (centre + self._source.uniform(-scale, scale, shape)).astype(np.float32)
        if name not in self._source or self._source[name].shape != shape:
            raise ValueError(f"the weight {name} is missing or does not have the shape {shape}")
        return self._source[name].astype(np.float32)

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        return {
            name: np.ascontiguousarray(parameter.as_array(), np.float32).reshape(parameter.shape())
            for name, parameter in self.parameters.items()
        }
