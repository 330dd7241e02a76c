"""Moving whole phrases: the default recipe's swap stage."""

import random
from itertools import permutations
from types import SimpleNamespace

import pytest
from support import DATA, needs_data, ordered, random_heads

import imsurreal
from imsurreal.grammar.punctuation.faults import find_faults
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.order.move import Move
from imsurreal.syntax.domains import projective_order, spoken
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import obeys_marks, with_marks
from imsurreal.syntax.moves import Phrases
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word
from imsurreal.training.data import read_corpus

RELATIONS = ["punct", "conj", "obl"]


def projective(gold):
    return Draft(gold.tree, projective_order(gold.tree, gold.sequence))


def replayed(gold):
    phrases = Phrases(projective(gold))
    return phrases.moved(phrases.attested_moves(gold.sequence))


def random_sentence(rng, silence=0.0):
    size = rng.randint(1, 9)
    words = [Word(f"w{row}", relation=rng.choice(RELATIONS), silent=rng.random() < silence) for row in range(size)]
    tree, _ = build_tree(words, random_heads(rng, size))
    return Draft(tree, tuple(rng.sample(spoken(tree), len(spoken(tree)))))


@pytest.mark.parametrize(
    "words",
    [
        "a/DET/2/det parcel/NOUN/3/nsubj come/VERB/0/root for/ADP/5/case you/PRON/2/nmod ./PUNCT/3/punct",
        "what/PRON/5/obj do/AUX/4/aux you/PRON/4/nsubj want/VERB/0/root eat/VERB/4/xcomp",
        "tea/NOUN/3/obj she/PRON/4/nsubj drink/VERB/4/xcomp like/VERB/0/root with/ADP/6/case milk/NOUN/1/nmod",
    ],
)
def test_the_attested_moves_rebuild_a_crossing_sentence(words):
    gold = ordered(words)
    assert projective(gold) != gold
    assert replayed(gold) == gold


def test_one_move_is_found_again_and_a_projective_order_has_none():
    rng, tried = random.Random(0), 0
    for _ in range(300):
        phrases = Phrases(start := projective(random_sentence(rng)))
        assert phrases.attested_moves(start.sequence) == {}
        for word in filter(phrases.landings, start.sequence):
            for landing in phrases.landings(word) if phrases.is_outermost(word) else ():
                gold, tried = phrases.moved({word: landing}), tried + 1
                assert projective(gold) == start != gold
                assert phrases.moved({word: phrases.attested_moves(gold.sequence)[word]}) == gold
    assert tried > 500


@needs_data
def test_moves_rebuild_nearly_all_of_a_real_treebank():
    golds = [each.gold for each in read_corpus(DATA / "UD" / "ko_kaist-ud-dev.conllu.xz", None, None, None).references]
    crossing = [gold for gold in golds if projective(gold).order != gold.order]
    assert sum(replayed(gold).order == gold.order for gold in crossing) > 0.9 * len(crossing)


def test_the_marks_allow_one_order_of_a_marked_domain():
    tree, numbers = build_tree([Word("a", lin=-1), Word("b"), Word("c", lin=1), Word("d", lin=2)], [1, -1, 1, 1])
    assert [order for order in permutations(numbers) if obeys_marks(Draft(tree, order))] == [tuple(numbers)]


@pytest.mark.parametrize("silence", [0.0, 0.2])
def test_an_untrained_stage_keeps_every_word_and_mark(silence):
    rng, settings = random.Random(1), Settings(width=8, whole_phrases=True)
    golds = [gold for _ in range(150) if (gold := random_sentence(rng, silence)).order]
    references = [Reference(gold if silence else with_marks(gold)) for gold in golds]
    stage = Move(Weights(2), settings, Move.build_tables([references], settings))
    stage.weights.parameters["landing.bias"].set_value([5.0])  # every phrase would rather move
    starts, results = list(map(Move.given, references)), stage.outcomes(references)
    assert all(sorted(result.order) == sorted(start.order) for start, result in zip(starts, results))
    assert all(map(obeys_marks, results))
    assert starts != results


def test_the_judge_leaves_a_fault_that_swap_will_undo():
    words = "yes/INTJ/4/discourse ,/PUNCT/4/punct ,/PUNCT/4/punct go/VERB/0/root we/PRON/4/nsubj now/ADV/4/advmod"
    [(_, orderer), *_], draft = imsurreal.load("ko").stages, Draft(ordered(words).tree)  # it has marks in its tours
    orderer._swap = None
    best = ordered(words).sequence
    solved = orderer.solved
    orderer.solved = lambda layout: (layout.orders_in(best), solved(layout)[1])
    repair = orderer.apply(draft)
    assert find_faults(Draft(draft.tree, best)) and not find_faults(repair)

    orderer._swap = SimpleNamespace(apply=lambda given: given)
    assert orderer.apply(draft) == repair
    orderer._swap = SimpleNamespace(apply=lambda given: repair)
    assert orderer.apply(draft).order == best


def test_a_model_with_swap_tells_its_orderer(model):
    (_, orderer), (_, swap), *_ = imsurreal.load(model).stages
    assert isinstance(swap, Move)
    assert orderer._swap is swap
