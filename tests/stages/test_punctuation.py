"""Marks are placed once the words are in order."""

import random
from dataclasses import replace
from functools import partial
from itertools import islice, product

import pytest
from support import ordered, random_heads

from imsurreal.nn.engine import dy
from imsurreal.nn.optimizer import Optimizer
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.search.gaps import ROLES, Gaps
from imsurreal.settings import Settings
from imsurreal.stages.order.punctuation.lone_commas import LoneCommas, avoids_lone_commas
from imsurreal.stages.order.punctuation.marks import allowed_gaps, clash, loose_marks, neighbour_table, without
from imsurreal.stages.order.punctuation.placement import LEFT_OUT, Placing
from imsurreal.stages.order.punctuation.stage import PunctuatingOrder
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import obeys_marks, with_marks
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

SETTINGS = Settings(punctuates=True, judged=True, other_trees=0.6, width=16, min_count=1, learning_rate=0.01)
ASIDE = "owl/NOUN/5/nsubj ,/PUNCT/3/punct Ida/PROPN/1/appos ,/PUNCT/3/punct hunt/VERB/0/root ./PUNCT/5/punct"
TEXTS = [
    ASIDE,
    "yet/ADV/4/advmod ,/PUNCT/1/punct owl/NOUN/4/nsubj hunt/VERB/0/root mouse/NOUN/4/obj ./PUNCT/4/punct",
    'owl/NOUN/2/nsubj say/VERB/0/root "/PUNCT/4/punct go/VERB/2/ccomp !/PUNCT/4/punct "/PUNCT/4/punct',
    "see/VERB/0/root night/NOUN/4/compound -/PUNCT/2/punct owl/NOUN/5/compound nest/NOUN/1/obj ./PUNCT/1/punct",
]


def placing(text, wishes, *, lone_commas=False):
    """Each mark, in the order of the text, has the log-probabilities that `wishes` gives it by gap."""
    gold = ordered(text)
    marks = [word for word in gold.sequence if word in loose_marks(gold.tree)]
    words = without(gold, marks)
    options = {mark: dict(sorted(own.items(), key=lambda entry: -entry[1])) for mark, own in zip(marks, wishes)}
    gaps, lone = Gaps(gold.tree.heads, words.sequence), LoneCommas(words) if lone_commas else None
    return Placing(words, gaps, options, lambda *_: 0.0, partial(clash, neighbours={}), lone)


def placed(text, wishes, **options):
    own = placing(text, wishes, **options)
    return " ".join(own.draft(own.best().gaps).lemmas)


def test_a_gap_is_described_by_the_phrases_that_meet_there():
    draft = ordered("owl/NOUN/4/nsubj of/ADP/3/case Ely/PROPN/1/nmod eat/VERB/0/root a/DET/6/det rat/NOUN/4/obj")
    lemmas = [*(word.lemma for word in draft.tree.words), "-"]
    around = [lemmas[column // ROLES] for column in Gaps(draft.tree.heads, draft.sequence).role_columns()]
    assert around[:ROLES] == ["-", "owl", "-", "-", "eat", "-", "owl"]
    assert around[3 * ROLES : 4 * ROLES] == ["Ely", "eat", "eat", "owl", "-", "Ely", "-"]


def test_two_commas_do_not_share_a_gap():
    assert placed(ASIDE, [{1: -0.1, 2: -3}, {1: -0.2, 2: -2}, {3: 0}]) == "owl , Ida , hunt ."


def test_no_lone_comma_parts_a_subject_from_its_verb():
    assert placed(ASIDE, [{0: -0.1, 1: -2}, {2: 0}, {3: 0}], lone_commas=True) == "owl , Ida , hunt ."
    topic = "owl/NOUN/3/nsubj ,/PUNCT/1/punct hunt/VERB/0/root"
    assert placed(topic, [{1: -0.1, LEFT_OUT: -4}], lone_commas=True) == "owl hunt"
    assert avoids_lone_commas([ordered(ASIDE)] * 30)
    assert not avoids_lone_commas([ordered(ASIDE), ordered(topic)] * 15)


def test_brackets_do_not_nest_in_others_of_their_kind():
    text = "[/PUNCT/2/punct 1/NUM/0/root ]/PUNCT/2/punct [/PUNCT/5/punct 2/NUM/2/conj ]/PUNCT/5/punct"
    assert placed(text, [{0: 0}, {2: -0.1, 1: -2}, {1: 0}, {2: 0}]) == "[ 1 ] [ 2 ]"


def test_brackets_stand_outside_quotes_on_the_same_words():
    text = 'Ida/PROPN/0/root "/PUNCT/4/punct (/PUNCT/4/punct Owl/PROPN/1/appos )/PUNCT/4/punct "/PUNCT/4/punct'
    assert placed(text, [{1: 0}, {1: 0}, {2: 0}, {2: 0}]) == 'Ida ( " Owl " )'


def test_quotes_on_a_clause_take_in_its_subject():
    text = 'say/VERB/0/root "/PUNCT/4/punct owl/NOUN/4/nsubj hunt/VERB/1/ccomp "/PUNCT/4/punct'
    assert placed(text, [{2: -0.5, 1: -1.5}, {3: 0}]) == 'say " owl hunt "'


def test_a_comma_with_no_good_place_is_left_out_and_silent():
    own = placing(ASIDE, [{1: -0.1, 2: -3}, {3: -0.1, LEFT_OUT: -4, 0: -9}, {3: 0}])
    draft = own.draft(own.best().gaps)
    assert draft.lemmas == ["owl", ",", "Ida", "hunt", "."]
    assert [word.lemma for word in draft.tree.words if word.silent] == [","]


def test_a_pair_opens_before_it_closes_and_encloses_a_phrase():
    text = "big/ADJ/2/amod owl/NOUN/3/nsubj eat/VERB/0/root (/PUNCT/6/punct a/DET/6/det rat/NOUN/3/obj )/PUNCT/6/punct"
    assert placed(text, [{5: -0.1, 3: -5}, {3: -0.1, 5: -5}]) == "big owl eat ( a rat )"
    text = "(/PUNCT/3/punct big/ADJ/3/amod owl/NOUN/5/nsubj )/PUNCT/3/punct eat/VERB/0/root a/DET/7/det rat/NOUN/5/obj"
    assert placed(text, [{0: 0}, {4: -0.1, 2: -1}]) == "( big owl ) eat a rat"


def test_a_pair_holds_the_word_that_it_hangs_on():
    text = "eat/VERB/0/root «/PUNCT/4/punct big/ADJ/4/amod rat/NOUN/1/obj »/PUNCT/4/punct"
    assert placed(text, [{1: 0}, {2: -0.1, 3: -1}]) == "eat « big rat »"


def test_pairs_nest():
    text = '(/PUNCT/3/punct "/PUNCT/3/punct go/VERB/0/root "/PUNCT/3/punct )/PUNCT/3/punct'
    either = {0: -0.7, 1: -0.7}
    assert placed(text, [{0: 0}, either, either, {1: 0}]) in ('( " go " )', '" ( go ) "')
    text += " a/X/3/dep b/X/3/dep"
    assert placed(text, [{0: 0}, {1: 0}, {3: -0.1, 2: -2}, {2: 0}]) == '( go " a " ) b'


@pytest.mark.parametrize("seed", range(25))
def test_the_search_finds_the_best_placement(seed):
    rng = random.Random(seed)
    wishes = [{gap: rng.uniform(-6, 0) for gap in range(4)} for _ in range(3)]
    own = placing(ASIDE, wishes)
    every = (dict(zip(own.options, gaps)) for gaps in product(range(4), repeat=3))
    assert own.best().score == pytest.approx(max(map(own.score, every)))


def test_a_rank_bounds_a_marks_gaps():
    gold = with_marks(ordered("a/X/0/root ,/PUNCT/1/punct b/X/1/conj c/X/1/conj ./PUNCT/1/punct"))
    marks = [gold.sequence[1], gold.sequence[4]]
    assert allowed_gaps(without(gold, marks), marks, gold.tree.ranks()) == [range(1, 2), range(3, 4)]


def test_the_treebank_says_which_marks_share_a_gap():
    texts = ["go/VERB/0/root ?/PUNCT/1/punct !/PUNCT/1/punct", "go/VERB/0/root ./PUNCT/1/punct"]
    neighbours = neighbour_table(list(map(ordered, texts)) * 30)
    assert [clash(*pair, neighbours) for pair in ("?!", "!?", "?.", "..", ",.", ".)")] == [0, 0, 1, 1, 1, 0]


@pytest.fixture(scope="module")
def stage():
    references = [Reference(ordered(text)) for text in TEXTS]
    weights = Weights(1)
    stage = PunctuatingOrder(weights, SETTINGS, PunctuatingOrder.build_tables([references * 30], SETTINGS))
    optimizer, training = Optimizer(weights), TrainingMode(0.0)
    for reference in references * 250:
        dy.renew_cg()
        if (loss := stage.loss(reference, training)) is not None:
            loss.backward()
            optimizer.update(0.005)
    return stage


@pytest.mark.parametrize("text", TEXTS)
def test_it_learns_the_places_of_marks(stage, text):
    gold = ordered(text)
    assert stage.apply(Draft(gold.tree)).lemmas == gold.lemmas


def test_where_a_comma_hangs_does_not_bind_it(stage):
    tree = ordered(ASIDE.replace(",/PUNCT/3", ",/PUNCT/5")).tree
    assert stage.apply(Draft(tree)).lemmas == ordered(ASIDE).lemmas


def test_a_comma_too_many_goes_unless_it_is_pinned(stage):
    tree = ordered(f"{TEXTS[1]} ,/PUNCT/5/punct").tree
    assert stage.apply(Draft(tree)).lemmas == ordered(TEXTS[1]).lemmas
    assert stage.apply(Draft(tree.with_pins(Pins(places=(0,))))).lemmas.count(",") == 2


def test_other_places_are_offered_with_their_scores(stage):
    decisions = stage.offer(Draft(ordered(ASIDE).tree), 4)
    assert len(decisions.scores) == 2 + 3
    assert decisions.best == stage.apply(Draft(ordered(ASIDE).tree))
    for decision, scores in enumerate(decisions.scores):
        options = [len(scores) - 1 if each == decision else 0 for each in range(5)]
        behind = scores[-1] + decisions.cost([0] * 5) - decisions.cost(options)
        draft = Draft(ordered(ASIDE).tree, decisions.draft(options).order)  # a comma that is left out still counts
        assert decisions.total + behind == pytest.approx(stage.order_score(draft), abs=1e-3)


def test_marks_that_all_have_lin_are_ordered_with_the_words():
    gold, settings = ordered(ASIDE), replace(SETTINGS, bound_marks=True, other_trees=1.0)
    stage = PunctuatingOrder(Weights(1), settings, PunctuatingOrder.build_tables([[Reference(gold)]], settings))
    marked, words = with_marks(gold), with_marks(gold).tree.words
    in_part = marked.with_words([word._replace(lin=0) if word.lemma == "." else word for word in words])
    assert [len(stage.layout(each.tree).loose) for each in (marked, in_part, gold)] == [0, 3, 3]
    assert stage.shown(marked, TrainingMode(0.0)) is marked
    assert obeys_marks(ordered_anew := stage.apply(Draft(marked.tree)))
    assert sorted(ordered_anew.lemmas) == sorted(gold.lemmas)


def test_as_a_partner_it_has_no_say_in_marks(stage):
    references, settings = [Reference(ordered(ASIDE))], replace(SETTINGS, punctuates=False)
    other = TspOrder(Weights(2), settings, TspOrder.build_tables([references], settings))
    layout = TourLayout(ordered("hunt/VERB/0/root ./PUNCT/1/punct").tree, whole=False)
    dy.renew_cg()
    tours, _ = other.problem(layout)
    assert (stage.own_scores(layout, tours)[0].reshape(3, 3) != 0).tolist() == [[1, 0, 1], [0, 0, 0], [1, 0, 1]]


@pytest.mark.parametrize("seed", range(40))
def test_ranks_bind_and_only_a_free_comma_is_lost(stage, seed):
    rng = random.Random(seed)
    heads = random_heads(rng, rng.randint(2, 14))
    lemmas = [rng.choice(["owl", "go", *',,.()"-']) for _ in heads]
    words = [
        Word(lemma, "X", relation="conj" if lemma.isalpha() else "punct", lin=rng.choice([0, 0, -2, -1, 1, 2, 3]))
        for lemma in lemmas
    ]
    tree = build_tree(words, heads)[0]
    for _, draft in islice(stage.offer(Draft(tree), 3).ranked(), 4):
        lost = [tree.words[word] for word in set(range(len(tree))) - set(draft.sequence)]
        assert len(set(draft.sequence)) == len(draft.sequence) and obeys_marks(draft)
        assert {(word.lemma, word.lin) for word in lost} <= {(",", 0)}
