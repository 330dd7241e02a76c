"""Lemmas that are spelt as none of their forms, in made-up languages."""

import random

from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.inflect.whole_words.paradigms import Paradigms
from imsurreal.stages.inflect.whole_words.respelling import Respelling, respelling_table
from imsurreal.stages.inflect.whole_words.stage import WholeWordInflection
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

SETTINGS = Settings(whole_words=True, encoder="words", width=8)


def stems(initial, count=30):
    rng = random.Random(initial)
    return [initial + "".join(rng.choice("aiu") + rng.choice("dkrt") for _ in "123") for _ in range(count)]


PLAIN = [(f"zon{stem}",) * 2 for stem in stems("d")]
ASSIMILATED = [(f"zon{stem}", f"zom{stem}") for stem in stems("b")] + [(f"zon{s}", f"zo{s}") for s in stems("l")]
POINTED = [(stem.replace("a", "a\u0301"), stem) for stem in stems("ka", 80)]


def respelling(pairs, separator=""):
    return Respelling(respelling_table([(lemma, "VERB", form) for lemma, form in pairs], separator))


def sentence(lemma, form=None):
    return Draft(build_tree([Word(lemma, "VERB", relation="root")], [-1])[0], (0,), form and (form,))


def tables_of(pairs):
    return WholeWordInflection.build_tables([[Reference(sentence(*pair)) for pair in pairs]], SETTINGS)


def inflected(tables, *lemmas):
    stage = WholeWordInflection(Weights(1), SETTINGS, tables)
    return [stage.apply(sentence(lemma)).words[0] for lemma in lemmas]


def test_a_prefix_is_assimilated_but_not_in_a_name_or_a_known_exception():
    respelt = respelling([*PLAIN, *ASSIMILATED, ("zonlet", "zonlets")])
    assert [respelt(each, "VERB") for each in ("zonbosh", "zonlosh", "zondosh")] == ["zombosh", "zolosh", "zondosh"]
    assert respelt("zonlosh", "PROPN") == "zonlosh"
    assert respelt("zonlet", "VERB") == "zonlet"


def test_a_few_irregular_words_make_no_rule():
    assert respelling([*ASSIMILATED[:4], *((stem, stem) for stem in stems("m", 900))])("zonbosh", "VERB") == "zonbosh"


def test_a_letter_that_no_form_has_is_dropped():
    assert respelling(POINTED)("so\u0301fo\u0301", "PROPN") == "sofo"
    assert respelling([*POINTED, *((lemma, lemma) for lemma, _ in POINTED[:9])])("so\u0301f", "VERB") == "so\u0301f"


def test_the_separator_of_morphemes_stays():
    pairs = [(f"{stem}+a", f"{stem}a") for stem in stems("k", 80)]
    assert respelling(pairs, "+")("sof+a", "VERB") == "sof+a"


def test_an_unknown_word_is_inflected_from_its_respelt_lemma():
    assert inflected(tables_of([*PLAIN, *ASSIMILATED]), "zonbosh", "zondosh") == ["zombosh", "zondosh"]


def test_known_forms_are_still_found_when_training_continues():
    old, new = tables_of([*PLAIN, ("zonbe", "went")]), tables_of([*PLAIN, *ASSIMILATED])
    merged = WholeWordInflection.merged_tables(old, new)
    entries = Paradigms(merged["paradigms"]).entries(Respelling(merged["respelling"])("zonbe", "VERB"))
    assert [entry.form for entry in entries] == ["went"]
    assert inflected(merged, "zonlosh") == ["zolosh"]
