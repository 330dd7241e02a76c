"""Inflection by whole words: scripts, the back-off among known forms, and agreement from the tree."""

import random
from itertools import permutations

import pytest
from support import ordered

import imsurreal
from imsurreal.languages.base import Language
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.inflect.whole_words.agreement import Agreement, agreement_tables
from imsurreal.stages.inflect.whole_words.analogy import WORD, Analogy, analogy_tables
from imsurreal.stages.inflect.whole_words.controllers import controller_cues
from imsurreal.stages.inflect.whole_words.endings import apply_script
from imsurreal.stages.inflect.whole_words.letters import Letters, letter_tables
from imsurreal.stages.inflect.whole_words.paradigms import Paradigms, paradigm_tables, with_listed
from imsurreal.stages.inflect.whole_words.scripts import find_script
from imsurreal.stages.inflect.whole_words.sentence_cues import spoken_phrases
from imsurreal.stages.inflect.whole_words.stage import WholeWordInflection
from imsurreal.stages.inflect.whole_words.tags import make_tag
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word


def test_a_script_gives_back_its_form():
    rng = random.Random(1)
    for _ in range(3000):
        lemma, form = ("".join(rng.choices("abc+", k=rng.randint(1, 7))) for _ in range(2))
        separator = rng.choice(["", "+"])
        assert apply_script(find_script(lemma, form, separator), lemma, separator) == form


@pytest.mark.parametrize(
    ("lemma", "form", "other", "expected"),
    [
        ("carry", "carried", "hurry", "hurried"),
        ("carry", "carried", "walk", None),
        ("machen", "gemacht", "lachen", "gelacht"),
        ("go", "went", "do", None),
        ("buku", "buku-bukunya", "anak", "anak-anaknya"),
    ],
)
def test_a_script_applies_whole_or_not_at_all(lemma, form, other, expected):
    assert apply_script(find_script(lemma, form), other) == expected


def tag(features):
    return make_tag("VERB", tuple(features.split()))


def test_known_forms_back_off_to_the_nearest_features():
    counts = {("eat", tag("Number=Sing Tense=Past"), "ate"): 2, ("eat", tag("Number=Sing Tense=Pres"), "eats"): 9}
    paradigms = Paradigms(with_listed(paradigm_tables(counts), [("sing", tag("Tense=Past"), "sang")]))

    def forms(lemma, features):
        return list(paradigms.votes(paradigms.as_known(tag(features)), paradigms.entries(lemma)))

    assert forms("eat", "Tense=Past") == forms("eat", "Evident=Fh Number=Sing Tense=Past") == ["ate"]
    assert forms("sing", "Number=Sing Tense=Past") == ["sang"]
    assert forms("sing", "Number=Sing Tense=Pres") == []


def test_strange_runs_leave_out_the_hidden_word():
    letters = Letters(letter_tables(["cats", "bats", "foxes"]))
    assert letters.strange_runs("rat", "rats", "")[:2] == [0, 0]
    assert letters.strange_runs("box", "boxs", "")[0] == 1
    assert letters.strange_runs("fox", "foxes", "")[0] == 0
    assert letters.strange_runs("fox", "foxes", "foxes")[0] == 2


def clause(subject, verb):
    return ordered(f"owl/NOUN/2/nsubj/{subject} be/VERB/0/root/Tense=Past|VerbForm=Fin{verb}").tree


@pytest.mark.parametrize(("given", "expected"), [("", "Number=Plur"), ("|Number=Sing", "Number=Sing")])
def test_agreement_is_learned_and_never_overrules_a_feature(given, expected):
    trees = [clause(f"Number={n}", f"|Number={n}") for n in ("Sing", "Plur") * 10]
    agreement = Agreement(agreement_tables(trees, Language()), Language())
    assert agreement.completed(clause("Number=Plur", given))[0].features == (expected, "Tense=Past", "VerbForm=Fin")


@pytest.mark.parametrize(
    ("word", "form"),
    [
        ("pox/NOUN/0/root/Number=Plur", "poxes"),
        ("fox/NOUN/0/root/Animacy=Anim|Number=Plur", "foxes"),
        ("2008/NOUN/0/root/Number=Plur", "2008s"),
        ("%/NOUN/0/root/Number=Plur", "%"),
        ("лодка/NOUN/0/root/Number=Plur", "лодка"),
        ("BBC/PROPN/0/root/Number=Sing", "BBC"),
        ("mouton/NOUN/0/root/Foreign=Yes|Number=Plur", "mouton"),
    ],
)
def test_what_is_inflected_and_what_is_copied(model, word, form):
    assert dict(imsurreal.load(model).trace(ordered(word).tree))["inf"].forms == (form,)


@pytest.mark.parametrize(
    ("name", "subject", "verb", "expected"),
    [
        ("en", "they/PRON/2/nsubj", "be Past", "they were"),
        ("en", "you/PRON/2/nsubj", "be Past", "you were"),
        ("en", "we/PRON/2/nsubj/Person=1", "be Pres", "we are"),
        ("en", "I/PRON/2/nsubj/PronType=Prs", "walk Pres", "I walk"),
        ("en", "she/PRON/2/nsubj", "walk Pres", "she walks"),
        ("fr", "tu/PRON/2/nsubj", "partir Pres", "tu pars"),
        ("fr", "elles/PRON/2/nsubj", "partir Pres", "elles partent"),
        ("fr", "il/PRON/2/nsubj", "partir Pres", "il part"),
        ("fr", "il/PRON/2/nsubj/Number=Plur", "partir Pres", "ils partent"),
        ("pt", "eu/PRON/2/nsubj", "estar Pres", "eu estou"),
        ("lv", "mēs/PRON/2/nsubj", "būt Pres", "mēs esam"),
    ],
)
def test_a_subject_pronoun_has_the_person_and_number_of_its_lemma(name, subject, verb, expected):
    lemma, tense = verb.split()
    draft = ordered(f"{subject} {lemma}/VERB/0/root/Mood=Ind|Tense={tense}|VerbForm=Fin")
    assert " ".join(dict(imsurreal.load(name).stages)["inf"].apply(draft).forms) == expected


def test_a_word_that_keeps_only_its_first_letter_is_a_model_for_its_compounds_alone():
    past = tag("Tense=Past")
    counts = {("see", past, "saw"): 5, ("free", past, "freed"): 1}
    analogy = Analogy(analogy_tables(counts, {key[:2]: WORD for key in counts}, [past], ""), [past], "")
    assert list(analogy.guesses("flee", past, WORD)) == ["fleed"]
    assert next(iter(analogy.guesses("foresee", past, WORD))) == "foresaw"


@pytest.mark.parametrize("case", ["泳ぐ た 泳い", "売る ない 売ら", "読む ます 読み"])
def test_with_no_features_the_next_word_tells_the_form(case):
    verb, lemma, form = case.split()
    inflect = dict(imsurreal.load("ja").stages)["inf"]
    sentence = ordered(f"私/PRON/3/nsubj は/ADP/1/case {verb}/VERB/0/root {lemma}/AUX/3/aux 。/PUNCT/3/punct")
    assert inflect.apply(sentence).forms[2] == form


@pytest.mark.parametrize(
    ("words", "place", "followed"),
    [
        ("owl/NOUN/2/A1 see/VERB/0/ROOT elk/NOUN/2/A2", 1, "owl"),
        ("elk/NOUN/3/A2 be/AUX/3/<LOST> see/VERB/0/ROOT by/ADP/5/<LOST> owl/NOUN/3/A1", 1, "elk"),
        ("owl/NOUN/2/A1 seem/VERB/0/ROOT old/ADJ/2/A2", 2, "owl"),
        ("old/ADJ/2/A1INV owl/NOUN/0/ROOT", 0, "owl"),
        ("the/DET/2/<LOST> owl/NOUN/3/A1 sleep/VERB/0/ROOT", 0, "owl"),
        ("owl/NOUN/0/ROOT that/PRON/3/A1/PronType=Rel sleep/VERB/1/AM", 2, "owl"),
        ("day/NOUN/0/ROOT owl/NOUN/3/A1 sleep/VERB/1/A1INV", 2, "owl"),
        ("see/VERB/0/ROOT elk/NOUN/1/A2", 0, ""),
    ],
)
def test_the_word_that_a_form_follows_in_a_deep_tree(words, place, followed):
    draft = ordered(words)
    assert controller_cues(spoken_phrases(draft.tree, draft.order), place)[-1].partition(" ")[2] == followed


def test_a_rule_does_not_take_a_guessed_feature_for_a_given_one():
    """As in UD 2.3, only the singular is marked, so every clue speaks for it."""
    past = ("Mood=Ind", "Tense=Past", "VerbForm=Fin")

    def clause(noun, number, form, marked=()):
        subject = Word(noun, "NOUN", features=(number,), relation="nsubj")
        verb = Word("be", "AUX", features=tuple(sorted(past + marked)), relation="cop")
        tree, order = build_tree([subject, verb, Word("here", "ADV", relation="root")], [2, 2, -1])
        return Reference(Draft(tree, tuple(order), (noun, form, "here")))

    nouns = ["".join(letters) for letters in permutations("bort")]
    plurals = [clause(noun, "Number=Plur", "were") for noun in nouns]
    references = [*plurals, *(clause(noun, "Number=Sing", "was", ("Number=Sing",)) for noun in nouns)]
    settings = Settings(whole_words=True, encoder="words", width=8, language="en")
    stage = WholeWordInflection(Weights(1), settings, WholeWordInflection.build_tables([references], settings))
    decisions = stage.offer(stage.given(plurals[0]), 2)
    assert {draft.words[1] for _, draft in decisions.ranked()} == {"was", "were"}
