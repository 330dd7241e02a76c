"""The faults of an order, and the search for the best order that has none."""

import random
from itertools import permutations

import pytest
from support import ordered, random_heads

from imsurreal.grammar.punctuation.faults import KINDS, find_faults, rare_faults
from imsurreal.stages.complete.added_marks import without_echoes, without_stray_marks
from imsurreal.stages.order.lists import with_commas_spread
from imsurreal.stages.order.phrases import phrase_table, with_known_phrases
from imsurreal.stages.order.repair import repaired
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import ADDED, Word


def flat(text):
    """Tokens that all hang on the first word."""
    tokens = text.split()
    root = next(place for place, token in enumerate(tokens, 1) if token.isalpha())
    rows = [f"{token}/X/{root}/dep" if token.isalpha() else f"{token}/PUNCT/{root}/punct" for token in tokens]
    rows[root - 1] = f"{tokens[root - 1]}/VERB/0/root"
    return ordered(" ".join(rows))


def kinds(draft):
    return {fault.kind for fault in find_faults(draft)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a , b ( c ) , " d " .', set()),
        ('" a ? " , b .', set()),
        ("a ( b . ) , c .", set()),
        ("1 ) a", set()),
        (", a b .", {"opening"}),
        ("a . b ,", {"ending"}),
        ("a . b", {"ending"}),
        ("a , , b", {"clash"}),
        ("a , .", {"clash"}),
        ("a ( ) b", {"clash"}),
        ('" a . " , b !', {"clash"}),
        ("a ) b ( c", {"nesting"}),
        ('a ( " b ) c "', {"nesting"}),
    ],
)
def test_marks_out_of_place(text, expected):
    assert kinds(flat(text)) == expected


def test_a_name_keeps_its_order_and_stays_whole():
    assert not kinds(ordered("old/ADJ/2/amod Ada/PROPN/0/root King/PROPN/2/flat"))
    assert kinds(ordered("King/PROPN/2/flat Ada/PROPN/0/root")) == {"name"}
    assert kinds(ordered("Ada/PROPN/0/root old/ADJ/1/amod King/PROPN/1/flat")) == {"name"}
    assert kinds(ordered("Ada/PROPN/0/root Ely/PROPN/1/flat of/ADP/1/flat")) == {"name"}


def test_quotes_enclose_what_was_said():
    assert kinds(ordered('"/PUNCT/2/punct say/VERB/0/root "/PUNCT/2/punct go/VERB/2/ccomp')) == {"nesting"}
    assert not kinds(ordered('say/VERB/0/root "/PUNCT/1/punct go/VERB/1/ccomp "/PUNCT/1/punct'))


def test_a_treebanks_own_habit_is_no_fault():
    head_last = ordered("King/PROPN/2/flat Ada/PROPN/0/root")
    assert set(KINDS) - set(rare_faults([head_last] * 5)) == {"name"}


@pytest.mark.parametrize("seed", range(30))
def test_repair_finds_the_best_clean_order_of_a_domain(seed):
    rng = random.Random(seed)
    layout = TourLayout(flat(rng.choice(["a , b .", "a ( ) b", "a , ; b"])).tree, whole=False)
    ranking = sorted(((rng.uniform(0, 3), list(order)) for order in permutations(range(4))), reverse=True)
    faults = [len(find_faults(layout.draft([order]))) for _, order in ranking]
    result = layout.draft(repaired(layout, [ranking[0][1]], lambda tour: ranking, KINDS))
    assert len(find_faults(result)) == min(faults)
    if not faults[0]:
        assert result == layout.draft([ranking[0][1]])


def test_a_clean_order_asks_for_no_ranking():
    draft = flat("a , b .")
    layout = TourLayout(draft.tree, whole=False)
    orders = layout.orders_in(draft.sequence)
    assert repaired(layout, orders, lambda tour: pytest.fail("a ranking was asked for"), KINDS) == orders


def test_added_marks_that_are_at_fault_go():
    tree = ordered("rain/VERB/0/ROOT").tree
    marks = [Word(mark, "PUNCT", relation=ADDED) for mark in ',".']
    draft = Draft(tree.with_added(marks, [0, 0, 0]), (2, 0, 1, 3))
    assert without_stray_marks(draft).lemmas == ["rain", "."]


def test_a_known_phrase_gets_its_attested_order():
    phrase = "by/ADP/0/root and/CCONJ/1/fixed large/ADJ/1/fixed"
    phrases = phrase_table([ordered(phrase)])
    for words, expected in (("large and", "by and large"), ("small and", "by small and")):
        draft = ordered("by/ADP/0/root " + " ".join(f"{word}/X/1/fixed" for word in words.split()))
        layout = TourLayout(draft.tree, whole=False)
        assert layout.draft(with_known_phrases(layout, layout.orders_in(draft.sequence), phrases)).text == expected


@pytest.mark.parametrize(
    ("heaped", "spread"),
    [
        ("a , , , b c d", "a , b , c , d"),
        ("a b , , c", "a , b , c"),
        ("a , , b", "a , b ,"),
        ("a , , , b", "a , , , b"),
    ],
)
def test_heaped_commas_are_spread_between_the_items_of_a_list(heaped, spread):
    rows = [f"{each}/PUNCT/1/punct" if each == "," else f"{each}/NOUN/1/conj" for each in heaped.split()[1:]]
    draft = ordered(" ".join(["a/NOUN/0/root", *rows]))
    layout = TourLayout(draft.tree, whole=False)
    assert layout.draft(with_commas_spread(layout, layout.orders_in(draft.sequence))).lemmas == spread.split()


def test_spreading_commas_keeps_every_word_of_any_tree():
    rng = random.Random(3)
    for _ in range(500):
        size = rng.randint(2, 8)
        words = [Word(rng.choice(",,;a"), relation=rng.choice(["conj", "punct"])) for _ in range(size)]
        layout = TourLayout(build_tree(words, random_heads(rng, size))[0], whole=False)
        orders = [rng.sample(range(each), each) for each in layout.sizes]
        assert sorted(layout.draft(with_commas_spread(layout, orders)).sequence) == list(range(size))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("the/DET/3/<LOST> the/DET/3/<LOST> owl/NOUN/0/ROOT", "the owl"),
        ("owl/NOUN/0/ROOT and/CCONJ/4/<LOST> and/CCONJ/4/A2INV elk/NOUN/1/LIST", "owl and elk"),
        ("say/VERB/0/ROOT that/SCONJ/4/<LOST> that/PRON/4/A1 work/VERB/1/A2", "say that that work"),
        ("have/AUX/3/<LOST> have/AUX/3/<LOST> go/VERB/0/ROOT", "have have go"),
    ],
)
def test_an_added_word_that_repeats_its_neighbour_goes(words, expected):
    assert " ".join(without_echoes(ordered(words)).lemmas) == expected
