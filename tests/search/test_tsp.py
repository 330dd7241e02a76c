"""The compiled solvers and losses against enumeration."""

import itertools
import math
import random

import numpy as np
import pytest
from support import random_heads

from imsurreal.search.tsp import Tours


class Problem:
    """One random tour. `whole` takes the constraints from a tree, as when a sentence is one tour."""

    def __init__(self, seed, size, whole=False, with_precedence=True):
        rng = random.Random(seed)
        heads = random_heads(rng, size) if whole else [-1] + [0] * (size - 1)
        self.size = size
        self.marks = [rng.choice([0, 0, 0, -2, -1, 1, 2, 3]) if head >= 0 else 0 for head in heads]
        self.anchors = [head if mark else -1 for head, mark in zip(heads, self.marks)]
        self.tours = Tours([size], self.anchors, self.marks)
        self.scores = np.random.default_rng(seed).normal(0, 2, (2, self.tours.cells)).astype(np.float32)
        self.scores[1] *= with_precedence

    def counts(self, order):
        counts = np.zeros((2, self.size + 1, self.size + 1))
        for a, b in itertools.pairwise([self.size, *order, self.size]):
            counts[0, a, b] = 1
        for a, b in itertools.combinations(order, 2):
            counts[1, a, b] = 1
        return counts.reshape(2, -1)

    def score(self, order):
        return float((self.counts(order) * self.scores).sum())

    def is_legal(self, order):
        for head in set(self.anchors) - {-1}:
            ranks = [self.marks[word] * (word != head) for word in order if word == head or self.anchors[word] == head]
            if ranks != sorted(ranks):
                return False
        return sorted(order) == list(range(self.size))

    def legal_orders(self):
        return [list(order) for order in itertools.permutations(range(self.size)) if self.is_legal(order)]


SMALL = [Problem(seed, 1 + seed % 6, whole=seed % 5 == 0) for seed in range(120)]


def test_exact_solver_finds_the_best_legal_order():
    for problem in SMALL:
        assert problem.tours.solve(problem.scores, 12) == [max(problem.legal_orders(), key=problem.score)]


def test_greedy_solver_is_legal_and_nearly_always_optimal():
    optimal = 0
    for problem in SMALL:
        [order] = problem.tours.solve(problem.scores, 0)
        assert problem.is_legal(order)
        optimal += order == max(problem.legal_orders(), key=problem.score)
    assert optimal >= 0.9 * len(SMALL)


@pytest.mark.parametrize("size", [20, 63, 64, 150])
@pytest.mark.parametrize("whole", [False, True])
def test_greedy_solver_is_legal_on_large_tours(size, whole):
    problem = Problem(size, size, whole)
    assert problem.is_legal(problem.tours.solve(problem.scores, 12)[0])


def test_greedy_solver_recovers_a_planted_order():
    planted = random.Random(1).sample(range(80), 80)
    problem = Problem(1, 80, with_precedence=False)
    problem.scores[0] += 20 * problem.counts(planted)[0]
    assert Tours([80], [-1] * 80, [0] * 80).solve(problem.scores, 0) == [planted]


def test_crf_loss_and_gradient_equal_enumeration():
    for problem in SMALL[:60]:
        orders = problem.legal_orders()
        weights = [math.exp(problem.score(order)) for order in orders]
        expected = sum(weight * problem.counts(order) for weight, order in zip(weights, orders)) / sum(weights)
        loss, gradient = problem.tours.crf_loss(problem.scores, [orders[-1]], 12)
        assert loss == pytest.approx(-math.log(weights[-1] / sum(weights)), abs=1e-4)
        assert gradient == pytest.approx(expected - problem.counts(orders[-1]), abs=1e-4)


def test_crf_loss_survives_extreme_scores():
    for problem in SMALL[:30]:
        loss, gradient = problem.tours.crf_loss(problem.scores * 1000, [problem.legal_orders()[0]], 12)
        assert 0 <= loss + 1e-6 < math.inf
        assert np.isfinite(gradient).all()


def test_hinge_gradient_matches_differences():
    problem = Problem(3, 5)
    gold = [problem.legal_orders()[0]]
    loss, gradient = problem.tours.hinge_loss(problem.scores, gold)
    assert loss > 0
    for cell in range(problem.tours.cells):
        moved = problem.scores.copy()
        moved[0, cell] += 1e-3
        assert (problem.tours.hinge_loss(moved, gold)[0] - loss) / 1e-3 == pytest.approx(gradient[0, cell], abs=1e-2)


def test_tours_of_a_sentence_are_independent():
    problems = SMALL[:9]
    anchors, marks = ([value for each in problems for value in getattr(each, name)] for name in ("anchors", "marks"))
    together = Tours([problem.size for problem in problems], anchors, marks)
    scores = np.concatenate([problem.scores for problem in problems], axis=1)
    orders = together.solve(scores, 12)
    assert orders == [problem.tours.solve(problem.scores, 12)[0] for problem in problems]
    assert together.score(scores, orders) == pytest.approx([p.score(order) for p, order in zip(problems, orders)])


def test_scores_of_the_wrong_shape_or_not_finite_are_refused():
    problem = SMALL[3]
    with pytest.raises(ValueError, match="shape"):
        problem.tours.solve(np.zeros((2, 3), np.float32), 12)
    with pytest.raises(ValueError, match="finite"):
        problem.tours.solve(problem.scores * np.nan, 12)
