"""The compiled beam search against enumeration, with scores that depend on the whole hypothesis."""

import random
from functools import cache, partial

import numpy as np
import pytest
from search.test_tsp import Problem

from imsurreal.nn.engine import dy
from imsurreal.nn.weights import Weights
from imsurreal.search.beam import LEFT, RIGHT, Search
from imsurreal.stages.order.beam import beam_width, vote
from imsurreal.stages.order.decoder import SIDES, Decoder
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word


def gain(sequence, word, side):
    return float(np.float32(random.Random(f"{sequence} {word} {side}").uniform(-2, 2)))


def run_search(problems, sides, width, gold=None):
    """Play the network's part. Columns number the words of all tours end to end."""
    sizes = [problem.size for problem in problems]
    anchors, marks = ([value for each in problems for value in getattr(each, name)] for name in ("anchors", "marks"))
    local = [word for size in sizes for word in range(size)]
    search = Search(sizes, anchors, marks, list(range(sum(sizes))), sides, width, gold)
    live, height = [(0,) * (len(sides) - 1) for _ in sizes], sum(sizes)
    while live:
        cells = [np.unravel_index(cell, (len(live), len(sides), height)) for cell in search.wanted(height)]
        gains = [gain(live[parent], local[column], sides[side]) for parent, side, column in cells]
        live = [
            (local[column], *live[parent]) if side == LEFT else (*live[parent], local[column])
            for parent, column, side in zip(*search.advance(gains))
        ]
    return search


def best_derivation(order, sides, gain=gain):
    @cache
    def score(run):
        if len(run) == len(sides) - 1:
            return 0
        ways = {LEFT: (run[1:], run[0]), RIGHT: (run[:-1], run[-1])}
        ways = {side: ways[side] for side in sides if len(sides) == 1 or 0 in ways[side][0]}
        return max(score(before) + gain(before, word, side) for side, (before, word) in ways.items())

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


def random_sentence(seed):
    """A tree's domains, a gold order for each, and (6, words) vectors."""
    rng = random.Random(seed)
    heads = [-1, *(rng.randrange(1 + row // 3) for row in range(8))]
    tree, _ = build_tree([Word(f"w{row}") for row in range(9)], heads)
    layout = TourLayout(tree, whole=False)
    vectors = np.random.default_rng(seed).normal(size=(6, len(tree)))
    return layout, [rng.sample(range(size), size) for size in layout.sizes], vectors


def network_gain(arrays, decoder, vectors, tour, run, word, side):
    """The paper's network for one hypothesis, in NumPy."""

    def layer(name, inputs):
        return arrays[f"{decoder}.{name}.matrix"] @ inputs + arrays.get(f"{decoder}.{name}.bias", 0)

    words, outputs = [np.tanh(layer("word", vectors[:, each])) for each in tour], []
    for end in SIDES[decoder]:
        outward = run if end == RIGHT else run[::-1]
        read = outward[outward.index(0) + 1 :] if decoder == "h2d" else outward
        output = memory = np.zeros(5)
        for inputs in [np.tanh(layer("start", vectors[:, tour[0]])), *(words[each] for each in read)]:
            gates = layer(f"lstm{end}.input", inputs) + layer(f"lstm{end}.recurrent", output)
            *opened, update = np.split(gates + arrays[f"{decoder}.lstm{end}.bias"], 4)
            admit, keep, show = (1 / (1 + np.exp(-gate)) for gate in opened)
            memory = admit * np.tanh(update) + keep * memory
            output = show * np.tanh(memory)
        outputs.append(output)
    return words[word] @ layer("pointer", np.concatenate(outputs)).reshape(-1, 5)[SIDES[decoder].index(side)]


def random_decoder(name):
    shapes = Weights(0)
    Decoder(shapes, name, 6, 5)
    rng = np.random.default_rng(1)
    weights = Weights({key: rng.normal(size=array.shape) for key, array in shapes.arrays().items()})
    return Decoder(weights, name, 6, 5), weights


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("seed", range(3))
def test_shared_states_score_each_order_as_the_network_would_alone(name, seed):
    (decoder, weights), (layout, _, vectors) = random_decoder(name), random_sentence(seed)
    dy.renew_cg()
    search = decoder.search(dy.inputTensor(vectors, batched=True), layout, 1000)
    for tour, ranking in zip(layout.tours, search.results):
        alone = cache(partial(network_gain, weights.arrays(), name, vectors, tour))
        expected = [best_derivation(order, SIDES[name], alone) for _, order in ranking]
        assert [score for score, _ in ranking] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("width", [1, 4])
def test_the_replayed_loss_is_the_hinge_that_the_search_found(name, width):
    decoder, _weights = random_decoder(name)
    for seed in range(5):
        layout, gold, vectors = random_sentence(seed)
        dy.renew_cg()
        encoded = dy.inputTensor(vectors, batched=True)
        search = decoder.search(encoded, layout, width, gold)
        scores = [score for *_, score in search.history]
        hinge = sum(scores[each] - scores[right] for right, wrong in search.violations for each in wrong)
        assert dy.esum(decoder.loss(encoded, layout, width, gold)).value() == pytest.approx(hinge, abs=1e-3)


@pytest.mark.parametrize(("words", "siblings", "width"), [(500, 11, 32), (2000, 11, 2), (2000, 500, 1), (170, 169, 32)])
def test_the_beam_narrows_only_for_huge_sentences(words, siblings, width):
    tree, _ = build_tree([Word("owl")] * words, [-1, *(row // siblings for row in range(words - 1))])
    assert beam_width(TourLayout(tree, whole=False), 32) == width


@pytest.mark.parametrize("decider", range(3))
def test_each_decoder_can_change_the_vote(decider):
    beams = [[(5.0, [0, 1]), (4.5, [1, 0])] for _ in range(3)]
    assert vote(beams)[0][1] == [0, 1]
    beams[decider] = [(-7.0, [1, 0]), (-9.0, [0, 1])]
    assert vote(beams) == [(2.0, [1, 0]), (1.0, [0, 1])]
