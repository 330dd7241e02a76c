"""The orderer's probabilities against enumeration, and the commands that give them."""

import csv
import math
from collections import Counter
from itertools import pairwise, permutations, product

import conllu as conllu_package
import numpy as np
import pytest
from support import ROOT, conllu, run, sentences

import imsurreal
from imsurreal import Draft, Word, build_tree
from imsurreal.search.lattice import OrderLattice
from imsurreal.syntax.tours import TourLayout

EXAMPLES = ROOT / "examples"
OWLS = conllu("""
    # text = Old grey owls often hoot here
    1 Old old ADJ JJ Degree=Pos 3 amod
    2 grey grey ADJ JJ Degree=Pos 3 amod
    3 owls owl NOUN NNS Number=Plur 5 nsubj
    4 often often ADV RB _ 5 advmod
    5 hoot hoot VERB VBP Mood=Ind|Tense=Pres|VerbForm=Fin 0 root
    6 here here ADV RB _ 5 advmod
""")
TWINS = conllu("""
    # text = very big very big old owls
    1 very very ADV RB _ 2 advmod
    2 big big ADJ JJ Degree=Pos 6 amod
    3 very very ADV RB _ 4 advmod
    4 big big ADJ JJ Degree=Pos 6 amod
    5 old old ADJ JJ Degree=Pos 6 amod
    6 owls owl NOUN NNS Number=Plur 0 root
""")
CROSSING = conllu("""
    # text = owls came that hoot
    1 owls owl NOUN NNS Number=Plur 2 nsubj
    2 came come VERB VBD Mood=Ind|Tense=Past|VerbForm=Fin 0 root
    3 that that PRON WDT PronType=Rel 4 nsubj
    4 hoot hoot VERB VBP Mood=Ind|Tense=Pres|VerbForm=Fin 1 acl:relcl
""")


@pytest.fixture(scope="module")
def english():
    return imsurreal.load("en")


def every_order(tree):
    layout = TourLayout(tree, whole=False)
    return [layout.draft(orders) for orders in product(*(permutations(range(size)) for size in layout.sizes))]


def random_tour(size, seed):
    bigram, precedence = np.random.default_rng(seed).normal(size=(2, size + 1, size + 1))
    return bigram, precedence, np.zeros((size, size), bool)


def order_score(bigram, precedence, order):
    neighbours = sum(bigram[pair] for pair in pairwise([len(order), *order, len(order)]))
    return neighbours + sum(precedence[a, b] for place, a in enumerate(order) for b in order[place + 1 :])


@pytest.mark.parametrize("size", range(2, 7))
@pytest.mark.parametrize("constrained", [False, True])
def test_the_lattice_agrees_with_enumeration(size, constrained):
    bigram, precedence, must_precede = random_tour(size, size)
    must_precede[0, 1] = constrained
    orders = list(permutations(range(size)))
    legal = [not constrained or order.index(0) < order.index(1) for order in orders]
    weights = np.exp([order_score(bigram, precedence, order) for order in orders]) * legal
    expected = weights / weights.sum()
    lattice = OrderLattice(bigram, precedence, must_precede, [orders[0]])
    assert lattice.exact
    assert np.exp(list(map(lattice.log_probability, orders))) == pytest.approx(expected)
    assert lattice.entropy == pytest.approx(-sum(each * math.log(each) for each in expected if each))


def test_twelve_free_words_are_exact():
    zeros = np.zeros((13, 13))
    lattice = OrderLattice(zeros, zeros, np.zeros((12, 12), bool), [range(12)])
    assert lattice.exact
    assert lattice.entropy == pytest.approx(math.log(math.factorial(12)))


def test_a_pruned_lattice_is_a_distribution_that_holds_the_kept_order(monkeypatch):
    monkeypatch.setattr("imsurreal.search.lattice._MOST_CELLS", 0)
    bigram, precedence, must_precede = random_tour(6, 1)
    orders = list(permutations(range(6)))
    worst = min(orders, key=lambda order: order_score(bigram, precedence, order))
    lattice = OrderLattice(bigram, precedence, must_precede, [worst])
    probabilities = dict(zip(orders, np.exp(list(map(lattice.log_probability, orders)))))
    assert not lattice.exact
    assert sum(probabilities.values()) == pytest.approx(1)
    assert probabilities[worst] > 0 == min(probabilities.values())
    random = np.random.default_rng(1)
    assert all(probabilities[tuple(lattice.sample(random))] > 0 for _ in range(200))


@pytest.mark.parametrize("text", [OWLS, TWINS], ids=["plain", "twins"])
def test_the_probabilities_of_all_sentences_sum_to_one(text, english):
    tree = sentences(text)[0].tree
    found = {}
    for draft in every_order(tree):
        # Brackets would tell these apart, but words alone may not: "big very big very" has two readings.
        sentence = tuple(
            (draft.lemmas[place], draft.order.index(max(tree.heads[word], 0))) for place, word in enumerate(draft.order)
        )
        likelihood = english.likelihood(draft)
        assert found.setdefault(sentence, likelihood) == pytest.approx(likelihood, abs=1e-4)
    assert len(found) == {OWLS: 144, TWINS: 48}[text]
    logs = np.array([each.log_probability for each in found.values()])
    assert np.exp(logs).sum() == pytest.approx(1, abs=1e-5)
    assert likelihood.entropy == pytest.approx(-np.exp(logs) @ logs, abs=1e-4)


@pytest.mark.parametrize("temperature", [1, 4])
def test_samples_follow_the_probabilities(temperature, english):
    tree, count = sentences(OWLS)[0].tree, 4000
    weights = {
        each.order: math.exp(english.likelihood(each).log_probability / temperature) for each in every_order(tree)
    }
    expected = {order: weight / sum(weights.values()) for order, weight in weights.items()}
    drawn = english.sample(tree, count, temperature=temperature)
    counts = Counter(draft.order for _, draft in drawn)
    assert len(counts) > 1
    for order, probability in expected.items():
        assert abs(counts[order] - count * probability) <= 4 * math.sqrt(count * probability * (1 - probability)) + 2
    assert [math.exp(score) for score, _ in drawn] == pytest.approx([expected[each.order] for _, each in drawn], 1e-4)


def test_marks_bind_samples_and_scores(english):
    words = [
        Word("owl", "NOUN"),
        Word("barn", "NOUN", relation="compound", lin=-1),
        Word("old", "ADJ", relation="amod"),
    ]
    tree, (owl, barn, old) = build_tree(words, [-1, 0, 0])
    orders = {draft.order for _, draft in english.sample(tree, 100, temperature=1000)}
    assert orders == {(old, barn, owl), (barn, old, owl), (barn, owl, old)}
    assert english.likelihood(Draft(tree, (old, owl, barn))).log_probability == -math.inf


def test_a_large_domain_is_marked_as_approximate(english):
    words = [Word("owl", "NOUN"), *(Word(f"w{number}", "ADJ", relation="amod") for number in range(19))]
    tree, order = build_tree(words, [-1] + [0] * 19)
    found = english.likelihood(Draft(tree, tuple(order)))
    assert not found.exact
    assert -math.inf < found.log_probability < 0 < found.entropy
    assert sorted(english.sample(tree, 1)[0][1].order) == list(range(20))


def test_a_seed_repeats_a_sample_in_any_number_of_jobs(english):
    command = ["realize", EXAMPLES / "shallow.conllu", "--sample", 6, "--temperature", 8, "--seed"]
    lines = run(*command, 5, "--jobs", 2).stdout.splitlines()
    assert lines == [
        f"{number}\t{rank}\t{score:.4f}\t{draft.text}"
        for number, tree in enumerate(imsurreal.read(EXAMPLES / "shallow.conllu"), 1)
        for rank, (score, draft) in enumerate(english.sample(tree, 6, temperature=8, seed=5), 1)
    ]
    assert lines != run(*command, 6).stdout.splitlines()


def test_deep_samples_are_completed():
    tree = next(imsurreal.read(EXAMPLES / "deep.conllu"))
    drafts = [draft for _, draft in imsurreal.load("en-deep").sample(tree, 20, temperature=10)]
    assert len({draft.without_added().order for draft in drafts}) > 1
    assert all(len(draft.order) > len(tree) for draft in drafts)


def test_score_gives_a_row_for_each_sentence(english):
    lone = conllu("# sent_id = lone\n# text = Owls\n1 Owls owl NOUN NNS Number=Plur 0 root")
    header, *rows = [line.split("\t") for line in run("score", "-", stdin=OWLS + CROSSING + lone).stdout.splitlines()]
    found = english.likelihood(conllu_package.parse(OWLS)[0])
    assert header == ["sent_id", "words", "log_probability", "entropy", "exact", "projective"]
    assert rows[0] == ["1", "6", f"{found.log_probability:.4f}", f"{found.entropy:.4f}", "yes", "yes"]
    assert rows[1][4:] == ["yes", "no"]
    assert rows[2] == ["lone", "1", "0.0000", "0.0000", "yes", "yes"]


def test_score_keeps_a_sentence_id_as_text():
    given = "".join(conllu(f"# sent_id = {name}\n1 Owls owl NOUN NNS Number=Plur 0 root") for name in ('"', "=1+1"))
    rows = csv.reader(run("score", "-", stdin=given).stdout.splitlines(), dialect="excel-tab")
    assert [row[0] for row in rows] == ["sent_id", '"', "'=1+1"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["score", "shallow.conllu"], 1, "line 2: the tree has no order to score"),
        (["score", "ud.conllu", "-m", "en-deep"], 1, "prepare --track deep"),
        (["score", "ud.conllu", "-m", "models/thesis.safetensors"], 2, "gives no probabilities"),
        (["realize", "ud.conllu", "-m", "models/sr19.safetensors", "--sample", 1], 2, "gives no probabilities"),
        (["realize", "ud.conllu", "--sample", 1, "--temperature", "nan"], 2, "temperature must be a number above 0"),
        (["realize", "ud.conllu", "--sample", 1, "--nbest", 1], 2, "does not go with --nbest"),
        (["realize", "ud.conllu", "--seed", 2], 2, "--seed needs --sample"),
    ],
)
def test_what_cannot_be_done_is_said(arguments, status, message, released):
    result = run(*arguments, status=status, cwd=released)
    assert message in result.stderr
    assert not result.stdout
