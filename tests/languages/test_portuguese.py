"""Portuguese verbs and their clitics. The spellings are model-labelled."""

import pytest
from support import ordered

from imsurreal.languages import language_rules
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

RULES = language_rules("pt")
NAMES = {"Ind": "Mood", "Sub": "Mood", "Cnd": "Mood", "Sing": "Number", "Plur": "Number", "Fem": "Gender"}
NAMES |= {"Inf": "VerbForm", "Part": "VerbForm", "Ger": "VerbForm", "Pass": "Voice", **dict.fromkeys("123", "Person")}
VERBS = """
    dizer Ind Fut 3 Plur dirão; refazer Cnd 1 Plur refaríamos; trazer Ind Fut 1 Sing trarei;
    pôr Ind Fut 3 Sing porá; cozer Ind Fut 3 Sing cozerá; manter Sub Fut 3 Plur mantiverem;
    saber Sub Imp 1 Plur soubéssemos; rever Sub Fut 3 Sing revir; intervir Ind Past 3 Sing interveio;
    ir Sub Imp 1 Plur fôssemos; compor Ind Past 1 Sing compus; tocar Ind Past 1 Sing toquei;
    abraçar Sub Pres 3 Plur abracem; supor Part Fem Plur supostas; descrever Part Sing descrito;
    prender Part Pass Sing preso; prender Part Sing None; bater Sub Fut 3 Sing None; viver Ind Past 3 Sing None
"""
CLITICS = """
    vender Inf vender o vendê-lo; atrair Inf atrair as atraí-las; seguir Inf seguir a segui-la;
    compor Inf compor os compô-los; ter Ind Pres 2 Sing tens o tem-lo; pôr Ind Pres 3 Sing põe a põe-na;
    dizer Ind Pres 3 Sing diz o di-lo; ver Ind Pres 1 Plur vemos nos vemo-nos; ver Ger vendo lo vendo-o;
    levar Inf levá me levar-me; fazer Ind Fut 1 Sing farei o fá-lo-ei; vender Cnd 3 Plur venderiam se vender-se-iam;
    dar Ind Past 3 Sing deu lhe+o deu-lho; dar Ind Fut 3 Sing dará me+as dar-mas-á
"""


def verb(lemma, values):
    return Word(lemma, "VERB", features=tuple(sorted(f"{NAMES.get(each, 'Tense')}={each}" for each in values)))


@pytest.mark.parametrize("case", [case.split() for case in VERBS.split(";")], ids=lambda case: case[-1])
def test_a_form_that_follows_from_a_stem(case):
    lemma, *values, form = case
    assert str(RULES.ruled_form(verb(lemma, values))) == form


def spelt(words, forms, heads):
    tree, order = build_tree(words, heads)
    draft = Draft(tree, tuple(order))
    forms = RULES.respelled(draft, tree.words, forms)
    return Draft(tree, draft.order, tuple(forms), tuple(RULES.required_tokens(Draft(tree, draft.order, tuple(forms)))))


def pronoun(form):
    return Word({"me": "eu", "nos": "nós", "se": "se"}.get(form, "ele"), "PRON", "_", ("PronType=Prs",), "obj")


@pytest.mark.parametrize("case", [case.split() for case in CLITICS.split(";")], ids=lambda case: case[-1])
def test_a_verb_with_its_clitics(case):
    lemma, *values, form, clitics, token = case
    clitics = clitics.split("+")
    words = [verb(lemma, values), *map(pronoun, clitics)]
    assert spelt(words, [form, *clitics], [-1] + [0] * len(clitics)).tokens == [token]


def test_a_pronoun_before_its_verb_or_after_a_preposition():
    assert spelt([pronoun("lo"), verb("levar", ["Inf"])], ["lo", "levá"], [1, -1]).tokens == ["o", "levar"]
    para = Word("para", "ADP", relation="case")
    assert spelt([para, pronoun("me")], ["para", "eu"], [1, -1]).tokens == ["para", "mim"]
    assert spelt([para, pronoun("as")], ["para", "as"], [1, -1]).tokens == ["para", "elas"]


@pytest.mark.parametrize(
    ("lemma", "plural"), [("farol", "faróis"), ("anel", "anéis"), ("fiel", "fiéis"), ("túnel", None), ("gol", None)]
)
def test_a_plural_keeps_the_stress_of_a_last_syllable_in_l(lemma, plural):
    assert RULES.ruled_form(Word(lemma, "NOUN", features=("Number=Plur",))) == plural


@pytest.mark.parametrize(("relation", "wanted"), [("iobj", ["dar", "eu"]), ("nsubj", ["eu", "dar"])])
def test_no_clitic_opens_a_sentence(relation, wanted):
    draft = ordered(f"eu/PRON/2/{relation}/PronType=Prs dar/VERB/0/root/VerbForm=Fin")
    assert Draft(draft.tree, RULES.reordered(draft)).lemmas == wanted
