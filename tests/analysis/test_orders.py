"""Freedom, the baseline orders and dependency length, against enumeration and sums worked out on paper."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest
from support import conllu, random_heads, sentences

from imsurreal.analysis.baselines import BASELINES, baseline
from imsurreal.analysis.freedom import measure_freedom
from imsurreal.analysis.length import dependency_length, flip_changes, measure_length, swap_changes
from imsurreal.analysis.treebank import counted_words, short_names, sides
from imsurreal.errors import SettingError
from imsurreal.syntax.domains import combine
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word


def attested(heads, relations=None):
    relations = relations or ["dep"] * len(heads)
    tree, numbers = build_tree([Word(f"w{row}", relation=name) for row, name in enumerate(relations)], heads)
    return Draft(tree, tuple(numbers))


def random_sentences(count, longest):
    rng = Random(7)
    return [attested(random_heads(rng, rng.randint(1, longest))) for _ in range(count)]


def is_projective(tree, order):
    """No two arcs cross, counting one from outside the sentence to the root."""
    place = {-1: -1} | {word: index for index, word in enumerate(order)}
    arcs = [sorted((place[word], place[head])) for word, head in enumerate(tree.heads)]
    return not any(a < c < b < d for (a, b), (c, d) in permutations(arcs, 2))


def left_of_head(tree, order):
    return {word for word in range(1, len(tree)) if order.index(word) < order.index(tree.heads[word])}


def left_counts(tree, order):
    return Counter(tree.heads[word] for word in left_of_head(tree, order))


KEPT = {"FREE": lambda tree, order: None, "VAL": left_counts, "SIDE": left_of_head}


def test_opt_equals_enumeration():
    for gold in random_sentences(70, 7):
        tree = gold.tree
        by_length = sorted(permutations(range(len(tree))), key=lambda order: dependency_length(tree, order))
        best = next(order for order in by_length if is_projective(tree, order))
        assert dependency_length(tree, baseline("OPT", 1)(gold)) == dependency_length(tree, best)


@pytest.mark.parametrize("name", BASELINES)
def test_each_baseline_keeps_what_it_claims(name):
    order_of = baseline(name, 3)
    for gold in random_sentences(150, 15):
        order = order_of(gold)
        assert sorted(order) == list(range(len(gold.tree)))
        assert name in ("OBS", "RAND") or is_projective(gold.tree, order)
        assert name != "OBS" or order == gold.order
        assert name not in KEPT or KEPT[name](gold.tree, order) == KEPT[name](gold.tree, gold.order)


@pytest.mark.parametrize("name", ["RAND", *KEPT])
def test_random_baselines_draw_evenly_from_all_that_they_allow(name):
    gold = attested([2, 2, -1, 4, 2])
    allowed = {
        order
        for order in permutations(range(5))
        if name == "RAND"
        or (is_projective(gold.tree, order) and KEPT[name](gold.tree, order) == KEPT[name](gold.tree, gold.order))
    }
    order_of = baseline(name, 1)
    drawn = Counter(order_of(gold) for _ in range(80 * len(allowed)))
    assert set(drawn) == allowed
    assert 45 < min(drawn.values()) <= max(drawn.values()) < 120


def test_flip_and_swap_changes_equal_reordering_and_measuring_again():
    for gold in random_sentences(120, 12):
        tree, by_head = gold.tree, sides(gold)

        def length(changed, tree=tree, by_head=by_head):
            orders = {head: [*left[::-1], head, *right] for head, (left, right) in (by_head | changed).items()}
            return dependency_length(tree, combine(tree, orders))

        flips, swaps = [], []
        for head, both in by_head.items():
            for side in (0, 1):
                for rank in range(len(both[side])):
                    moved = [list(dependents) for dependents in both]
                    moved[1 - side].insert(rank, moved[side].pop(rank))
                    flips.append(length({head: moved}) - length({}))
                for one, other in combinations(range(len(both[side])), 2):
                    moved = [list(dependents) for dependents in both]
                    moved[side][one], moved[side][other] = both[side][other], both[side][one]
                    swaps.append(length({head: moved}) - length({}))
        assert list(flip_changes(gold)) == flips
        assert list(swap_changes(gold)) == swaps


def test_lengths_with_and_without_punctuation():
    gold = attested([2, 2, -1, 2], ["nsubj", "punct", "root", "obj"])
    assert measure_length("", [gold])["mean_length"]["OBS"] == 4
    bare = measure_length("", [gold, attested([-1], ["root"])], punctuation=False)
    assert (bare["words"], bare["mean_length"]["OBS"]) == (4, 1)
    assert [(row["words"], row["mean_length"]["OBS"]) for row in bare["by_sentence_length"]] == [(1, 0), (3, 2)]


def test_punctuation_hands_its_dependents_to_its_head():
    bare = counted_words(attested([-1, 0, 1], ["root", "punct", "dep"]), punctuation=False)
    assert (bare.lemmas, bare.tree.heads) == (["w0", "w2"], (-1, 0))
    (alone,) = sentences(conllu("1 ! ! PUNCT _ _ 0 root"))
    assert counted_words(alone.reference.gold, punctuation=False).lemmas == ["!"]


def test_projectivity_test_counts_only_crossing_sentences():
    extraposed = attested([1, -1, 0, 2, 3])  # 1 + 2 + 1 + 1, and 4 + 1 + 1 + 1 when made projective
    test = measure_length("", [extraposed, attested([1, -1])])["tests"]["projectivity"]
    assert test == {"cases": 1, "shorter": 1, "equal": 0, "longer": 0}


def test_the_seed_decides_the_random_orders_and_samples_approach_the_expectation():
    treebank = random_sentences(30, 12)
    assert measure_length("", treebank, seed=5) == measure_length("", treebank, seed=5)
    assert measure_length("", treebank, seed=5)["mean_length"] != measure_length("", treebank, seed=6)["mean_length"]
    means = measure_length("", [attested([-1, 0, 1, 2, 3])], samples=1000)["mean_length"]
    assert means["RAND"] == pytest.approx((5 * 5 - 1) / 3, abs=0.2)


def test_a_model_is_one_more_order():
    gold = attested([1, -1, 1])
    models = {"ROOT FIRST": lambda tree: Draft(tree, tuple(range(len(tree))))}
    assert measure_length("", [gold], models=models)["mean_length"]["ROOT FIRST"] == 3
    with pytest.raises(SettingError, match="built-in"):
        measure_length("", [gold], models={"OBS": models["ROOT FIRST"]})


def test_freedom_is_entropy_weighted_by_frequency():
    treebank = [
        attested([2, 2, -1], ["nsubj", "obl", "root"]),
        attested([2, 2, -1], ["obl:tmod", "nsubj", "root"]),
        attested([1, -1, 1, 1], ["nsubj", "root", "obl", "obl"]),
    ]
    freedom = measure_freedom("", treebank)
    assert {name: row["head_direction"] for name, row in freedom["relations"].items()} == {"obl": 1, "nsubj": 0}
    assert freedom["head_direction"] == pytest.approx(4 / 7)
    assert (freedom["sibling_order"], freedom["relations"]["obl"]["sibling_pairs"]) == (1, 2)
    assert measure_freedom("", treebank, subtypes=True)["sibling_order"] == 0


def test_mirror_orders_on_the_two_sides_are_not_freedom():
    treebank = [attested([2, 2, -1], ["det", "amod", "root"]), attested([-1, 0, 0], ["root", "amod", "det"])]
    assert measure_freedom("", treebank)["sibling_order"] == 0
    assert measure_freedom("", [attested([-1])])["head_direction"] is None


def test_a_deep_tree_needs_no_recursion():
    chain = attested(list(range(-1, 1999)))
    assert measure_length("", [chain])["mean_length"]["OPT"] == 1999


def test_names_stay_distinct():
    assert short_names(["a/x.conllu.xz", "b/x.conllu", "a/y.txt"]) == ["a/x.conllu.xz", "b/x.conllu", "y"]
