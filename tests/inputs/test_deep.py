"""The UD-to-deep converter. The fixtures are model-labelled."""

import random

import pytest
from support import DATA, conllu, needs_data, random_heads, sentences

from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.task.deep import deep_words, to_deep

FIN = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
PART = "Tense=Past|VerbForm=Part"
THE = "the the DET DT Definite=Def|PronType=Art"


def gold_of(rows):
    return sentences(conllu(rows), "ud")[0].reference.gold


def described(rows):
    """Each word of the deep tree as lemma: (head's lemma, label, features)."""
    tree = to_deep(gold_of(rows)).tree
    return {
        word.lemma: (tree.words[head].lemma if head >= 0 else None, word.relation, "|".join(word.features))
        for word, head in zip(tree.words, tree.heads)
    }


OTTER = f"""
    1 {THE} 2 det
    2 otter otter NOUN NN Number=Sing 4 nsubj
    3 has have AUX VBZ {FIN} 4 aux
    4 slept sleep VERB VBN {PART} 0 root
    5 on on ADP IN _ 8 case
    6 a a DET DT Definite=Ind|PronType=Art 8 det
    7 river river NOUN NN Number=Sing 8 compound
    8 stone stone NOUN NN Number=Sing 4 obl _ SpaceAfter=No
    9 . . PUNCT . _ 4 punct
"""


def test_function_words_become_features():
    assert described(OTTER) == {
        "sleep": (None, "ROOT", "Aspect=Perf|ClauseType=Dec|Tense=Pres"),
        "otter": ("sleep", "A1", "Definite=Def|Number=Sing"),
        "stone": ("sleep", "AM", "Definite=Ind|Number=Sing"),
        "river": ("stone", "NAME", "Number=Sing"),
    }


def test_the_reference_keeps_the_whole_sentence():
    reference = to_deep(gold_of(OTTER))
    gold = reference.gold
    assert gold.text == "the otter has slept on a river stone."
    assert reference.ordered.lemmas == ["otter", "sleep", "river", "stone"]
    added = {word.lemma: (word, gold.tree.words[head].lemma) for word, head in zip(gold.tree.words, gold.tree.heads)}
    hosts = {lemma: host for lemma, (word, host) in added.items() if word.added}
    assert hosts == {"the": "otter", "have": "sleep", "on": "stone", "a": "stone", ".": "sleep"}
    assert added["have"][0].features == tuple(FIN.split("|"))
    assert {word.xpos for word in gold.tree.words} == {"_"}


def test_marks_can_be_left_out():
    assert [word.lin for word in to_deep(gold_of(OTTER)).tree.words if word.lin] == [-1]
    assert not any(word.lin for word in to_deep(gold_of(OTTER), marks=False).tree.words)


@pytest.mark.parametrize(
    ("auxiliaries", "verb", "expected"),
    [
        (["will VerbForm=Fin aux"], "VerbForm=Inf", "Tense=Fut"),
        (["might VerbForm=Fin aux"], "VerbForm=Inf", "Mood=Pot|Tense=Pres"),
        (["should VerbForm=Fin aux", "have VerbForm=Inf aux"], PART, "Aspect=Perf|Mood=Nec|Tense=Pres"),
        ([f"have {FIN} aux", f"be {PART} aux"], "Tense=Pres|VerbForm=Part", "Aspect=PerfProg|Tense=Pres"),
        (["be Mood=Ind|Tense=Past|VerbForm=Fin aux:pass"], PART + "|Voice=Pass", "Tense=Past"),
        (["be VerbForm=Inf aux:pass"], PART, "Tense=Past|Voice=Pass"),
        (["avoir Mood=Ind|Tense=Imp|VerbForm=Fin aux"], PART, "Aspect=Perf|Tense=Imp"),
        (["olla Mood=Ind|Tense=Past|VerbForm=Fin cop"], "_", "Tense=Past"),
    ],
)
def test_auxiliaries(auxiliaries, verb, expected):
    rows = [f"1 x x VERB _ {verb} 0 root"]
    for number, (lemma, features, relation) in enumerate(map(str.split, auxiliaries), 2):
        rows.append(f"{number} {lemma} {lemma} AUX _ {features} 1 {relation}")
    assert described("\n".join(rows))["x"][2] == expected


@pytest.mark.parametrize(
    ("marks", "kind"), [("?", "Int"), ("!!", "Exc"), (". ...", "Sus"), (". :", "Par"), ("。", "Dec")]
)
def test_clause_type(marks, kind):
    rows = [f"{number} {mark} {mark} PUNCT _ _ 1 punct" for number, mark in enumerate(marks.split(), 2)]
    assert described("\n".join(["1 oh oh INTJ _ _ 0 root", *rows])) == {"oh": (None, "ROOT", f"ClauseType={kind}")}


@pytest.mark.parametrize(("relation", "label"), [("nsubj", "A1INV"), ("obj", "A2INV"), ("nsubj:pass", "A2INV")])
def test_a_relative_pronoun_leaves_its_slot_on_the_clause(relation, label):
    found = described(f"""
        1 kite kite NOUN _ _ 0 root
        2 which which PRON _ PronType=Rel 3 {relation}
        3 pulled pull VERB _ Tense=Past|VerbForm=Fin 1 acl:relcl
    """)
    assert found == {"kite": (None, "ROOT", ""), "pull": ("kite", label, "Tense=Past")}


def test_a_governed_conjunction_goes_and_a_free_one_stays():
    rows = "1 ask ask VERB _ _ 0 root\n2 if if SCONJ _ _ 3 mark\n3 wet wet ADJ _ _ 1 {}"
    assert "if" not in described(rows.format("ccomp"))
    assert described(rows.format("advcl"))["if"] == ("wet", "A2INV", "")


def test_a_function_word_with_dependents_stays():
    found = described("""
        1 because because ADP _ _ 3 case
        2 of of ADP _ _ 1 fixed
        3 fog fog NOUN _ _ 0 root
    """)
    assert found == {"fog": (None, "ROOT", ""), "because": ("fog", "A2INV", "")}


def test_a_dropped_subject_is_silent():
    reference = to_deep(gold_of("1 Nadamos nadar VERB _ Mood=Ind|Number=Plur|Person=1|Tense=Pres|VerbForm=Fin 0 root"))
    verb, subject = reference.tree.words
    assert verb.features == ("Tense=Pres",)
    assert (subject.lemma, subject.relation, subject.silent) == ("_", "A1", True)
    assert subject.features == ("Gender=-", "Number=Plur", "Person=1", "PronType=Prs")
    assert reference.gold.text == "Nadamos"


def test_rival_arguments_do_not_give_the_order_away():
    first_labels = set()
    for number in range(20):
        verb = f"1 make make{number} VERB _ _ 0 root"
        one = described(f"{verb}\n2 tea tea NOUN _ _ 1 obj\n3 hot hot ADJ _ _ 1 xcomp")
        assert one == described(f"{verb}\n2 hot hot ADJ _ _ 1 xcomp\n3 tea tea NOUN _ _ 1 obj")
        assert {one["tea"][1], one["hot"][1]} == {"A2", "A3"}
        first_labels.add(one["tea"][1])
    assert first_labels == {"A2", "A3"}


def test_any_tree_converts_with_no_word_lost():
    rng = random.Random(5)
    relations = ["punct", "det", "aux", "aux:pass", "cop", "case", "mark", "acl", "obj", "nsubj", "conj", "odd:one"]
    features = ["_", FIN, PART, "PronType=Rel", "Definite=Def", "VerbForm=Ger", "VerbForm=Fin"]
    for _ in range(200):
        rows = [
            f"{row + 1} w{row} {rng.choice(['be', 'will', 'that', '.'])} {rng.choice(['VERB', 'ADP', 'PRON'])} _ "
            f"{rng.choice(features)} {head + 1} {rng.choice(relations)}"
            for row, head in enumerate(random_heads(rng, rng.randint(1, 12)))
        ]
        gold = gold_of("\n".join(rows))
        deep = to_deep(gold)
        assert (deep.gold.text, deep.gold.lemmas) == (gold.text, gold.lemmas)
        assert not any(word.added and below for word, below in zip(deep.gold.tree.words, deep.gold.tree.dependents))
        assert sorted(filter(None, deep_words(gold))) == sorted(word for word in deep.tree.words if not word.silent)


@needs_data
def test_most_official_trees_are_matched_exactly():
    ud = read_sentences(DATA / "UD/en_partut-ud-dev.conllu.xz")
    official = read_sentences(DATA / "T2/en_partut-ud-dev_DEEP.conllu.xz")
    same = [to_deep(sentence.reference.gold).tree == sr.tree for sentence, sr in zip(ud, official, strict=True)]
    assert sum(same) > 0.8 * len(same)
