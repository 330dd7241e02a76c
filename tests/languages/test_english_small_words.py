"""English words that their features spell, under the lemmas that other treebanks give them."""

import pytest
from support import ordered

import imsurreal
from imsurreal.languages.en.word_order import with_neighbours_mended


@pytest.fixture(scope="module")
def inflect():
    return dict(imsurreal.load("en").stages)["inf"].apply


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("you/DET/2/nmod:poss/Poss=Yes|PronType=Prs kite/NOUN/0/root", "your kite"),
        ("us/DET/2/nmod:poss/Poss=Yes|PronType=Prs kite/NOUN/0/root", "our kite"),
        ("take/VERB/0/root/VerbForm=Inf they/PRON/1/obj/Number=Plur|Person=3|Poss=Yes|PronType=Prs", "take theirs"),
        ("who/PRON/2/nmod:poss/Poss=Yes|PronType=Rel kite/NOUN/0/root", "whose kite"),
        ("help/VERB/0/root/VerbForm=Inf us/PRON/1/obj/Number=Plur|Person=1|PronType=Prs", "help us"),
        ("help/VERB/0/root/VerbForm=Inf she/PRON/1/obj/Case=Acc|Person=3|PronType=Prs|Reflex=Yes", "help herself"),
        ("help/VERB/0/root/VerbForm=Inf other/PRON/1/obj/Number=Plur|PronType=Ind", "help others"),
        ("shall/AUX/2/aux/Mood=Ind|Tense=Past|VerbForm=Fin go/VERB/0/root/VerbForm=Inf", "should go"),
        ("may/AUX/3/aux/VerbForm=Fin have/AUX/3/aux/Tense=Pres|VerbForm=Fin owl/NOUN/0/root", "may have owl"),
        ("nine/ADJ/2/amod/Degree=Pos|NumType=Ord kite/NOUN/0/root", "ninth kite"),
        (
            "tea/NOUN/4/nsubj/Number=Sing and/CCONJ/3/cc jam/NOUN/1/conj/Number=Sing "
            "be/VERB/0/root/Mood=Ind|Tense=Pres|VerbForm=Fin",
            "tea and jam are",
        ),
        (
            "say/VERB/0/root/VerbForm=Inf I/PRON/4/nsubj/Case=Nom|Number=Sing|Person=1|PronType=Prs "
            "be/AUX/4/cop/Mood=Ind|Tense=Past|VerbForm=Fin late/ADJ/1/ccomp",
            "say I was late",
        ),
        ("Water/PROPN/2/compound Authority/PROPN/0/root/Number=Plur", "Water Authorities"),
        ("the/DET/2/det Delaney/PROPN/0/root/Number=Plur", "the Delaneys"),
        ("the/DET/2/det Grady/PROPN/0/root/Number=Plur", "the Gradys"),
        ("&quot;/PUNCT/2/punct kite/NOUN/0/root &quot;/PUNCT/2/punct", '" kite "'),
    ],
)
def test_a_feature_is_said_whatever_the_lemma(text, wanted, inflect):
    assert " ".join(inflect(ordered(text)).words) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a/DET/3/det such/ADJ/3/amod day/NOUN/0/root", "such a day"),
        ("may/AUX/4/aux not/PART/4/advmod we/PRON/4/nsubj go/VERB/0/root", "may we not go"),
        ("do/AUX/4/aux not/PART/4/advmod we/PRON/4/nsubj go/VERB/0/root", "do not we go"),
        ("no/DET/3/det such/ADJ/3/amod day/NOUN/0/root", "no such day"),
        ("my/PRON/3/nmod:poss all/DET/3/det day/NOUN/0/root", "all my day"),
        ("the/DET/4/det all/ADV/3/advmod new/ADJ/4/amod day/NOUN/0/root", "the all new day"),
        ("a/DET/4/det fine/ADJ/4/amod such/ADJ/4/amod day/NOUN/0/root", "such a fine day"),
        ("the/DET/2/det owl/NOUN/0/root all/DET/2/det", "the owl all"),
        ("have/AUX/4/aux we/PRON/4/nsubj must/AUX/4/aux go/VERB/0/root", "must we have go"),
        ("it/PRON/3/nsubj not/PART/3/advmod be/VERB/0/root/Mood=Ind", "it be not"),
        ("to/PART/3/mark not/PART/3/advmod be/VERB/0/root/VerbForm=Inf", "to not be"),
        ("tea/NOUN/0/root and/CCONJ/3/cc on/ADV/1/conj so/ADV/3/advmod", "tea and so on"),
        ("tea/NOUN/0/root and/CCONJ/3/cc on/ADV/1/conj so/ADV/3/advmod/lin=1", "tea and on so"),
        ("sit/VERB/0/root side/NOUN/3/nmod side/NOUN/1/obl by/ADP/2/case", "sit side by side"),
        ("it/PRON/2/nsubj matter/VERB/0/root no/DET/4/det bit/NOUN/2/obl", "it matter no bit"),
    ],
)
def test_neighbours_are_put_in_order(text, wanted):
    draft = ordered(text)
    assert " ".join(draft.tree.words[word].lemma for word in with_neighbours_mended(draft)) == wanted


def test_a_verb_agrees_with_its_subject_whatever_its_tag_set(inflect):
    draft = ordered(
        "say/VERB/0/root I/PRON/4/nsubj/Case=Nom|Number=Sing|Person=1|PronType=Prs "
        "be/AUX/4/cop/Mood=Ind|Tense=Pres|VerbForm=Fin late/ADJ/1/ccomp"
    )
    tagged = draft.with_words([word._replace(xpos="OTHER") for word in draft.tree.words])
    assert inflect(tagged).words[2] in ("am", "'m")
