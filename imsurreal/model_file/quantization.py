"""Weight matrices in 8 bits: each row as whole numbers from -127 to 127, and one scale."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_LARGEST_CODE = 127
_FEWEST_WEIGHTS = 1024  # a smaller matrix saves too little to be worth its rounding
_FEWEST_COLUMNS = 8  # in shorter rows the scales take much of what is saved


def worth_quantizing(array: NDArray[Any]) -> bool:
    return array.ndim == 2 and array.size >= _FEWEST_WEIGHTS and array.shape[1] >= _FEWEST_COLUMNS


def quantize(matrix: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float16]]:
    """Codes (rows, columns) and scales (rows,). What `dequantize` makes of them gives these very ones again."""
    matrix = matrix.astype(np.float32)
    # A subnormal scale is too coarse to put the row's largest weight on the largest code.
    scales = np.maximum(np.abs(matrix).max(axis=1) / _LARGEST_CODE, np.finfo(np.float16).smallest_normal)
    scales = scales.astype(np.float16)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def dequantize(codes: NDArray[np.int8], scales: NDArray[np.float16]) -> NDArray[np.float32]:
    """Exact: a code has 7 significant bits and a scale 11, and a 32-bit float holds 24."""
    return codes * scales.astype(np.float32)[:, None]


def rounded(weights: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """The weights as they come back from a file of 8 bits."""
    return {name: dequantize(*quantize(array)) if worth_quantizing(array) else array for name, array in weights.items()}
