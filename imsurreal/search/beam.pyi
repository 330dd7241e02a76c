LEFT: int
RIGHT: int

class Search:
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
    @property
    def history(self) -> list[tuple[int, int, int, float]]: ...
    def wanted(self, height: int) -> list[int]: ...
    def advance(self, gains: list[float]) -> tuple[list[int], list[int], list[int]]: ...

def share_states(
    places: list[int], parents: list[int], columns: list[int], sides: list[int], side: int
) -> tuple[list[int], list[int], list[int], list[int]]: ...
