"""Commands whose standard streams are closed, or whose memory runs out."""

import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from support import ROOT, conllu, run

from imsurreal.cli import cli
from imsurreal.model_file import load_model
from imsurreal.model_file.container import pack
from imsurreal.realizer.rendering import Renderer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it closes descriptors as a POSIX shell does")

EXAMPLE = ROOT / "examples" / "shallow.conllu"
CYCLE = conllu("1 owl _ NOUN _ _ 2 nsubj\n2 hoot _ VERB _ _ 1 obj")


def in_shell(redirection, *arguments, **options):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-m", "imsurreal", *map(str, arguments)]
    return subprocess.run(command, **{"capture_output": True, "text": True} | options, check=False)


def unheard(how, *arguments):
    """The exit status of a command whose standard output and error are closed, or have lost their reader."""
    if how == "closed":
        return in_shell("<&- >&- 2>&-", *arguments).returncode
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        return in_shell("2>&1", *arguments, capture_output=False, stdout=pipe).returncode


@pytest.mark.parametrize(("how", "jobs"), [("closed", 1), ("closed", 2), ("broken", 1), ("broken", 2)])
def test_realizing_goes_on_with_nobody_to_warn(how, jobs, tmp_path):
    (tmp_path / "in").write_text(CYCLE * 3 + EXAMPLE.read_text())
    assert unheard(how, "realize", tmp_path / "in", "--skip-invalid", "--jobs", jobs, "-o", tmp_path / "out") == 0
    assert (tmp_path / "out").read_text() == "\n" * 3 + EXAMPLE.with_suffix(".txt").read_text()


@pytest.mark.parametrize("how", ["closed", "broken"])
def test_training_goes_on_with_nobody_to_tell(how, dev_file, tmp_path):
    assert unheard(how, "train", "-t", dev_file, "-m", tmp_path / "m", "--tasks", "space", "--max-step", 4) == 0
    assert "unfinished" not in load_model(tmp_path / "m").about


@pytest.mark.parametrize("how", ["closed", "broken"])
def test_a_failure_that_nobody_hears_is_still_a_failure(how, tmp_path):
    assert unheard(how, "prepare", tmp_path / "missing", "-o", tmp_path / "out") == 1


def test_messages_do_not_stray_into_the_output():
    result = in_shell("2>&-", "realize", "--skip-invalid", "--trace", input=CYCLE + EXAMPLE.read_text())
    assert result.stdout == "\n" + EXAMPLE.with_suffix(".txt").read_text()


@pytest.mark.parametrize(
    ("redirection", "arguments", "message"),
    [
        (">&-", ["realize", EXAMPLE], "cannot write to standard output: it is closed"),
        (">&-", ["info", "en"], "cannot write to standard output: it is closed"),
        (">&-", ["--version"], "cannot write to standard output: it is closed"),
        ("<&-", ["realize"], "cannot read standard input: it is closed"),
    ],
)
def test_a_closed_stream_that_is_needed_is_named(redirection, arguments, message):
    result = in_shell(redirection, *arguments)
    assert (result.returncode, result.stderr) == (1, f"Error: {message}\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_is_named_once():
    result = in_shell(">/dev/full", "realize", EXAMPLE)
    assert (result.returncode, result.stderr) == (1, "Error: No space left on device\n")


def test_running_out_of_memory_gives_a_message(monkeypatch):
    monkeypatch.setattr(Renderer, "load", lambda self: bytearray(2**62))
    result = CliRunner().invoke(cli, ["realize", str(EXAMPLE)])
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: out of memory")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_model_too_large_to_unpack_gives_a_message(tmp_path):
    (tmp_path / "m").write_bytes(pack({"format": 2}, {"0/weights": np.zeros(64 << 20, np.uint8)}))
    (tmp_path / "sitecustomize.py").write_text(  # room to read the file, and none to copy its tensor
        "import resource, imsurreal.cli.info\n"
        "limit = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize() + (96 << 20)\n"
        "resource.setrlimit(resource.RLIMIT_AS, (limit, limit))\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    result = run("info", tmp_path / "m", status=1, env=environment)
    assert result.stderr.splitlines()[-1].startswith("Error: out of memory")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_dynet_running_out_of_memory_in_a_worker_gives_a_message(dev_file, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import resource\n"
        "from imsurreal.nn.weights import Weights\n"
        "resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))\n"
        "Weights.large_embeddings = lambda self, *_: self.collection.add_parameters((30_000, 30_000))\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]), "OPENBLAS_NUM_THREADS": "1"}
    result = run("train", "-t", dev_file, "-m", tmp_path / "m", "--tasks", "space", status=1, env=environment)
    assert result.stderr.splitlines()[-1].startswith("Error: out of memory")
