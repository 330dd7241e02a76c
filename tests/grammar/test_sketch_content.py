"""A sketch's names, numbers and forms come out as they went in, and its features are said."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support import ordered

import imsurreal
from imsurreal import InputError, Node
from imsurreal.grammar.expansion import Grammar, learn_habits
from imsurreal.grammar.stripping import to_sketch
from imsurreal.languages.base import Language
from imsurreal.stages.expand.stage import Expansion
from imsurreal.syntax.draft import Reference
from imsurreal.syntax.sketch import Sketch


@pytest.fixture(scope="module")
def realizer():
    return imsurreal.load("en-sketch")


@pytest.mark.parametrize(
    ("sketch", "text"),
    [
        (Node("remain", nsubj=Node("Kindle", nummod=4)), "4 Kindles remain."),
        (Node("remain", nsubj=Node("Kindle", nummod=1)), "1 Kindle remains."),
        (Node("remain", nsubj=Node(form="SSDs", nummod=2)), "2 SSDs remain."),
        (Node("remain", nsubj=Node("seat", nummod=2001)), "2001 seats remain."),
        (Node("write", nsubj="we", obl=Node(form="can", case="to")), "We write to can."),
        (Node("see", nsubj="we", obj=Node(form="must", conj=Node(form="run"))), "We see must and run."),
        (Node("like", nsubj="we", xcomp=Node(form="swimming", obj="it")), "We like swimming it."),
        (Node("close", nsubj=Node("shop", nmod_poss=Node(form="Wendy’s"))), "Wendy’s shop closes."),
        (Node("close", nsubj=Node("shop", nmod_poss=Node(form="Wendy"))), "Wendy's shop closes."),
    ],
)
def test_names_and_forms(realizer, sketch, text):
    assert realizer.realize(sketch).text == text


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (Node("sing", nsubj=["Ida", "Lev"]), "conj"),
        (Node("sell", nsubj="we", obj=["jam", "bread"]), "conj"),
        (Node("sell", nsubj="we", nsubj_pass="jam"), "conj"),
        (Node("RSVP", Tense="Past", nsubj="we"), "Tense=Past cannot be said"),
    ],
)
def test_what_would_say_something_else_is_an_error(realizer, sketch, message):
    with pytest.raises(InputError, match=message):
        realizer.realize(sketch)


@pytest.mark.parametrize("value", [float("nan"), -float("inf"), np.float32("inf"), Decimal("NaN"), Decimal("inf"), 2j])
def test_what_is_no_number_is_an_error(value):
    with pytest.raises(InputError, match="'nummod' takes a finite, real number"):
        Sketch.of(Node("gram", nummod=value))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1e16, "10000000000000000"),
        (2.5e-7, "0.00000025"),
        (Decimal("2.50"), "2.50"),
        (Decimal("1E+3"), "1000"),
        (np.float32(0.1), "0.1"),
        (np.int64(-7), "-7"),
        (Fraction(1, 3), "1/3"),
    ],
)
def test_a_python_number_is_spelt_in_full(value, text):
    assert Sketch.of(Node("gram", nummod=value)).words[1].lemma == text


def test_the_words_whose_features_are_set_are_pinned_as_asked(realizer):
    tree = realizer.realize(
        Node("sell", nsubj=Node("shop", Number="Plur"), obj=Node("pen", nummod=2), obl="today")
    ).tree
    assert {tree.words[number].lemma for number in tree.pins.asked} == {"sell", "shop", "pen"}


def test_expansion_is_given_a_sketch_and_not_the_sentence():
    gold = ordered("the/DET/2/det/Definite=Def owl/NOUN/3/nsubj hoot/VERB/0/root ./PUNCT/3/punct")
    given = Expansion.given(Reference(gold))
    assert [word.lemma for word in given.tree.words] == ["hoot", "owl"]
    assert given.order is given.forms is None


def test_an_owner_that_the_treebank_does_not_mark_is_never_swapped():
    bare = ordered("son/DET/2/det/Poss=Yes chat/NOUN/0/root")
    golds = [replace(bare, forms=(form, "chat")) for form in ("son", "votre")]
    grammar = Grammar({"habits": learn_habits(golds, Language()), "listed": {}}, Language())
    assert [to_sketch(gold, grammar.habits, Language())["det"] for gold in golds] == ["son", "votre"]
    assert grammar.expand(Sketch.of(Node("chat", det="son"))).words[1].lemma == "son"
    with pytest.raises(InputError, match="does not tell it from 'son'"):
        grammar.expand(Sketch.of(Node("chat", det="votre")))
