"""French articles and nouns under the analyses that treebanks give them."""

import pytest
from support import ordered

import imsurreal
from imsurreal.languages import language_rules

SOME, BOATS = "Definite=Ind|Number=Plur|PronType=Art", "Gender=Masc|Number=Plur"
THE = "Definite=Def|Gender=Masc|Number=Sing|PronType=Art"


@pytest.fixture(scope="module")
def inflect():
    return dict(imsurreal.load("fr").stages)["inf"].apply


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"un/DET/3/det/{SOME} autre/ADJ/1/fixed/Number=Plur bateau/NOUN/0/root/{BOATS}", "d' autres bateaux"),
        (f"le/DET/2/det/{THE} bateau/NOUN/0/root/{BOATS}", "les bateaux"),
        (
            f"ne/ADV/3/advmod pas/ADV/1/fixed voir/VERB/0/root/VerbForm=Inf "
            f"un/DET/5/det/{SOME} bateau/NOUN/3/obj/{BOATS}",
            "ne pas voir de bateaux",
        ),
        ("de/ADP/3/mark «/PUNCT/3/punct aimer/VERB/0/root/VerbForm=Inf »/PUNCT/3/punct", "d' « aimer »"),
        (f"le/DET/2/det/{THE} Héritage/NOUN/0/root", "l' Héritage"),
        (f"un/DET/2/det/{SOME} nœud/NOUN/0/root/{BOATS}", "des nœuds"),
        (f"un/DET/2/det/{SOME} vœu/NOUN/0/root/{BOATS}", "des vœux"),
    ],
)
def test_the_form_is_grammatical(text, wanted, inflect):
    assert " ".join(inflect(ordered(text)).words) == wanted


def test_a_set_phrase_gets_its_order():
    draft = ordered("venir/VERB/0/root de/ADP/1/advmod en/ADP/2/fixed temps/NOUN/2/fixed temps/NOUN/2/fixed")
    lemmas = [draft.tree.words[number].lemma for number in language_rules("fr").reordered(draft)]
    assert lemmas == ["venir", "de", "temps", "en", "temps"]
