"""What `fr-sketch` says and refuses. The sketches and their sentences are model-labelled."""

import json
import re

import pytest
from support import ROOT, SHARED, run

import imsurreal
from imsurreal import InputError, Node


def cases(path):
    return [(case["tree"], case["text"]) for case in map(json.loads, path.read_text(encoding="utf-8").splitlines())]


@pytest.fixture(scope="module")
def realizer():
    return imsurreal.load("fr-sketch")


def misses(realizer, path):
    return [(said, texts) for sketch, texts in cases(path) if (said := realizer.realize(sketch).text) not in texts]


def test_statements_commands_and_questions(realizer):
    assert misses(realizer, ROOT / "tests/sketches-fr.jsonl") == []


@pytest.mark.skipif(not (SHARED / "sentences").is_dir(), reason="the cases are not in ../shared/sentences")
def test_the_shared_sketches(realizer):
    assert misses(realizer, SHARED / "sentences/sketches-fr.jsonl") == []


@pytest.mark.parametrize(
    ("owner", "forms"),
    [
        ("je", "Mon Ma Mon Mes"),
        ("tu", "Ton Ta Ton Tes"),
        ("elle", "Son Sa Son Ses"),
        ("nous", "Notre Notre Notre Nos"),
        ("vous", "Votre Votre Votre Vos"),
        ("elles", "Leur Leur Leur Leurs"),
    ],
)
def test_a_possessive_keeps_its_owner(realizer, owner, forms):
    nouns = [{"lemma": "vélo"}, {"lemma": "tente"}, {"lemma": "échelle"}, {"lemma": "clé", "Number": "Plur"}]
    for given in (owner, forms.split()[0].lower()):
        assert [realizer.realize(noun | {"nmod:poss": given}).tokens[0] for noun in nouns] == forms.split()


@pytest.mark.parametrize(
    ("receiver", "statement", "command"),
    [
        ("je", "me la", "la-moi"),
        ("nous", "nous la", "la-nous"),
        ("elle", "la lui", "la-lui"),
        ("ils", "la leur", "la-leur"),
    ],
)
def test_clitics_have_one_order_before_a_verb_and_another_after(realizer, receiver, statement, command):
    def said(**keys):
        return realizer.realize(Node("prêter", obj="elle", iobj=receiver, **keys)).text

    assert said(nsubj="vous") == f"Vous {statement} prêtez."
    assert said(nsubj="vous", ClauseType="Int") == f"{statement.capitalize()} prêtez-vous ?"
    assert said(Mood="Imp") == f"Prêtez-{command}."
    assert said(Mood="Imp", Polarity="Neg") == f"Ne {statement} prêtez pas."


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (Node("dîner", Aspect="Prog", nsubj="nous"), "Aspect=Prog cannot be said"),
        (Node("partir", Mood="Imp", nsubj="il"), "it has the subject"),
        (Node("partir", Mood="Imp", Person="3"), "Person=3 cannot be said"),
        (Node("partir", Mood="Cnd", Tense="Past", nsubj="je"), "give Aspect=Perf"),
        (Node("partir", nsubj=Node("elle", Gender="Masc")), "always Gender=Fem"),
        (Node("partir", nsubj=Node("je", Emph="Yes")), "add it as dislocated"),
        (Node("laver", Reflex="Yes", Voice="Pass", nsubj_pass="il"), "only an active verb"),
        (Node("partir", aux="aimer", nsubj="il"), "head of an xcomp"),
        (Node("table", det="ces", Number="Sing"), "its determiner is Number=Plur"),
        (Node("table", Definite="Ind", amod=Node("grand", Degree="Sup")), "its noun has Definite=Ind"),
    ],
)
def test_what_cannot_be_said_is_an_error(realizer, sketch, message):
    with pytest.raises(InputError, match=re.escape(message)):
        realizer.realize(sketch)


def test_the_command_takes_the_model():
    line = '{"lemma": "lever", "Reflex": "Yes", "Aspect": "Perf", "nsubj": "elles"}'
    assert run("realize", "--from", "json", "-m", "fr-sketch", stdin=line).stdout == "Elles se sont levées.\n"
