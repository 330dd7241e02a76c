"""Runs the code blocks of docs/architecture.md, as an installed package and as a program."""

import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from support import ROOT, conllu, run

PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("## Adding a stage")[2]
*CLASSES, PROGRAM = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
[PROJECT], [COMMANDS] = (re.findall(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL) for kind in ("toml", "sh"))
SENTENCES = ["IJs smelt.", "Water kookt!", "Wie belt?"]


def rows(text):
    noun, verb, mark = re.findall(r"\w+|\S", text)
    words = [f"{noun} {noun.lower()} NOUN _ _ 2 nsubj", f"{verb} {verb} VERB _ _ 0 root", f"{mark} . PUNCT _ _ 2 punct"]
    return conllu("\n".join(f"{number} {word}" for number, word in enumerate(words, 1)))


@pytest.fixture
def folder(tmp_path):
    """The dev file's last root is not in the train file."""
    (tmp_path / "train.conllu").write_text("".join(map(rows, SENTENCES * 2)))
    (tmp_path / "dev.conllu").write_text("".join(map(rows, [*SENTENCES, "IJzer roest."])))
    return tmp_path


def install(folder, code, entry_points):
    """Leaves what pip would, and gives the options that run a command with it."""
    (info := folder / "site/extras-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: extras\nVersion: 1.0\n")
    groups = [[f"[{group}]", *map(" = ".join, points.items())] for group, points in entry_points.items()]
    (info / "entry_points.txt").write_text("\n".join(line for group in groups for line in group))
    (info.parent / "extras.py").write_text(code, encoding="utf-8")
    path = os.pathsep.join([str(info.parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": path}}


def assert_learned(output):
    *known, new = output.splitlines()
    assert known == SENTENCES
    assert new[:-1] == "IJzer roest"


def test_an_installed_package_serves_the_commands_and_is_missed_by_name(folder):
    options = install(folder, "\n".join(CLASSES), tomllib.loads(PROJECT)["project"]["entry-points"])
    train, realize = (shlex.split(line)[1:] for line in COMMANDS.splitlines())
    assert "Training tsp+inf+mark+case" in run(*train, **options).stderr
    assert_learned(run(*realize, **options).stdout)
    assert "needs the encoder heads, from the package extras" in run(*realize, status=1, cwd=folder).stderr


def test_a_program_registers_its_own_classes_with_no_main_guard(folder):
    (folder / "program.py").write_text("\n".join([*CLASSES, PROGRAM]), encoding="utf-8")
    result = subprocess.run([sys.executable, "program.py"], cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert_learned(result.stdout)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import missing", "importing extras:Mark gave ModuleNotFoundError: No module named 'missing'"),
        ("class Mark: pass", "extras:Mark is not a subclass of imsurreal.stages.base.Stage"),
        ("from imsurreal.stages.base import Stage as Mark", "its `after` must be the task that it follows"),
    ],
)
def test_a_broken_stage_is_named_with_its_package(code, cause, folder):
    options = install(folder, code, {"imsurreal.stages": {"mark": "extras:Mark"}})
    said = run("train", "-t", "train.conllu", "-m", "m", "--tasks", "mark", status=1, **options).stderr
    assert f"the stage mark of the package extras cannot be used: {cause}" in said


def test_a_broken_or_misnamed_entry_point_stops_nothing_else(folder):
    points = {"imsurreal.stages": {"mark": "extras:No"}, "imsurreal.languages": {"xx": "extras:No", "en": "extras:No"}}
    options = install(folder, "", points)
    said = run("train", "-t", "train.conllu", "-m", "m", "--tasks", "tsp", "--max-step", 1, **options).stderr
    assert "Warning: the language xx of the package extras cannot be used" in said
    assert "Warning: the language en of the package extras is not used, as that name is taken" in said


def test_a_package_may_bring_a_new_code_or_better_rules_and_plain_realize_looks_for_none(folder):
    options = install(folder, CLASSES[-1], {"imsurreal.languages": {"qqq": "extras:Dutch", "it": "extras:Dutch"}})
    script = f"""if True:
        import imsurreal, importlib.metadata as metadata
        from imsurreal.languages import language_rules
        from imsurreal.languages.codes import language_code
        search, metadata.entry_points = metadata.entry_points, None
        imsurreal.load("en").realize(next(imsurreal.read({str(ROOT / "examples/ud.conllu")!r})))
        metadata.entry_points = search
        print(*(language_rules(language_code(name)).capitalized("ijs") for name in ("qqq_toy", "Italian", "es")))
    """
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False, **options)
    assert (result.stdout, result.stderr) == ("IJs IJs Ijs\n", "")
