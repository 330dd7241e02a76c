"""The place of clitics in a plain tree, whatever order the network proposes."""

import pytest
from support import ordered

from imsurreal.languages import language_rules

COMMAND, STATEMENT = "Mood=Imp|VerbForm=Fin", "Mood=Ind|VerbForm=Fin"


@pytest.mark.parametrize(
    ("words", "lemmas"),
    [
        (f"moi/PRON/2/obj/Person=1 appeler/VERB/0/root/{COMMAND}", "appeler moi"),
        (f"moi/PRON/3/iobj/Person=1 le/PRON/3/obj rendre/VERB/0/root/{COMMAND}", "rendre le moi"),
        (f"rendre/VERB/0/root/{COMMAND} le/PRON/1/obj ne/ADV/1/advmod pas/ADV/1/advmod", "ne le rendre pas"),
        (f"il/PRON/4/nsubj lui/PRON/4/iobj le/PRON/4/obj rendre/VERB/0/root/{STATEMENT}", "il le lui rendre"),
        (f"il/PRON/4/nsubj avoir/AUX/4/aux/{STATEMENT} en/PRON/4/obj voir/VERB/0/root", "il en avoir voir"),
        (f"penser/VERB/0/root/{STATEMENT} à/ADP/3/case lui/PRON/1/obl", "penser à lui"),
        (f"t/PART/2/expl il/PRON/4/nsubj avoir/AUX/4/aux/{STATEMENT} voir/VERB/0/root", "avoir t il voir"),
    ],
)
def test_clitics_stand_beside_their_verb(words, lemmas):
    draft = ordered(words)
    assert " ".join(draft.tree.words[number].lemma for number in language_rules("fr").reordered(draft)) == lemmas
