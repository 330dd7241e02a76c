"""No command writes over one of its inputs, or over a log that the shell adds to."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import ROOT, conllu

from imsurreal.cli import cli
from imsurreal.errors import SettingError
from imsurreal.system.files import refuse_overwrite, replacing, write_text

UD = conllu("1 Owls owl NOUN _ Number=Plur 2 nsubj\n2 hoot hoot VERB _ _ 0 root")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.conllu", "b.conllu", "model"):
        (tmp_path / name).write_text(UD)
    os.symlink("a.conllu", "soft")
    os.link("a.conllu", "hard")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "realize a.conllu -o soft",
        "realize a.conllu -m model -o model",
        "realize b.conllu --dictionary a.conllu -o hard",
        "prepare a.conllu --blind -o ./a.conllu",
        "prepare soft -o hard",
        "align a.conllu b.conllu soft",
        "align b.conllu a.conllu soft",
        "detokenize a.conllu soft en",
        "ensemble soft b.conllu a.conllu",
        "pred -m model -i a.conllu -p soft",
        "pred -m model -i a.conllu -p model",
        "reorder a.conllu -o soft",
        "reorder a.conllu -m model -o model",
        "analyze freedom . -o a.conllu",
        "analyze freedom a.conllu --html soft",
        "analyze length a.conllu -m mine=model -o model",
        "analyze errors b.conllu a.conllu -o soft",
        "analyze errors b.conllu b.conllu --train a.conllu -o soft",
        "analyze errors b.conllu b.conllu -m model -o model",
    ],
)
def test_an_input_is_never_the_output(folder, command):
    result = CliRunner().invoke(cli, command.split())
    assert (result.exit_code, "would overwrite it" in result.stderr) == (2, True)
    assert {path.read_text() for path in folder.iterdir()} == {UD}


@pytest.mark.parametrize(
    "command",
    [
        "realize a.conllu",
        "check a.conllu",
        "check b.conllu -m a.conllu",
        "info a.conllu",
        "evaluate b.conllu a.conllu",
        "prepare a.conllu",
        "analyze freedom a.conllu",
    ],
)
def test_standard_output_is_never_added_to_an_input(folder, command):
    with open("soft", "a") as sink:
        call = [sys.executable, "-m", "imsurreal", *command.split()]
        result = subprocess.run(call, stdout=sink, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, "would overwrite it" in result.stderr) == (2, True)
    assert (folder / "a.conllu").read_text() == UD


def test_redirected_streams_count(monkeypatch):
    with open("a.conllu") as source, open("b.conllu", "a") as sink, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", source)
        patch.setattr(sys, "stdout", sink)
        refuse_overwrite(["-", None, "new", os.devnull], ["-", None, "absent", os.devnull])
        with pytest.raises(SettingError, match="the output soft is the same file as standard input"):
            refuse_overwrite(["soft"], ["-"])
        with pytest.raises(SettingError, match=r"standard output is the same file as the input b\.conllu"):
            refuse_overwrite(["-"], ["b.conllu"])


def test_an_ensemble_with_out_forgotten_says_so_and_loses_nothing(folder, caplog):
    for name, text in {"A": "x y\n", "B": "y x\n", "C": "y x\n", "A.~1~": "older\n"}.items():
        (folder / name).write_text(text)
    for _ in range(2):  # the second run is a script that writes its output again
        assert CliRunner().invoke(cli, ["ensemble", "A", "B", "C"]).exit_code == 0
    assert {path.name: path.read_text() for path in folder.glob("A*")} == {
        "A": "y x\n", "A.~1~": "older\n", "A.~2~": "x y\n"
    }  # fmt: skip
    assert caplog.text.count("A is overwritten") == caplog.text.count("A.~2~") == 1


def test_dev_stdout_is_added_to(folder):
    (log := folder / "log").write_text("earlier\n")
    with log.open("a") as stream:
        command = [sys.executable, "-m", "imsurreal", "reorder", folder / "a.conllu", "-o", "/dev/stdout"]
        subprocess.run(command, stdout=stream, cwd=ROOT, check=True)
    assert log.read_text().startswith("earlier\n# sent_id = 1\n")


def test_any_open_descriptor_is_added_to(folder):
    (log := folder / "log").write_text("earlier\n")
    with log.open("a") as stream:
        os.symlink(f"/dev/fd/{stream.fileno()}", "link")
        with write_text("link") as file:
            file.write("text\n")
        with replacing("link") as temporary:
            temporary.write_bytes(b"bytes\n")
    assert log.read_text() == "earlier\ntext\nbytes\n"
