"""What keeps an orderer sound on other annotators' trees: the treebank's rules, and training on other habits."""

import random
import re

import pytest
from support import ordered

from imsurreal.nn.features import word_tables
from imsurreal.nn.weights import Weights
from imsurreal.nn.words import WordEncoder
from imsurreal.settings import Settings
from imsurreal.stages.order.habits import with_other_habits
from imsurreal.stages.order.lifting import misplaced_function_words
from imsurreal.stages.order.punctuation.stage import PunctuatingOrder
from imsurreal.stages.order.rules import rule_table
from imsurreal.stages.order.variants import variant_of
from imsurreal.syntax.domains import is_projective
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import obeys_marks, with_marks

PLAIN = "sit/VERB/0/root by/ADP/4/case the/DET/4/det Ada/PROPN/1/obl"
STRANDED = "Ada/PROPN/2/obl sit/VERB/0/root by/ADP/1/case"
LIST = "yet/ADV/3/advmod ,/PUNCT/1/punct eat/VERB/0/root rye/NOUN/5/compound bun/NOUN/3/obj ./PUNCT/3/punct"


def test_a_rule_needs_many_uses_and_no_exception():
    rules = {"case ADP by": ["det DET the", "head PROPN"], "det DET the": ["head PROPN"]}
    assert rule_table([ordered(PLAIN)] * 70 + [ordered(STRANDED)] * 5) == rules
    assert rule_table([ordered(PLAIN)] * 20) == {}
    assert rule_table([ordered(PLAIN)] * 70 + [ordered("Ada/PROPN/0/root by/ADP/1/case")])["case ADP by"] == [
        "det DET the"
    ]


@pytest.mark.parametrize("seed", range(6))
def test_no_weights_break_a_rule(seed):
    settings = Settings(order_rules=True, width=8)
    tables = PunctuatingOrder.build_tables([[Reference(ordered(PLAIN))] * 70], settings)
    stage = PunctuatingOrder(Weights(seed), settings, tables)
    assert "by the Ada" in stage.apply(Draft(ordered(PLAIN).tree)).text
    on_surname = ordered("sit/VERB/0/root Ada/PROPN/1/obl by/ADP/4/case King/PROPN/2/flat/lin=1").tree
    assert [word for word in stage.apply(Draft(on_surname)).lemmas if word != "sit"] == ["by", "Ada", "King"]


def test_a_name_keeps_a_function_word_of_its_own():
    name = "Bay/PROPN/1/{} of/ADP/4/case Ely/PROPN/2/flat"
    assert not misplaced_function_words(ordered(f"see/VERB/0/root {name.format('obj')}").tree)
    assert not misplaced_function_words(ordered(f"sit/VERB/0/root {name.format('obl')} by/ADP/2/case").tree)


def test_other_habits_change_the_tree_and_not_the_sentence():
    gold, rng = ordered(LIST), random.Random(0)
    others = [with_other_habits(gold, rng, loose_marks=True) for _ in range(200)]
    others = [each for each in others if "[" not in each.lemmas]
    assert all(each.lemmas == gold.lemmas for each in others)
    assert {each.tree.words[each.tree.heads[each.sequence[1]]].lemma for each in others} >= {"yet", "eat"}
    assert {each.tree.words[each.sequence[3]].relation for each in others} - {"dep"} == {"compound", "nmod"}
    assert {len(each.tree) - len(each.sequence) for each in others} == {0, 1}
    assert all(obeys_marks(with_other_habits(with_marks(gold), rng, loose_marks=True)) for _ in range(100))


def test_a_variant_loses_an_outer_quote_or_gains_a_citation():
    gold, rng = ordered('"/PUNCT/2/punct go/VERB/0/root "/PUNCT/2/punct ./PUNCT/2/punct'), random.Random(0)
    variants = [variant_of(gold, rng) for _ in range(600)]
    texts = {re.sub(r"\d+", "N", each.text) for each in variants}
    assert texts == {start + end for start in ('" go "', 'go "') for end in (" .", " . [ N ]", " [ N ] .")}
    assert all(is_projective(each.tree, each.sequence) for each in variants)
    assert all(obeys_marks(variant_of(with_marks(gold), rng)) for _ in range(100))


def test_tags_of_another_set_are_not_read():
    def tagged(*tags):
        draft = ordered(PLAIN)
        return draft.tree.with_words(word._replace(xpos=tag) for word, tag in zip(draft.tree.words, tags))

    settings = Settings(tolerant=True, width=8)
    tables = word_tables([[tagged(*"ABCD"), tagged(*"EFGH")]], settings)
    encoder = WordEncoder(Weights(1), settings, tables)
    bare = encoder.slot_ids(tagged(*"____"), None)
    assert encoder.slot_ids(tagged(*"AXYZ"), None) == bare != encoder.slot_ids(tagged(*"A___"), None)


def test_a_fixed_expression_may_be_shown_as_siblings():
    gold, rng = ordered("go/VERB/0/root so/ADV/4/mark that/SCONJ/2/fixed eat/VERB/1/advcl"), random.Random(0)
    others = [with_other_habits(gold, rng, loose_marks=False) for _ in range(100)]
    assert all(each.lemmas == gold.lemmas for each in others)
    assert {each.tree.words[each.tree.heads[each.sequence[2]]].lemma for each in others} == {"so", "eat"}


FRONTED = "what/PRON/4/obj/PronType=Int you/PRON/3/nsubj want/VERB/0/root see/VERB/3/xcomp"
IN_PLACE = "you/PRON/2/nsubj want/VERB/0/root see/VERB/2/xcomp it/PRON/3/obj"
LEFT_BEHIND = "owl/NOUN/0/root that/PRON/4/obl/PronType=Rel you/PRON/4/nsubj talk/VERB/1/acl about/ADP/2/case"


@pytest.mark.parametrize("text", [FRONTED, IN_PLACE, LEFT_BEHIND])
def test_lifting_makes_the_usual_crossing_orders_reachable(text):
    settings, gold = Settings(order_rules=True, width=8), ordered(text)
    treebank = [Reference(ordered(each)) for each in (FRONTED, IN_PLACE, LEFT_BEHIND)] * 6
    layout = PunctuatingOrder(Weights(1), settings, PunctuatingOrder.build_tables([treebank], settings)).layout(
        gold.tree
    )
    assert layout.draft(layout.orders_in(gold.sequence)).lemmas == gold.lemmas
    assert is_projective(gold.tree, gold.sequence) == (text == IN_PLACE)
