"""What spares a network changes no result. The trees are model-labelled."""

import random

import numpy as np
import pytest
from support import ordered, random_heads

import imsurreal
from imsurreal.languages import language_rules
from imsurreal.nn.engine import dy
from imsurreal.nn.layers import as_array, take
from imsurreal.nn.weights import Weights
from imsurreal.search.tsp import Tours
from imsurreal.stages.surface.usual_spaces import UsualSpaces, usual_space_tables
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word


def test_rows_that_are_loaded_on_demand_are_the_saved_ones():
    values = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float16)
    weights = Weights({"table": values})
    table = weights.large_embeddings("table", 50, 4)
    for rows in ([3, 3, 7], [7, 49, 0]):
        dy.renew_cg()
        assert as_array(table(rows)).tolist() == values[rows].ravel().tolist()
    assert (weights.arrays()["table"] == values).all()


@pytest.mark.parametrize("task", ["inf", "case", "space"])
def test_a_few_tokens_have_the_columns_that_they_have_in_the_whole_sentence(task, model, dev_file):
    realizer, rng = imsurreal.load(model), random.Random(1)
    stage = dict(realizer.stages)[task]
    encoder = stage._encoder if task == "inf" else stage.encoder
    for draft in realizer.realize_all(imsurreal.read(dev_file)):
        places = sorted(rng.sample(range(len(draft.tokens)), rng.randint(1, 2)))
        dy.renew_cg()
        whole = as_array(take(encoder(draft, None), places))
        assert as_array(encoder.at(draft, places)) == pytest.approx(whole, abs=1e-5)


def test_an_order_is_forced_only_if_no_scores_could_change_it():
    rng, forced = random.Random(2), 0
    for _ in range(400):
        size = rng.randint(2, 5)
        words = [Word(f"w{number}", lin=rng.choice([-2, -1, 0, 1, 2, 3])) for number in range(size)]
        layout = TourLayout(build_tree(words, random_heads(rng, size))[0], whole=False)
        if (orders := layout.forced_orders()) is not None:
            tours, forced = Tours(layout.sizes, layout.anchors, layout.marks), forced + 1
            scores = np.random.default_rng(forced).normal(size=(2, tours.cells)).astype(np.float32)
            assert tours.solve(scores, 12) == orders
    assert 50 < forced < 350


def test_a_gap_is_certain_by_its_characters_unless_a_token_is_an_exception():
    tree = ordered("a/X/0/root b/X/1/dep").tree
    pairs = [("old", "boat", True)] * 400 + [("ca", "nt", False)] + [("7", "km", True), ("7", "km", False)] * 40
    usual = UsualSpaces(usual_space_tables([Draft(tree, (0, 1), pair[:2], (), (pair[2], True)) for pair in pairs]))
    assert usual("new", "river") is True
    assert [usual("wo", "nt"), usual("ca", "va"), usual("9", "miles"), usual("a", "!")] == [None] * 4


def test_the_case_network_is_asked_only_where_the_treebank_adds_capitals():
    stage = dict(imsurreal.load("en").stages)["case"]

    def asked(text):
        draft = ordered(text)
        return [draft.tokens[place] for place in stage._doubtful(draft, draft.tokens)]

    assert asked("the/DET/2/det otter/NOUN/3/nsubj swim/VERB/0/root") == []
    assert asked("stop/VERB/0/root ./PUNCT/1/punct otter/NOUN/1/vocative") == ["otter"]


@pytest.mark.parametrize(
    ("lemma", "forms", "before", "certain"),
    [
        ("be", ["is", "'s", "s"], "otter", "is"),
        ("be", ["is", "'s", "s"], "It", None),
        ("be", ["is", "'s", "are"], "otter", None),
        ("can", ["can", "ca"], "we", "can"),
    ],
)
def test_a_short_form_is_in_doubt_only_where_it_could_lean(lemma, forms, before, certain):
    assert language_rules("en").certain_form(Word(lemma, "AUX"), forms, before) == certain
