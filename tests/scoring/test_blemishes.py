"""Blemishes, and word accuracy for seen and unseen words. The trees are model-labelled."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from support import conllu, sentences

from imsurreal.cli import cli
from imsurreal.errors import InputError
from imsurreal.formats.writer import OUTPUT_FORMATS
from imsurreal.scoring.blemishes import Blemishes, blemishes_of
from imsurreal.scoring.scores import score_drafts, score_files
from imsurreal.scoring.word_accuracy import WordAccuracy
from imsurreal.syntax.draft import Draft

UD = conllu("""
    1 Dr. Dr. PROPN _ Number=Sing 7 nsubj
    2 Lee Lee PROPN _ Number=Sing 1 flat _ SpaceAfter=No
    3 , , PUNCT _ _ 4 punct
    4 sadly sadly ADV _ _ 7 advmod
    5 wo will AUX _ VerbForm=Fin 7 aux _ SpaceAfter=No
    6 n’t not PART _ _ 7 advmod
    7 feed feed VERB _ VerbForm=Inf 0 root
    8 ( ( PUNCT _ _ 9 punct _ SpaceAfter=No
    9 teh the DET _ Typo=Yes 11 det _ SpaceAfter=No
    10 ) ) PUNCT _ _ 9 punct
    11 geese goose NOUN _ Number=Plur 7 obj _ SpaceAfter=No
    12 . . PUNCT _ _ 7 punct
""")
GOLD = sentences(UD)[0].reference.gold


def realized(order=range(1, 13), **changes):
    """The words with these IDs, some of them respelt. Spacing is left to Moses."""
    forms = [changes.get(GOLD.forms[n - 1].replace("’", "").strip("."), GOLD.forms[n - 1]) for n in order]
    return Draft(GOLD.tree, tuple(GOLD.order[n - 1] for n in order), tuple(forms))


@pytest.mark.parametrize(
    ("draft", "kinds"),
    [
        (GOLD, []),
        (realized(wo="will", nt="not", Dr="DR", teh="the"), []),
        (realized(geese="gooses"), ["form"]),
        (realized(nt="not"), ["form"]),
        (replace(realized(wo="will"), spaces=GOLD.spaces), ["form"]),
        (None, ["form"]),
        (realized([3, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12]), ["punctuation"]),
        (realized([1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 3, 12]), ["punctuation"]),
        (realized([1, 2, 3, 4, 5, 6, 7, 10, 9, 8, 11, 12]), ["punctuation"]),
        (realized([2, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]), ["name"]),
        (realized([4, 3, 2, 1, 5, 6, 7, 8, 9, 10, 11, 12]), ["name", "capital"]),
    ],
)
def test_kinds(draft, kinds):
    assert blemishes_of(GOLD, draft) == kinds


def test_a_fault_of_the_attested_sentence_is_no_blemish():
    faulty = realized([3, 4, 1, 2, 5, 6, 7, 10, 9, 8, 11, 12], nt="not")
    assert blemishes_of(GOLD, faulty) == ["form", "punctuation", "capital"]
    assert blemishes_of(faulty, faulty) == []


def test_blemishes_need_trees_and_forms():
    assert score_drafts([GOLD] * 2, [GOLD, realized(geese="gooses")]).blemishes == Blemishes(50, 1, 1, 0, 0, 0)
    assert score_drafts([GOLD], [Draft(GOLD.tree, GOLD.order)]).blemishes is None


def test_seen_and_unseen_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "gold": UD,
        "out": OUTPUT_FORMATS["conllu"](realized(geese="gooses", feed="FEED"), 1),
        "tokens": OUTPUT_FORMATS["tokens"](GOLD, 1),
        "one": conllu("1 Feed feed VERB _ VerbForm=Inf 0 root\n2 goose goose NOUN _ Number=Sing 1 obj"),
        "two": conllu("1 lee lee PROPN _ Number=Sing 0 root"),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    scores = score_files("gold", "out", train=["one", "two"])
    assert (scores.seen, scores.unseen) == (WordAccuracy(2, 100), WordAccuracy(4, 75))
    assert score_files("gold", "out", train=["gold"]).unseen == WordAccuracy(0, None)
    with pytest.raises(InputError, match="word accuracy needs trees"):
        score_files("gold", "tokens", train=["one"])

    command = ["evaluate", "gold", "out", "--train", "one", "two"]
    printed = json.loads(CliRunner().invoke(cli, [*command, "--json"]).stdout)
    assert (printed["unseen"], printed["blemishes"]["form"]) == ({"words": 4, "accuracy": 75}, 1)
    table = " ".join(CliRunner().invoke(cli, command).stderr.split())
    assert "Blemished 100.00 1 of 1 sentences form 100.00 1 punctuation 0.00 0" in table
    assert "Unseen words 75.00 right, of 4" in table
