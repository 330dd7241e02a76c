import re

import pytest
from support import ROOT, SHARED, conllu, needs_data, run

import imsurreal
from imsurreal.cli import COMMANDS
from imsurreal.model_file import shipped_models

EXAMPLES, INPUTS = ROOT / "examples", SHARED / "inputs"


def cases():
    path = INPUTS / "cases.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [line.split("\t")[:2] for line in lines if ".conllu\t" in line] or [("none", "none")]


def test_the_shallow_example():
    assert run("realize", EXAMPLES / "shallow.conllu").stdout == (EXAMPLES / "shallow.txt").read_text()


def test_the_deep_example():
    assert run("realize", EXAMPLES / "deep.conllu", "-m", "en-deep").stdout == (EXAMPLES / "deep.txt").read_text()


@pytest.mark.parametrize("track", ["shallow", "deep"])
def test_the_examples_are_what_prepare_makes(track):
    made = run("prepare", EXAMPLES / "ud.conllu", "--blind", "--track", track).stdout
    assert made == (EXAMPLES / f"{track}.conllu").read_text()


def test_french_is_contracted_and_elided():
    rows = """1 parler _ VERB _ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root
        2 enfant _ NOUN _ Gender=Masc|Number=Sing 1 nsubj
        3 le _ DET _ Definite=Def|Number=Sing|PronType=Art 2 det
        4 jardin _ NOUN _ Gender=Masc|Number=Sing 1 obl:arg
        5 le _ DET _ Definite=Def|Gender=Masc|Number=Sing|PronType=Art 4 det
        6 de _ ADP _ _ 4 case
        7 . _ PUNCT _ lin=+1 1 punct"""
    assert run("realize", "-m", "fr", stdin=conllu(rows)).stdout == "L'enfant parle du jardin.\n"


def test_odd_words_get_no_capitals():
    words = [imsurreal.Word("list", "VERB", relation="root")]
    words += [imsurreal.Word(f"part{number}", "NOUN", relation="obj") for number in range(100)]
    tokens = imsurreal.load("en").realize(imsurreal.build_tree(words, [-1] + [0] * 100)[0]).tokens
    assert sorted([tokens[0].lower(), *tokens[1:]]) == sorted(word.lemma for word in words)


def test_the_models_are_small():
    sizes = {name: (ROOT / "models" / name / "model.safetensors").stat().st_size for name in shipped_models()}
    assert list(sizes) == ["en", "en-deep", "en-sketch", "fr", "fr-sketch", "ja", "ko", "lv", "pt", "zh"]
    assert sizes["en"] < 12e6
    assert sum(path.stat().st_size for path in (ROOT / "models").rglob("*")) < 75e6


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(command):
    assert run(*command.split(), "--help").stdout.startswith(f"Usage: imsurreal {command}")


@needs_data
@pytest.mark.parametrize(("name", "expected"), cases())
def test_the_shared_inputs(name, expected):
    result = run("realize", INPUTS / name, status=int(expected == "error"))
    if expected == "error":
        assert re.fullmatch(rf"Error: .*{name}.*\n", result.stderr)
    elif expected == "same":
        assert result.stdout == (INPUTS / "clean.txt").read_text(encoding="utf-8")
    else:
        assert result.stdout.count("\n") == int(expected.removeprefix("ok:"))
        lemmas = [word.lemma for tree in imsurreal.read(INPUTS / name) for word in tree.words]
        assert name == "ud.conllu" or all(lemma.lower() in result.stdout.lower() for lemma in lemmas)


def test_words_of_another_script_come_through_whole():
    rows = conllu("1 x лодка NOUN _ Number=Plur 2 nsubj\n2 x плыть VERB _ Number=Sing|Person=3|Tense=Pres 0 root")
    assert sorted(run("realize", stdin=rows).stdout.lower().split()) == ["лодка", "плыть"]
