"""A stage's parameters, by name: drawn from a seed for training, or taken from a model file."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.crossing import read_weight, write_weight
from imsurreal.nn.embeddings import Embeddings
from imsurreal.nn.engine import dy

Arrays = Mapping[str, NDArray[Any]]


class Weights:
    def __init__(self, source: Arrays | int, *, glorot: bool = False) -> None:
        """`source` is the saved arrays, or a seed. With `glorot`, matrices and embeddings get DyNet's own scales."""
        self._glorot = glorot
        self.collection = dy.ParameterCollection()
        self.parameters: dict[str, dy.Parameters | dy.LookupParameters] = {}
        self._saved = None if isinstance(source, int) else source
        self._random = np.random.default_rng(source) if isinstance(source, int) else None
        self._large: dict[str, Embeddings] = {}
        # By name, the row of each key in a table whose rows move when keys are added. Others only grow at their ends.
        self.rows: dict[str, Mapping[str, int]] = {}

    def matrix(self, name: str, rows: int, columns: int, gain: float = 1.0) -> dy.Parameters:
        scale = math.sqrt(6 / (rows + columns)) if self._glorot else gain * math.sqrt(3 / columns)
        return self._dense(name, self._values(name, (rows, columns), scale))

    def orthonormal(self, name: str, rows: int, *widths: int) -> dy.Parameters:
        """Matrices of these widths, side by side. Each starts as the orthonormal one nearest to a random one."""
        values = self._values(name, (rows, sum(widths)), 1.0)
        if self._random is not None:
            blocks = np.hsplit(values, np.cumsum(widths[:-1], dtype=int))
            factors = (np.linalg.svd(block, full_matrices=False) for block in blocks)
            values = np.hstack([left @ right for left, _, right in factors])
        return self._dense(name, values)

    def vector(self, name: str, size: int, scale: float = 0.0, centre: NDArray[Any] | float = 0.0) -> dy.Parameters:
        return self._dense(name, self._values(name, (size,), scale, centre))

    def embeddings(self, name: str, entries: int, size: int, scale: float = 0.1) -> dy.LookupParameters:
        self.parameters[name] = self.large_embeddings(name, entries, size, scale).load_all()
        return self.parameters[name]

    def large_embeddings(self, name: str, entries: int, size: int, scale: float = 0.1) -> Embeddings:
        values = self._values(name, (entries, size), math.sqrt(3 / size) if self._glorot else scale)
        table = self._large[name] = Embeddings(self.collection, values)
        return table

    def load_all(self) -> None:
        """Give DyNet every row of every table, as training and saving need."""
        for name, table in self._large.items():
            self.parameters[name] = table.load_all()

    def _dense(self, name: str, values: NDArray[Any]) -> dy.Parameters:
        parameter = self.parameters[name] = self.collection.add_parameters(values.shape, init=0)
        write_weight(parameter, values)
        return parameter

    def _values(
        self, name: str, shape: tuple[int, ...], scale: float, centre: NDArray[Any] | float = 0.0
    ) -> NDArray[Any]:
        if name in self.parameters or name in self._large:
            raise ValueError(f"two weights are named {name}")
        if self._random is not None:
            return (centre + self._random.uniform(-scale, scale, shape)).astype(np.float32)
        if self._saved is None or name not in self._saved or self._saved[name].shape != shape:
            raise ValueError(f"the weight {name} is missing or does not have the shape {shape}")
        return self._saved[name]

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        self.load_all()
        return {name: read_weight(parameter) for name, parameter in self.parameters.items()}
