"""A stage's input holds nothing of its answer: two sentences that differ only there give the same one."""

from dataclasses import replace

import pytest
from support import conllu, sentences

from imsurreal.stages import STAGES
from imsurreal.stages.base import Part
from imsurreal.syntax.draft import Reference

ROWS = """1-2 Al
    1 A a ADP _ _ 3 case
    2 el el DET _ _ 3 det
    3 Mar mar NOUN _ Number=Sing 4 obl
    4 vamos ir VERB _ Number=Plur 0 root _ SpaceAfter=No
    5 . . PUNCT _ _ 4 punct"""
OTHER_ANSWERS = {
    Part.FORMS: lambda gold: replace(gold, forms=(*gold.forms[:3], "fuimos", ".")),
    Part.CONTRACTIONS: lambda gold: replace(gold, contractions=(), spaces=(True,) * 5),
    Part.CAPITALS: lambda gold: replace(
        gold, forms=tuple(map(str.lower, gold.forms)), contractions=(gold.contractions[0]._replace(form="al"),)
    ),
    Part.SPACES: lambda gold: replace(gold, spaces=(True,) * 4),
}


@pytest.mark.parametrize(
    ("task", "part"), [(task, part) for task in STAGES for part in OTHER_ANSWERS if part in STAGES[task].supplies]
)
def test_the_answer_does_not_reach_the_input(task, part):
    reference = sentences(conllu(ROWS))[0].reference
    other = Reference(OTHER_ANSWERS[part](reference.gold))
    assert other.gold != reference.gold
    assert STAGES[task].given(other) == STAGES[task].given(reference)


@pytest.mark.parametrize("task", [task for task in STAGES if STAGES[task].ranks_orders])
def test_an_orderer_is_given_the_tree_alone(task):
    given = STAGES[task].given(sentences(conllu(ROWS))[0].reference)
    assert (given.order, given.forms, given.spaces, given.tree.pins.ranks) == (None, None, None, {})
