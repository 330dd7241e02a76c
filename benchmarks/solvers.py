"""Our TSP solvers beside OR-Tools, which the original uses, on the score matrices of a trained model."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import imsurreal
from imsurreal.nn.engine import dy
from imsurreal.search.tsp import Tours
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.marks import without_marks
from imsurreal.syntax.tours import TourLayout

Problem = tuple[Tours, NDArray[np.float32]]
SIZES = {"3 to 5": range(3, 6), "6 to 8": range(6, 9), "9 to 16": range(9, 17)}


def problems(model: str, trees: Path, count: int) -> Iterator[Problem]:
    """Each domain's bigram scores alone, with no marks: the plain problem that all the solvers can take."""
    stage = imsurreal.load(model).stages[0][1]
    assert isinstance(stage, TspOrder)
    for tree in islice(imsurreal.read(trees), count):
        layout, cell = TourLayout(without_marks(imsurreal.Draft(tree)).tree, whole=False), 0
        dy.renew_cg()
        bigrams = stage.problem(layout)[1][0] if layout.tours else np.zeros(0, np.float32)
        for size in layout.sizes:
            own = bigrams[cell : (cell := cell + (size + 1) ** 2)]
            yield Tours([size], [-1] * size, [0] * size), np.stack([own, np.zeros_like(own)])


def by_or_tools(tour: Tours, scores: NDArray[np.float32]) -> list[list[int]]:
    """The routing solver's cheapest-arc start and its default local search."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    size = tour.words
    costs = (10_000 * (scores[0].max() - scores[0])).astype(int).reshape(size + 1, size + 1)
    nodes = pywrapcp.RoutingIndexManager(size + 1, 1, size)
    router = pywrapcp.RoutingModel(nodes)
    router.SetArcCostEvaluatorOfAllVehicles(router.RegisterTransitMatrix(costs.tolist()))
    options = pywrapcp.DefaultRoutingSearchParameters()
    options.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.GLOBAL_CHEAPEST_ARC
    route, place, order = router.SolveWithParameters(options), router.Start(0), []
    for _ in range(size):
        place = route.Value(router.NextVar(place))
        order.append(nodes.IndexToNode(place))
    return [order]


SOLVERS: dict[str, Callable[[Tours, NDArray[np.float32]], list[list[int]]]] = {
    "Exact": lambda tour, scores: tour.solve(scores, 16),
    "Greedy": lambda tour, scores: tour.solve(scores, 0),
    "OR-Tools": by_or_tools,
}


def compare(model: str, trees: Path, count: int) -> Iterator[list[str]]:
    found = list(problems(model, trees, count))
    by_or_tools(*found[0])  # its import is not timed
    for name, sizes in SIZES.items():
        chosen = [(tour, scores) for tour, scores in found if tour.words in sizes]
        best = [tour.score(scores, tour.solve(scores, 16))[0] for tour, scores in chosen]
        cells = [name, f"{len(chosen):,}"]
        for solve in SOLVERS.values():
            start = time.process_time()
            orders = [solve(*problem) for problem in chosen]
            each = (time.process_time() - start) / len(chosen)
            totals = [tour.score(scores, order)[0] for (tour, scores), order in zip(chosen, orders)]
            cells.append(f"{1e6 * each:,.0f} µs, {100 * np.mean(np.isclose(totals, best, atol=1e-2)):.1f}%")
        yield cells
