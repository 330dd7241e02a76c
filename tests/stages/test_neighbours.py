"""Spellings that hang on a neighbour, and forms that follow from other forms, in made-up languages."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from support import conllu, sentences

from imsurreal.languages.base import Language
from imsurreal.stages.contract.habits import JoiningHabits, habit_tables
from imsurreal.stages.inflect.whole_words.analogy import WORD, Analogy, analogy_tables
from imsurreal.stages.inflect.whole_words.derivation import Derivation
from imsurreal.stages.inflect.whole_words.hosts import host_kinds, with_hosts
from imsurreal.stages.inflect.whole_words.letters import Letters, letter_tables
from imsurreal.stages.inflect.whole_words.mutations import mutate, mutation_table
from imsurreal.stages.inflect.whole_words.neighbours import Neighbours, neighbour_tables
from imsurreal.stages.inflect.whole_words.paradigms import Paradigms, paradigm_tables
from imsurreal.stages.inflect.whole_words.tags import make_tag, tag_of
from imsurreal.stages.surface.space import Spacing
from imsurreal.syntax.draft import Draft, Reference, Token
from imsurreal.syntax.pins import Pins
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

LANGUAGE = Language()
ARTICLE = Word("du", "DET", features=("Gender=Masc",), relation="det")
BARE_ARTICLE = ARTICLE._replace(features=())


def stems(seed, beginnings, count=150):
    rng = random.Random(seed)
    return [
        rng.choice(beginnings) + "".join(rng.choice("lmnr") + rng.choice("aio") for _ in "12") for _ in range(count)
    ]


def phrase(*pairs, head=-1, token=None):
    """Words with their forms, left to right, which all hang on one of them."""
    words, forms = zip(*pairs)
    head %= len(words)
    tree, order = build_tree(words, [-1 if place == head else head for place in range(len(words))])
    return Draft(tree, tuple(order), forms, (Token(0, 2, token),) if token else ())


def noun(lemma, form=None):
    return Word(lemma, "NOUN", features=("Gender=Masc",), relation="root"), form or lemma


def article_before(stem):
    return "d'" if stem[0] in "aeiou" else "dulo" if stem[0] == "s" and stem[1] not in "aeiou" else "du"


@pytest.fixture(scope="module")
def mend():
    nouns = stems(1, ["a", "e", "o", "ta", "ke", "bro", "sa", "si", "sta", "spi"])
    golds = [phrase((ARTICLE, article_before(each)), noun(each)) for each in nouns]
    golds += [phrase((BARE_ARTICLE, "d'"), noun(each)) for each in stems(2, "aeo", 10)]
    counts = Counter(
        (w.lemma, tag_of(w), f) for g in golds for n, f in zip(g.order, g.words) for w in [g.tree.words[n]]
    )
    tables = neighbour_tables([(gold, gold.tree.words) for gold in golds], LANGUAGE)
    neighbours = Neighbours(tables, Paradigms(paradigm_tables(counts)), LANGUAGE, lambda word: word.lemma)

    def mended(draft):
        neighbours.mend(draft, draft.tree.words, forms := list(draft.words), {})
        return forms

    return mended


def test_any_spelling_yields_to_the_one_that_an_unknown_neighbour_needs(mend):
    for stem in stems(3, ["a", "i", "u", "ta", "pe", "so", "sko", "sna"], 60):
        for chosen in ("du", "dulo", "d'"):
            assert mend(phrase((ARTICLE, chosen), noun(stem))) == [article_before(stem), stem]


@pytest.mark.parametrize("stem", ["tamo", "stamo", "amo"])
def test_an_elided_word_with_no_features_takes_those_of_its_head(mend, stem):
    assert mend(phrase((BARE_ARTICLE, "d'"), noun(stem)))[0] == article_before(stem)


def test_a_pinned_form_stays_and_so_does_one_before_a_number(mend):
    draft = phrase((ARTICLE, "du"), noun("amo"))
    assert mend(draft.with_pins(Pins(copied=frozenset(draft.order[:1]))))[0] == "du"
    assert mend(phrase((ARTICLE, "d'"), noun("11")))[0] == "d'"


def test_spellings_that_vary_freely_are_left_to_the_network():
    rng = random.Random(1)
    golds = [phrase((ARTICLE, rng.choice(["du", "da"])), noun(each)) for each in stems(1, "atkes", 400)]
    assert neighbour_tables([(gold, gold.tree.words) for gold in golds], LANGUAGE)["sandhi"] == {}


def test_a_form_that_its_neighbours_grammar_decides_is_left_to_the_network():
    nouns = stems(1, "atkes", 40)
    by_gender = [phrase((ARTICLE, "du" if n % 2 else "da"), noun(each)) for n, each in enumerate(nouns)] * 5
    verb = Word("esa", "AUX", relation="cop")
    by_person = [phrase(noun(subject), (verb, form), head=0) for subject, form in (("mi", "em"), ("tu", "es"))] * 30
    for golds in (by_gender, by_person):
        assert neighbour_tables([(gold, gold.tree.words) for gold in golds], LANGUAGE)["sandhi"] == {}


def test_the_word_before_mutates_an_unknown_word():
    def preposition(lemma):
        return Word(lemma, "ADP", relation="case"), lemma

    def soft(stem):
        return {"k": "g", "t": "d"}.get(stem[0], stem[0]) + stem[1:]

    nouns = stems(1, ["ka", "te", "so"])
    plain = [phrase(preposition("en"), noun(each)) for each in nouns]
    table = mutation_table(plain + [phrase(preposition("ar"), noun(each, soft(each))) for each in nouns], LANGUAGE)
    for before, lemma, chosen, expected in [
        ("ar", "kumu", "kumus", "gumus"),
        ("ar", "Tumu", "Tumu", "Dumu"),
        ("en", "kumu", "gumus", "kumus"),
        ("ar", "sumu", "sumu", "sumu"),
    ]:
        draft = phrase(preposition(before), noun(lemma, chosen))
        mutate(table, draft, forms := list(draft.words), LANGUAGE)
        assert forms == [before, expected]
    assert mutation_table(plain, LANGUAGE) == {}


def verb_and_pronoun(stem, token):
    verb = Word(stem, "VERB", features=("VerbForm=Inf",), relation="root")
    return phrase((verb, stem), (Word("ko", "PRON", relation="obj"), "ko"), head=0, token=token)


def test_a_verb_is_a_host_only_where_the_treebank_joins_pronouns_to_it():
    assert host_kinds(verb_and_pronoun(each, None) for each in stems(1, "t", 9)) == []
    kinds = host_kinds(verb_and_pronoun(each, f"{each}ko") for each in stems(1, "t", 9))
    draft = verb_and_pronoun("sumu", None)
    assert with_hosts(draft, list(draft.tree.words), kinds)[0].features == ("Host=Yes", "VerbForm=Inf")


def test_a_contraction_follows_the_next_word_and_a_new_group_its_kind():
    def group(preposition, stem, token):
        return phrase(
            (Word(preposition, "ADP", relation="case"), preposition), (ARTICLE, "du"), noun(stem), token=token
        )

    golds = [group("a", each, "ad'" if each[0] == "o" else "adu") for each in stems(1, ["o", "ta"], 30)]
    golds += [group("per", each, None) for each in stems(2, "t", 5)]
    golds += [verb_and_pronoun(each, f"{each}-ko") for each in stems(3, "t", 5)]
    habits = JoiningHabits(habit_tables(golds, LANGUAGE), LANGUAGE)
    assert [habits.fitting("a du", ["adu", "ad'"], ("", each)) for each in ("emo", "kemo")] == [["ad'"], ["adu"]]
    assert [habits.joins(group(each, "kemo", None), 1) for each in ("a", "per")] == [True, False]
    new = verb_and_pronoun("sumu", None)
    assert (habits.joins(new, 1), habits.glued(new, 0, 2)) == (True, "sumu-ko")


def test_a_few_slips_are_no_record_of_spacing():
    spaced, tight = (Reference(replace(phrase(noun("a"), noun("b")), spaces=(gap, True))) for gap in (True, False))
    assert not Spacing.is_needed([spaced] * 99 + [tight], [spaced])
    assert Spacing.is_needed([spaced, tight], [spaced])


def derived(forms, lemma, features):
    counts = {(each, make_tag("VERB", tuple(own.split())), form): 1 for each, own, form in forms}
    paradigms, tag = Paradigms(paradigm_tables(counts)), make_tag("VERB", tuple(features.split()))
    analogy = Analogy(analogy_tables(counts, {key[:2]: WORD for key in counts}, paradigms.tags, ""), paradigms.tags, "")
    guesses = analogy.guesses(lemma, tag, WORD)
    return next(iter(Derivation(paradigms, analogy).chances(lemma, tag, WORD, paradigms.entries(lemma), guesses)))


def test_a_stem_that_is_known_to_change_gets_no_regular_ending():
    cells = {"Gender=Masc": "uto", "Gender=Fem": "uta"}
    forms = [(f"{each}re", cell, each + ending) for each in stems(1, "tk", 20) for cell, ending in cells.items()]
    assert derived([*forms, ("pesore", "Gender=Masc", "pisto")], "pesore", "Gender=Fem") == "pista"
    assert derived(forms, "pesore", "Gender=Fem") == "pesouta"


def test_a_prefix_is_not_added_to_words_that_begin_as_those_without_it():
    forms = [(f"{each}ken", "VerbForm=Part", f"go{each}kt") for each in stems(1, ["ta", "su", "ke"], 40)]
    forms += [(f"{each}pen", "VerbForm=Part", f"{each}pt") for each in stems(2, ["be", "go"], 10)]
    found = [derived(forms, each, "VerbForm=Part") for each in ("pamaken", "bemaken", "gomaken")]
    assert found == ["gopamakt", "bemakt", "gomakt"]


def test_a_placeholder_is_no_lemma_of_a_mark():
    [sentence] = sentences(conllu("1 Hi hi INTJ _ _ 0 root\n2 ! [PUNCT] PUNCT _ _ 1 punct"))
    assert sentence.reference.gold.lemmas == ["hi", "!"]


def test_an_accent_stands_only_on_a_letter_that_takes_it():
    letters = Letters(letter_tables(map(LANGUAGE.fold, ["lanò", "rimì"])))
    assert letters.has_known_accents("salor", LANGUAGE.fold("salò"))
    assert not letters.has_known_accents("salor", "salor\u0300")
    assert letters.has_known_accents(LANGUAGE.fold("naña"), LANGUAGE.fold("nañas"))
