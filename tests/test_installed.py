"""Every command, run from an installed wheel and away from the checkout. `.ci/run` sets that up."""

import io
import os
import shlex
import shutil
import subprocess
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import click
import interface
import pytest
import toy
from support import ROOT

from imsurreal.training.data import rows_checksum

INSTALLED = Path(os.environ.get("IMSURREAL_INSTALLED", ""))
needs_wheel = pytest.mark.skipif(not INSTALLED.name, reason="IMSURREAL_INSTALLED names no environment with the wheel")

# A call, in a copy of tests/released and examples; the file that it writes, or - for its output; and a part of that.
CALLS = [
    ("realize examples/shallow.conllu --jobs 2", "-", (ROOT / "examples" / "shallow.txt").read_text()),
    ("realize examples/deep.conllu -m en-deep", "-", (ROOT / "examples" / "deep.txt").read_text()),
    ("realize examples/ud.conllu --to conllu", "-", "\totters\totter\t"),
    ("train -t ud.conllu -d ud.conllu -m new --max-step 12 --hid-dim 8 --jobs 2", "new", "dev_bleu"),
    ("evaluate ud.conllu ud.conllu", "-", "100.00"),
    ("prepare examples/ud.conllu --blind", "-", (ROOT / "examples" / "shallow.conllu").read_text()),
    ("check examples/ud.conllu", "-", "The input fits"),
    ("score examples/ud.conllu", "-", "log_probability\tentropy"),
    ("models", "-", "Japanese"),
    ("info fr", "-", "fr_sequoia"),
    ("info lv --card", "-", "Latvian"),
    ("analyze freedom ud.conllu --html page.html", "page.html", "nsubj"),
    ("analyze length ud.conllu -m en --plots plots --plot-format pdf", "plots/*.pdf", "%PDF"),
    ("analyze errors ud.conllu inflected.pred --html page.html", "page.html", "<style"),
    ("reorder examples/ud.conllu --order opt", "-", "\totters\totter\t"),
    ("replicate --data replication/data --out new --recipes default --tables lin*", "new/tables.md", "83.69 → "),
    ("align examples/ud.conllu examples/shallow.conllu", "-", "otters"),
    ("pred -m en -i examples/shallow.conllu", "-", "otters"),
    ("detokenize inflected.pred - en --to text", "-", "the old apples.\n"),
    ("ensemble voted inflected.pred ordered.pred inflected.pred", "voted", "apples"),
]
TESTED_APART = ("download", "build", "parse")
ON_A_CLUSTER = """
import subprocess, sys
from distributed import LocalCluster

options = dict(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0")
options["worker_dashboard_address"] = "127.0.0.1:0"
with LocalCluster(**options) as cluster:
    subprocess.run([*sys.argv[1:], "--scheduler", cluster.scheduler_address], check=True)
"""


@pytest.fixture
def call(released, tmp_path):
    shutil.copytree(released, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "no_proxy": "127.0.0.1"
    }

    def call(program, *arguments):
        command = [INSTALLED / "bin" / program, *arguments]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        assert "Traceback" not in result.stderr
        return result.stdout

    return call


def test_every_command_has_a_call():
    lines = [f"imsurreal {line} " for line, _, _ in CALLS] + [f"imsurreal {name} " for name in TESTED_APART]
    names = [name for name, command in interface.commands().items() if not isinstance(command, click.Group)]
    assert [name for name in names if not any(line.startswith(f"{name} ") for line in lines)] == []


@needs_wheel
@pytest.mark.parametrize(("line", "written", "expected"), CALLS, ids=[line for line, _, _ in CALLS])
def test_a_command(line, written, expected, call, tmp_path):
    output = call("imsurreal", *shlex.split(line))
    if written == "-":
        assert expected in output
    else:
        assert expected.encode() in min(tmp_path.glob(written)).read_bytes()


@needs_wheel
def test_download(call, tmp_path):
    tags, text = tmp_path / "mirror/UD_English-EWT/archive/refs/tags", toy.treebank(1, 0).encode()
    tags.mkdir(parents=True)
    with tarfile.open(tags / "r2.3.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("top/en_ewt-ud-test.conllu")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            call("imsurreal", "download", "en_ewt", "--mirror", f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()
    assert (tmp_path / "en_ewt-ud-test.conllu").read_bytes() == text


@needs_wheel
def test_build(call, tmp_path):
    file = f'{{ file = "ud.conllu", sha256 = "{rows_checksum(tmp_path / "ud.conllu")}" }}'
    model = 'stages = ["tsp"]\ntrain = "toy"\ndev = "toy"\nsettings = { max_step = 12, width = 8 }'
    source = f'release = "1"\npublished = "here"\ntrain = {file}\ndev = {file}'
    (tmp_path / "recipes.toml").write_text(f"[models.new]\n{model}\n[sources.toy]\n{source}\n")
    call("imsurreal", "build", "recipes.toml", ".")
    assert "ud.conllu (1)" in (tmp_path / "new" / "README.md").read_text(encoding="utf-8")


@needs_wheel
def test_parse_names_the_parser_that_it_lacks():
    command = [INSTALLED / "bin" / "imsurreal", "parse", "--parser", "stanza:en"]
    result = subprocess.run(command, input="", capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (1, "Error: the parser stanza:en needs stanza: pip install stanza\n")


@needs_wheel
def test_replicate_on_a_cluster(call):
    options = ["--data", "replication/data", "--out", "new", "--recipes", "default", "--tables", "lin*"]
    assert "83.69 → " in call("python", "-c", ON_A_CLUSTER, INSTALLED / "bin" / "imsurreal", "replicate", *options)


@needs_wheel
def test_the_wheel_holds_every_file_of_the_package_and_the_models(call):
    package = Path(call("python", "-c", "import imsurreal; print(imsurreal.__path__[0])").strip())
    assert package.resolve().is_relative_to(INSTALLED.resolve())
    for source, target in ((ROOT / "imsurreal", package), (ROOT / "models", package / "models")):
        files = [path for path in source.rglob("*") if path.is_file() and path.suffix not in (".pyc", ".so")]
        assert [path for path in files if not (target / path.relative_to(source)).is_file()] == []


@needs_wheel
def test_the_wheel_declares_and_holds_the_models_licences():
    [folder] = INSTALLED.glob("lib/*/site-packages/imsurreal-*.dist-info")
    metadata = (folder / "METADATA").read_text(encoding="utf-8")
    assert "License-Expression: MIT AND CC-BY-4.0 AND CC-BY-SA-4.0 AND LGPLLR" in metadata
    texts = {path.name for path in (ROOT / "models" / "licences").glob("*.txt")}
    assert {path.name for path in (folder / "licenses").rglob("*") if path.is_file()} == {"LICENSE", *texts}
