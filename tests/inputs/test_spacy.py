"""The conversion of spaCy's English labels. The parses and their UD trees are model-labelled."""

import random

import pytest
from support import conllu, random_heads, run, sentences

from imsurreal.errors import InputError
from imsurreal.formats.columns import DEPREL, FEATS, FORM, HEAD, ID, LEMMA, MISC, UPOS
from imsurreal.inputs.schemes import SPACY_RELATIONS, UD_RELATIONS

UPOS_OF = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "IN": "ADP", "DT": "DET"}
UPOS_OF |= {
    "PRP": "PRON",
    "W": "PRON",
    "EX": "PRON",
    "CC": "CCONJ",
    "CD": "NUM",
    "TO": "PART",
    "POS": "PART",
    "$": "SYM",
}
FEATURES_OF = {
    "NN": "Number=Sing",
    "NNS": "Number=Plur",
    "VB": "VerbForm=Inf",
    "VBD": "Tense=Past|VerbForm=Fin",
    "VBP": "Tense=Pres|VerbForm=Fin",
    "VBN": "Aspect=Perf|Tense=Past|VerbForm=Part",
    ",": "PunctType=Comm",
}


def parse(words):
    """CoNLL-U from words written as `form:lemma/XPOS/head/label`. The lemma may be left out."""
    lines = []
    for number, word in enumerate(words.split(), 1):
        spelling, xpos, head, label = word.split("/")
        form, _, lemma = spelling.partition(":")
        upos = next((upos for start, upos in UPOS_OF.items() if xpos.startswith(start)), "PUNCT")
        lines.append(f"{number} {form} {lemma or form} {upos} {xpos} {FEATURES_OF.get(xpos, '_')} {head} {label}")
    return conllu("\n".join(lines))


def converted(words):
    [sentence] = sentences(parse(words), "spacy")
    return sentence.parsed.rows


@pytest.mark.parametrize(
    ("words", "arcs"),
    [
        ("sat/VBD/0/ROOT on/IN/1/prep mats/NNS/2/pobj of/IN/3/prep hay/NN/4/pobj", "0:root 3:case 1:obl 5:case 3:nmod"),
        ("ran/VBD/0/ROOT out/IN/1/prep of/IN/2/prep town/NN/3/pobj", "0:root 4:case 4:case 1:obl"),
        ("left/VBD/0/ROOT after/IN/1/prep eating/VBG/2/pcomp", "0:root 3:mark 1:advcl"),
        ("left/VBD/0/ROOT because/IN/1/prep of/IN/2/pcomp rain/NN/2/pobj", "0:root 4:case 2:fixed 1:obl"),
        ("it/PRP/3/nsubjpass be/VBD/3/auxpass won/VBN/0/ROOT by/IN/3/agent us/PRP/4/pobj",
         "3:nsubj:pass 3:aux:pass 0:root 5:case 3:obl:agent"),
        ("gave/VBD/0/ROOT him/PRP/1/dative my/PRP$/4/poss tea/NN/1/dobj", "0:root 1:iobj 4:nmod:poss 1:obj"),
        ("gave/VBD/0/ROOT tea/NN/1/dobj to/IN/1/dative him/PRP/3/pobj", "0:root 1:obj 4:case 1:obl"),
        ("he/PRP/2/nsubj be/VBD/0/ROOT not/RB/2/neg king/NN/2/attr in/IN/2/prep May/NNP/5/pobj",
         "4:nsubj 4:cop 4:advmod 0:root 6:case 4:obl"),
        ("he/PRP/2/nsubj be/VBD/0/ROOT at/IN/2/prep sea/NN/3/pobj", "4:nsubj 4:cop 4:case 0:root"),
        ("there/EX/2/expl be/VBD/0/ROOT tea/NN/2/attr", "2:expl 0:root 2:nsubj"),
        ("he/PRP/2/nsubj became/VBD/0/ROOT king/NN/2/attr", "2:nsubj 0:root 2:xcomp"),
        ("aim/NN/2/nsubj be/VBD/0/ROOT to/TO/4/aux win/VB/2/xcomp", "4:nsubj:outer 4:cop 4:mark 0:root"),
        ("aim/NN/2/nsubj be/VBD/0/ROOT not/RB/2/neg to/TO/5/aux win/VB/2/xcomp",
         "2:nsubj 0:root 2:advmod 5:mark 2:xcomp"),
        ("tea/NN/0/ROOT ,/,/1/punct milk/NN/1/conj and/CC/3/cc jam/NN/3/conj", "0:root 3:punct 1:conj 5:cc 1:conj"),
        ("tea/NN/0/ROOT and/CC/1/cc milk/NN/1/conj or/CC/3/cc jam/NN/3/conj", "0:root 3:cc 1:conj 5:cc 3:conj"),
        ("go/VB/0/ROOT by/IN/1/prep air/NN/2/pobj or/CC/2/cc by/IN/2/conj sea/NN/5/pobj",
         "0:root 3:case 1:obl 6:cc 6:case 3:conj"),
        ("Dr./NNP/3/compound Ada/NNP/3/compound Lee/NNP/5/poss 's/POS/3/case car/NN/0/ROOT",
         "2:nmod:desc 5:nmod:poss 2:flat 2:case 0:root"),
        ("Hudson/NNP/2/compound River/NNP/0/ROOT", "2:compound 0:root"),
        ("let/VB/0/ROOT me/PRP/3/nsubj know/VB/1/ccomp", "0:root 1:obj 1:xcomp"),
        ("came/VBD/3/ccomp ,/,/3/punct saw/VBD/0/ROOT", "0:root 3:punct 1:parataxis"),
        ("came/VBD/3/ccomp ,/,/3/punct said:say/VBD/0/ROOT", "3:ccomp 1:punct 0:root"),
        ("cost/VBD/0/ROOT $/$/4/quantmod 5/CD/4/compound million/CD/1/dobj", "0:root 1:obj 4:compound 2:nummod"),
        ("May/NNP/0/ROOT 4/CD/1/nummod ,/,/1/punct 1990/CD/1/nummod", "2:compound 0:root 4:punct 2:nmod:unmarked"),
        ("tea/NN/0/ROOT (/-LRB-/1/punct green/JJ/1/amod )/-RRB-/1/punct", "0:root 3:punct 1:amod 3:punct"),
        ("who/WP/4/pobj you/PRP/3/nsubj talk/VBP/0/ROOT to/IN/3/prep", "3:obl 3:nsubj 0:root 3:obl"),
    ],
)  # fmt: skip
def test_heads_and_relations(words, arcs):
    assert " ".join(f"{row[HEAD]}:{row[DEPREL]}" for row in converted(words)) == arcs


@pytest.mark.parametrize(
    ("words", "lemmas"),
    [
        ("an/DT/3/det Irish:irish/JJ/3/amod TV:tv/NN/0/ROOT", "a Irish TV"),
        ("Good:good/JJ/2/amod tea/NN/0/ROOT", "good tea"),
        ("these/DT/3/det best:well/JJS/3/amod teas:tea/NNS/0/ROOT", "this good tea"),
        ("he/PRP/3/nsubj 's/VBZ/3/aux hoped:hop/VBN/0/ROOT", "he have hope"),
        ("he/PRP/2/nsubj _:hop/VBD/0/ROOT", "he hop"),
    ],
)
def test_lemmas(words, lemmas):
    assert " ".join(row[LEMMA] for row in converted(words)) == lemmas


@pytest.mark.parametrize(
    ("words", "features"),
    [
        ("cats/NNS/2/nsubj sat/VBD/0/ROOT", "Mood=Ind|Number=Plur|Person=3|Tense=Past|VerbForm=Fin"),
        ("cat/NN/2/nsubj sat/VBD/0/ROOT", "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"),
        ("cat/NN/2/nsubj sit/VBP/0/ROOT", "Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin"),
        ("sit/VB/0/ROOT", "Mood=Imp|VerbForm=Fin"),
        ("will/MD/2/aux sit/VB/0/ROOT", "VerbForm=Inf"),
        ("be/VBD/2/auxpass won/VBN/0/ROOT", "Tense=Past|VerbForm=Part|Voice=Pass"),
        ("have/VBD/2/aux won/VBN/0/ROOT", "Tense=Past|VerbForm=Part"),
        ("saw/VBD/0/ROOT you/PRP/1/dobj", "Case=Acc"),
        ("yes/RB/0/ROOT ,/,/1/punct", "_"),
    ],
)
def test_features_of_the_last_word(words, features):
    assert converted(words)[-1][FEATS] == features


def test_an_edited_feature_stands_against_its_tag():
    [sentence] = sentences(parse("cats/NNS/2/nsubj _:sit/VBD/0/ROOT").replace("Past", "Pres"), "spacy")
    assert "Tense=Pres" in sentence.words[1].features


def test_parts_of_speech_follow_the_relations():
    rows = converted("be/VBD/0/ROOT sad/JJ/1/acomp after/IN/1/prep losing/VBG/3/pcomp")
    assert [row[UPOS] for row in rows] == ["AUX", "ADJ", "SCONJ", "VERB"]


def test_any_tree_stays_one_and_keeps_its_rows_in_any_order():
    rng = random.Random(1)
    labels = [*SPACY_RELATIONS, "conj", "cc", "punct", "ccomp", "nsubj", "compound", "nummod", "nmod", "acl", "mark"]
    words = (
        "be/VBD as/IN well/RB of/IN in/IN order/NN Ada/NNP Dr./NNP May/NNP 4/CD $/$ (/-LRB- )/-RRB- ,/, go/VB it/PRP"
    )
    for _ in range(1500):
        heads = random_heads(rng, rng.randint(1, 12))
        text = parse(" ".join(f"{rng.choice(words.split())}/{head + 1}/{rng.choice(labels)}" for head in heads))
        lines = [f"{line[:-1]}Note={number}" for number, line in enumerate(text.strip().split("\n"))]
        [ordered] = sentences("\n".join(lines), "spacy")
        rng.shuffle(lines)
        [shuffled] = sentences("\n".join(lines), "spacy")
        given = [line.split("\t") for line in lines]
        for column in (ID, FORM, MISC):
            assert [row[column] for row in shuffled.parsed.rows] == [row[column] for row in given]
        assert shuffled.parsed.heads.count(-1) == 1
        assert {word.relation.partition(":")[0] for word in shuffled.words} <= UD_RELATIONS
        assert shuffled.tree == ordered.tree


def test_a_long_chain_of_prepositions_is_converted():
    rows = converted("tea/NN/0/ROOT " + " ".join(f"of/IN/{n}/prep tea/NN/{n + 1}/pobj" for n in range(1, 1999, 2)))
    assert [row[DEPREL] for row in rows[1:]] == ["case", "nmod"] * 999


def test_a_list_that_is_too_long_once_flat_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"line 1.*600 dependents"):
        converted("tea/NN/0/ROOT " + " ".join(f"tea/NN/{head}/conj" for head in range(1, 601)))


def test_check_names_the_option_and_is_content_with_it():
    text = parse("cats:cat/NNS/2/nsubj sat:sit/VBD/0/ROOT on/IN/2/prep chairs:chair/NNS/3/pobj")
    assert "--from spacy" in run("check", "-", stdin=text, status=1).stdout
    assert "The input fits" in run("check", "-", "--from", "spacy", stdin=text).stdout
