"""Subjects and agreement, which trees, sketches and edits share. The trees are model-labelled."""

import pytest
from support import ordered

from imsurreal.grammar.agreement import agreement_of
from imsurreal.languages import language_rules
from imsurreal.syntax.phrase import attested_phrases
from imsurreal.syntax.subjects import subject_of


def word_in(text, lemma):
    return next(phrase for phrase in attested_phrases(ordered(text)) if phrase.lemma == lemma)


@pytest.mark.parametrize(
    ("text", "lemma", "subject"),
    [
        ("owl/NOUN/3/nsubj will/AUX/3/aux hoot/VERB/0/root", "will", "owl"),
        ("owl/NOUN/2/nsubj sit/VERB/0/root hoot/VERB/2/conj", "hoot", "owl"),
        ("owl/NOUN/2/nsubj try/VERB/0/root hoot/VERB/2/xcomp", "hoot", "owl"),
        ("we/PRON/2/nsubj make/VERB/0/root owl/NOUN/2/obj hoot/VERB/2/xcomp", "hoot", "owl"),
        ("owl/NOUN/2/nsubj sit/VERB/0/root hoot/VERB/2/advcl/VerbForm=Ger", "hoot", "owl"),
        ("owl/NOUN/2/nsubj sit/VERB/0/root rain/VERB/2/advcl/VerbForm=Fin", "rain", None),
        ("owl/NOUN/0/root that/PRON/3/nsubj/PronType=Rel hoot/VERB/1/acl:relcl", "hoot", "owl"),
        ("owl/NOUN/0/root we/PRON/3/nsubj/PronType=Prs see/VERB/1/acl:relcl", "see", "we"),
        ("it/PRON/2/expl rain/VERB/0/root", "rain", "it"),
        ("there/PRON/2/expl be/VERB/0/root owl/NOUN/2/nsubj", "be", "owl"),
        ("il/PRON/2/expl:subj manquer/VERB/0/root page/NOUN/2/nsubj", "manquer", "il"),
        ("snag/NOUN/4/nsubj:outer be/AUX/4/cop owl/NOUN/4/nsubj hoot/VERB/0/root", "be", "snag"),
        ("snag/NOUN/4/nsubj:outer be/AUX/4/cop owl/NOUN/4/nsubj hoot/VERB/0/root", "hoot", "owl"),
        ("owl/NOUN/2/A1 try/VERB/0/ROOT catch/VERB/2/A2 vole/NOUN/3/A2", "catch", "owl"),
    ],
)
def test_the_subject(text, lemma, subject):
    found = subject_of(word_in(text, lemma))
    assert (found and found.lemma) == subject


@pytest.mark.parametrize(
    ("code", "text", "lemma", "features"),
    [
        ("fr", "vert/ADJ/2/amod mer/NOUN/0/root/Gender=Fem|Number=Sing", "vert", {"Gender": "Fem", "Number": "Sing"}),
        (
            "fr",
            "mer/NOUN/4/nsubj/Gender=Fem et/CCONJ/3/cc lac/NOUN/1/conj/Gender=Masc vert/ADJ/0/root",
            "vert",
            {"Gender": "Masc", "Number": "Plur"},
        ),
        (
            "en",
            "owl/NOUN/4/nsubj/Number=Plur or/CCONJ/3/cc elk/NOUN/1/conj/Number=Sing come/VERB/0/root",
            "come",
            {"Number": "Sing"},
        ),
        ("es", "ola/NOUN/3/nsubj/Gender=Fem haber/AUX/3/aux crecer/VERB/0/root/VerbForm=Part", "crecer", None),
        ("en", "our/PRON/2/nmod:poss/Poss=Yes owl/NOUN/0/root/Number=Sing", "our", None),
    ],
)
def test_what_a_word_takes_from_the_one_that_it_agrees_with(code, text, lemma, features):
    agreement = agreement_of(word_in(text, lemma), language_rules(code))
    assert (agreement and agreement.features) == features
