"""The compiled beam search against enumeration, with scores that depend on the whole hypothesis."""

import random
from functools import cache

import numpy as np
import pytest
from test_tsp import Problem

from imsurreal.search.beam import LEFT, RIGHT, Search
from imsurreal.stages.beam import SIDES, vote


def gain(sequence, word, side):
    return float(np.float32(random.Random(f"{sequence} {word} {side}").uniform(-2, 2)))


def run_search(problems, sides, width, gold=None):
    """Play the network's part. Columns number the words of all tours end to end."""
    sizes = [problem.size for problem in problems]
    anchors, marks = ([value for each in problems for value in getattr(each, name)] for name in ("anchors", "marks"))
    local = [word for size in sizes for word in range(size)]
    search = Search(sizes, anchors, marks, list(range(sum(sizes))), sides, width, gold)
    live = [(size, (0,) * (len(sides) - 1)) for size in sizes]
    while live:
        gains = [gain(sequence, word, side) for size, sequence in live for side in sides for word in range(size)]
        assert len(search.wanted(sum(sizes))) == len(gains)
        live = [
            (live[parent][0], (local[column], *live[parent][1]) if side == LEFT else (*live[parent][1], local[column]))
            for parent, column, side in zip(*search.advance(np.array(gains, np.float32)))
        ]
    return search


def best_derivation(order, sides):
    @cache
    def score(run):
        if len(run) == len(sides) - 1:
            return 0 if run in ((), (0,)) else -np.inf
        ways = {LEFT: (run[1:], run[0]), RIGHT: (run[:-1], run[-1])}
        return max(score(ways[side][0]) + gain(*ways[side], side) for side in sides)

    return score(tuple(order))


def problems_for(decoder):
    return [Problem(seed, 2 + seed % 4, whole=decoder != "h2d" and seed % 3 == 0) for seed in range(24)]


@pytest.mark.parametrize("decoder", SIDES)
def test_a_wide_beam_holds_every_legal_order_once_and_ranks_them_as_enumeration_does(decoder):
    problems = problems_for(decoder)
    for problem, ranking in zip(problems, run_search(problems, SIDES[decoder], 1000).results):
        expected = sorted(((best_derivation(o, SIDES[decoder]), o) for o in problem.legal_orders()), reverse=True)
        assert [order for _, order in ranking] == [order for _, order in expected]
        assert [score for score, _ in ranking] == pytest.approx([score for score, _ in expected])


@pytest.mark.parametrize("decoder", SIDES)
@pytest.mark.parametrize("width", [1, 3])
def test_a_narrow_beam_never_ends_in_a_blind_alley(decoder, width):
    problems = [Problem(seed, 9, whole=decoder != "h2d") for seed in range(10)]
    for problem, ranking in zip(problems, run_search(problems, SIDES[decoder], width).results):
        assert 1 <= len(ranking) <= width
        assert all(problem.is_legal(order) for _, order in ranking)


@pytest.mark.parametrize("decoder", SIDES)
def test_training_resumes_from_gold_and_reports_only_rivals_within_the_margin(decoder):
    problems = problems_for(decoder)
    gold = [problem.legal_orders()[-1] for problem in problems]
    narrow, wide = (run_search(problems, SIDES[decoder], width, gold) for width in (1, 1000))
    assert wide.gold_scores == pytest.approx([best_derivation(order, SIDES[decoder]) for order in gold])
    assert np.isfinite(narrow.gold_scores).all()
    assert len(narrow.violations) > len(wide.violations) > 0
    for search in (narrow, wide):
        for right, wrong in search.violations:
            assert right not in wrong
            assert all(search.history[number][3] > search.history[right][3] - 1 for number in wrong)


@pytest.mark.parametrize("decider", range(3))
def test_each_decoder_can_change_the_vote(decider):
    beams = [[(5.0, [0, 1]), (4.5, [1, 0])] for _ in range(3)]
    assert vote(beams)[0][1] == [0, 1]
    beams[decider] = [(-7.0, [1, 0]), (-9.0, [0, 1])]
    assert vote(beams) == [(2.0, [1, 0]), (1.0, [0, 1])]
