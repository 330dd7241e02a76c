import numpy as np
from numpy.typing import NDArray

LEFT: int
RIGHT: int

class Search:
    live: list[int]
    history: list[tuple[int, int, int, float]]
    results: list[list[tuple[float, list[int]]]]
    gold_scores: list[float]
    violations: list[tuple[int, list[int]]]
    def __init__(
        self,
        sizes: list[int],
        anchors: list[int],
        marks: list[int],
        columns: list[int],
        sides: list[int],
        width: int,
        gold: list[list[int]] | None = None,
    ) -> None: ...
    def wanted(self, height: int) -> list[int]: ...
    def advance(self, gains: NDArray[np.float32]) -> tuple[list[int], list[int], list[int]]: ...
