"""`run_all.sh`, with the environment that runs the tests, and a server on loopback in place of GitHub."""

import io
import os
import re
import subprocess
import sys
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
import toy
from support import ROOT

QUICK = ["--max-step", "300", "--hid-dim", "16", "--tasks", "tsp+inf+case+space"]


def publish(mirror, repository, files):
    tags = mirror / repository / "archive/refs/tags"
    tags.mkdir(parents=True)
    with tarfile.open(tags / "r2.17.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))


@pytest.fixture
def run_all(tmp_path):
    """The script is told of an environment that is set up already, and whose programs are this one's."""
    (venv := tmp_path / "venv" / "bin").mkdir(parents=True)
    for name, arguments in (("python", ""), ("imsurreal", "-m imsurreal")):
        (venv / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" {arguments} "$@"\n')
        (venv / name).chmod(0o755)
    for stamp in ("built", "built[models]"):
        (venv.parent / stamp).touch()
    (mirror := tmp_path / "mirror").mkdir()
    sizes = {"train": 60, "dev": 10, "test": 10}
    splits = {f"en_toy-ud-{split}.conllu": toy.treebank(size, seed) for seed, (split, size) in enumerate(sizes.items())}
    publish(mirror, "UD_English-Toy", splits)
    publish(mirror, "UD_English-Small", {"en_small-ud-test.conllu": toy.treebank(2, 0)})
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = {"VENV": str(venv.parent), "MIRROR": f"http://127.0.0.1:{server.server_port}"}
        environment = os.environ | settings | {"no_proxy": "127.0.0.1", "RELEASE": ""}
        yield lambda *arguments: subprocess.run(
            [ROOT / "run_all.sh", *arguments], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
        server.shutdown()


def test_a_repository_is_downloaded_once_trained_on_and_scored(run_all, tmp_path):
    result = run_all("UD_English-Toy", *QUICK)
    found = re.fullmatch(r"en_toy-ud-test.conllu\tBLEU ([0-9.]+)\tblemished ([0-9.]+)%\n", result.stdout)
    assert found, result.stderr
    assert float(found[1]) > 30
    assert float(found[2]) <= 100
    assert (tmp_path / "runs/en_toy-shallow/model.safetensors").is_file()

    (tmp_path / "mirror/UD_English-Toy/archive/refs/tags/r2.17.tar.gz").unlink()
    assert "blemished" in run_all("UD_English-Toy", "--max-step", "5", "--tasks", "tsp+inf").stdout
    from_folder = run_all("runs/data", "--max-step", "5", "--tasks", "tsp")
    assert re.fullmatch(r"en_toy-ud-test.conllu\tBLEU [0-9.]+\n", from_folder.stdout)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("UD_English-Small", "has no train file"), ("UD_English-None", "was not found"), ("German", "nor a name such as")],
)
def test_what_cannot_be_trained_on(run_all, name, cause):
    result = run_all(name)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_models_says_which_sources_are_missing(run_all):
    result = run_all("models", "mirror", "fr", "--out", "built")
    assert (result.returncode, result.stdout) == (1, "")
    assert "fr_sequoia-ud-train.conllu of fr_sequoia 2.16, release 2.16, from https://github.com/" in result.stderr
    assert "en_ewt" not in result.stderr
