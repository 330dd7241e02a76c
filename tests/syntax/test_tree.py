"""A tree depends on its content alone; domains take an order apart and put it together again."""

import random

import pytest
from support import conllu, random_heads, sentences

from imsurreal.errors import InputError
from imsurreal.syntax.domains import combine, domains, ordered_domains, projective_order, spoken
from imsurreal.syntax.draft import spaces_in
from imsurreal.syntax.tree import Tree, build_tree
from imsurreal.syntax.word import ADDED, Word


def random_tree(rng, silent=0.0):
    size = rng.randint(1, 12)
    words = [Word(rng.choice("ab"), silent=rng.random() < silent) for _ in range(size)]
    return build_tree(words, random_heads(rng, size))[0]


def is_projective(tree, order):
    below = [[order.index(word)] for word in range(len(tree))]
    for word in range(len(tree) - 1, 0, -1):
        below[tree.heads[word]] += below[word]
    return all(max(places) - min(places) + 1 == len(places) for places in below)


def test_shuffled_rows_and_gold_fields_give_an_equal_tree():
    rng = random.Random(1)
    for _ in range(300):
        size = rng.randint(1, 12)
        heads = [-1 if rng.random() < 0.1 else head for head in random_heads(rng, size)]
        lemmas = rng.choices("ab", k=size)  # so few that many siblings differ only far below
        trees = set()
        for gold in (False, False, True):
            ids = [*rng.sample(range(1, size + 1), size), 0]
            rows = []
            for row in rng.sample(range(size), size):
                form, extra, ending = (f"F{row}", f"|original_id={row + 1}|id1=4", f"f {row + 1}") if gold else "_  "
                rows.append(f"{ids[row]} {lemmas[row]} {form} X _ A=b{extra} {ids[heads[row]]} dep {ending}")
            trees.add(sentences(conllu("\n".join(rows)))[0].tree)
        assert len(trees) == 1


def test_numbers_levels_and_sizes():
    words = [Word(lemma) for lemma in "dcba"]
    tree, numbers = build_tree(words, [1, 3, 3, -1])
    assert [tree.words[number] for number in numbers] == words
    assert (tree.heads, tree.levels, tree.sizes()) == ((-1, 0, 0, 2), [0, 1, 3, 4], [4, 1, 2, 1])


@pytest.mark.parametrize(("relation", "track"), [("A1", "deep"), ("nsubj", "shallow"), ("_", None)])
def test_relations_tell_the_track(relation, track):
    assert build_tree([Word("a"), Word("b", relation=relation)], [-1, 0])[0].track == track


def test_a_projective_order_keeps_every_domain():
    rng = random.Random(2)
    for _ in range(300):
        tree = random_tree(rng)
        order = tuple(rng.sample(range(len(tree)), len(tree)))
        projective = projective_order(tree, order)
        assert is_projective(tree, projective)
        assert (projective == order) == is_projective(tree, order)
        assert ordered_domains(tree, projective) == ordered_domains(tree, order)


def test_silent_words_lose_none_of_their_dependents():
    rng = random.Random(3)
    for _ in range(300):
        tree = random_tree(rng, silent=0.3)
        order = combine(tree, {domain[0]: rng.sample(domain, len(domain)) for domain in domains(tree)})
        assert sorted(order) == spoken(tree)
        assert projective_order(tree, order) == order


def test_spaces_in_a_text():
    assert spaces_in("Le Havre, hm.", ["Le Havre", ",", "hm", "."]) == (False, True, False, True)
    assert spaces_in("Le Mans", ["Le", "Havre"]) is None


@pytest.mark.parametrize(
    ("count", "heads"), [(0, []), (2, [-1]), (2, [2, 0]), (2, [-2, -1]), (2, [1, 0]), (3, [-1, 2, 1]), (3, [-1, -1, 2])]
)
def test_heads_that_make_no_tree_are_refused(count, heads):
    with pytest.raises(InputError, match="counted from 0"):
        build_tree([Word(f"owl{number}") for number in range(count)], heads)


ATE = ("Mood=Ind", "Tense=Past", "VerbForm=Fin")


@pytest.mark.parametrize(
    "features",
    [ATE[::-1], list(ATE), set(ATE), "|".join(ATE[::-1]), dict(pair.split("=") for pair in ATE), ("Mood=Ind", *ATE)],
)
def test_features_in_any_shape_give_one_tree(features):
    dog = Word("dog", "NOUN", None, "Number=Sing", "nsubj")
    expected = (Word("eat", "VERB", "_", ATE), Word("dog", "NOUN", "_", ("Number=Sing",), "nsubj"))
    eat = Word("eat", "VERB", features=features)
    assert build_tree([dog, eat], [1, -1])[0].words == Tree([eat, dog], [-1, 0]).words == expected


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("owl", "imsurreal.Word"),
        (Word(""), "one character or more"),
        (Word(3), "must be a string"),
        (Word("owl", 3), "upos"),
        (Word("owl", features=3), "a dict"),
        (Word("owl", features=[("Number", "Plur")]), "Name=Value"),
        (Word("owl", features=(["Number=Plur"],)), "features of 'owl'"),
        (Word("owl", features=("lin=left",)), "lin of 'owl'"),
        (Word("owl", features={"Number": ["Plur"]}), "not a string"),
        (Word("owl", lin="+1"), "whole number"),
    ],
)
def test_a_bad_word_is_refused_with_advice(word, advice):
    for build in (Tree, build_tree):
        with pytest.raises(InputError, match=advice):
            build([word], [-1])


def test_empty_tags_and_decomposed_letters_are_put_in_shape():
    for word in (Word("café", ""), Word("café", relation=""), Word("cafe\u0301"), Word("café", features="_")):
        assert Tree([word], [-1]).words == (Word("café"),)


@pytest.mark.parametrize("heads", [[1, -1], [-1, -1], [-1, 1]])
def test_the_constructor_drops_no_word(heads):
    with pytest.raises(InputError, match="use build_tree"):
        Tree([Word("owl"), Word("hoot")], heads)


def test_a_changed_word_keeps_its_number_and_leaves_no_trace():
    rng = random.Random(4)
    for _ in range(300):
        tree = random_tree(rng)
        words = [Word(rng.choice("ab")) for _ in tree.words]
        changed = tree.with_words(words)
        assert (changed.words, changed.heads) == (tuple(words), tree.heads)
        assert changed.as_walked()[0] == build_tree(words, tree.heads)[0]


def test_added_words_change_no_number():
    rng = random.Random(5)
    for _ in range(300):
        tree = random_tree(rng)
        hosts = rng.choices(range(len(tree)), k=3)
        full = tree.with_added([Word(rng.choice("ab"), relation=ADDED) for _ in hosts], hosts)
        assert full.without_added() == tree
        assert build_tree(full.words, full.heads)[0].without_added() == tree
