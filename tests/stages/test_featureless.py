"""Treebanks whose nouns and verbs have no features."""

import pytest
from support import conllu, ordered

from imsurreal.stages.inflect.whole_words.determiners import determiner_cues
from imsurreal.stages.inflect.whole_words.sentence_cues import spoken_phrases
from imsurreal.training.data import load_data

BARE = "1 os os DET _ _ 2 det\n2 gatos gato NOUN _ _ 3 nsubj\n3 dormem dormir VERB _ _ 0 root"
TAGGED = (
    "1 dois dois NUM _ NumType=Card 2 nummod\n2 cães cão NOUN _ Number=Plur 3 nsubj\n3 vão ir VERB _ Person=3 0 root"
)


@pytest.mark.parametrize(
    ("words", "place", "sign"),
    [
        ("as/DET/2/det casa/NOUN/0/root novo/ADJ/2/amod", 2, "as"),
        ("o/DET/2/det/Gender=Fem|Number=Plur casa/NOUN/4/nsubj ter/AUX/4/aux cair/VERB/0/root", 2, "Plur Fem"),
        ("12/NUM/2/nummod casa/NOUN/0/root que/PRON/4/nsubj cair/VERB/2/acl:relcl", 3, "counted"),
        ("eles/PRON/2/nsubj sair/VERB/0/root voltar/VERB/2/conj", 2, "eles"),
        ("os/DET/2/det cão/NOUN/0/root gato/NOUN/2/conj", 2, "and os"),
        ("chover/VERB/0/root", 0, "none"),
    ],
)
def test_a_word_is_told_the_sign_of_the_noun_that_it_agrees_with(words, place, sign):
    draft = ordered(words)
    cues = determiner_cues(sentence := spoken_phrases(draft.tree, draft.order), place)
    assert cues[0].partition(" ")[2] == sign
    assert len(cues) == len(determiner_cues(sentence, 0))


@pytest.mark.parametrize(
    ("first", "separate", "kept"),
    [
        (BARE, True, {"NumType=Card"}),
        (BARE, False, {"NumType=Card", "Number=Plur", "Person=3"}),
        (TAGGED, True, {"NumType=Card", "Number=Plur", "Person=3"}),
    ],
)
def test_other_treebanks_lose_the_features_that_the_first_lacks(first, separate, kept, tmp_path):
    own, other = tmp_path / "pt_one-ud-train.conllu", tmp_path / "pt_two-ud-train.conllu"
    own.write_text(conllu(first), encoding="utf-8")
    other.write_text(conllu(TAGGED), encoding="utf-8")
    last = load_data([own, other], own, None, separate=separate).treebanks[-1][-1]
    assert {feature for word in last.tree.words for feature in word.features} == kept
    assert last.gold.words == ("dois", "cães", "vão")
