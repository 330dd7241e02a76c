"""`download`, against a server that the tests start on loopback."""

import io
import os
import tarfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from support import DATA, needs_data, run

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.download import download_treebank, repository_of


def archive(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


EWT = archive({f"en_ewt-ud-{split}.conllu": split for split in ("dev", "test", "train")} | {"README.md": ""})
PARTS = {"nl_x-ud-train-b.conllu": "b", "nl_x-ud-train-a.conllu": "a", "nl_x-ud-test.conllu": "t"}
PARTS |= {"nl_x-ud-train-wt10.conllu": "e", "nl_x-ud-train-wt2.conllu": "d", "nl_x-ud-train-news.conllu": "c"}
STRAYS = {"nl_x-ud-test-old.conllu": "?", "nl_x-ud-test-v2.conllu": "?"}
WRONG_CHECKSUM = EWT[:-8] + bytes(4) + EWT[-4:]
ARCHIVES = {
    ("UD_English-EWT", "2.3"): EWT,
    ("UD_English-EWT", "2.4"): EWT[: len(EWT) // 2],
    ("UD_English-EWT", "2.5"): b"<html>Sign in</html>",
    ("UD_English-EWT", "2.6"): archive({"README.md": "", "drafts/en_ewt-ud-dev.conllu": ""}),
    ("UD_English-EWT", "2.7"): None,
    ("UD_English-EWT", "2.8"): WRONG_CHECKSUM,
    ("UD_Dutch-X", "2.16"): archive(PARTS | STRAYS),
}


class Repositories(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.mishaps:
            status, body = self.server.mishaps.pop(0)
            if status:
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)
            return
        bodies = {f"/{name}/archive/refs/tags/r{tag}.tar.gz": body for (name, tag), body in ARCHIVES.items()}
        self.send_response(200 if bodies.get(self.path) else 500 if self.path in bodies else 404)
        self.end_headers()
        self.wfile.write(bodies.get(self.path) or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("imsurreal.formats.download.RETRY_PAUSES", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Repositories) as server:
        server.requests, server.mishaps = 0, []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def mirror(server):
    return f"http://127.0.0.1:{server.server_port}"


def test_passing_failures_are_tried_again_and_lasting_ones_are_not(tmp_path, server, mirror):
    server.mishaps = [(503, b""), (None, b""), (200, WRONG_CHECKSUM)]
    assert [path.read_text() for path in download_treebank("en_ewt", tmp_path, "2.3", mirror)] == [
        "train",
        "dev",
        "test",
    ]
    server.mishaps = [(403, b"")]
    with pytest.raises(InputError, match="403"):
        download_treebank("en_ewt", tmp_path, "2.3", mirror)
    assert server.requests == 5


def test_command(tmp_path, mirror):
    folder = tmp_path / "new"
    printed = run("download", "en_ewt", "-o", folder, "--mirror", mirror).stdout.splitlines()
    assert printed == [str(folder / f"en_ewt-ud-{split}.conllu") for split in ("train", "dev", "test")]
    assert [path.read_text() for path in sorted(folder.iterdir())] == ["dev", "test", "train"]


def test_any_repository_with_train_in_parts_and_no_dev(tmp_path, mirror):
    for _ in range(2):
        paths = download_treebank("UD_Dutch-X", tmp_path, "2.16", mirror + "/")
        assert {path.name: path.read_text() for path in paths} == {
            "nl_x-ud-train.conllu": "abcde",
            "nl_x-ud-test.conllu": "t",
        }


@pytest.mark.parametrize(
    ("release", "message"),
    [
        ("1.0", "not found"),
        ("2.4", "not a whole"),
        ("2.5", "not a whole"),
        ("2.6", "no train"),
        ("2.7", "500"),
        ("2.8", "CRC check"),
    ],
)
def test_a_failure_leaves_the_folder_as_it_was(tmp_path, mirror, release, message):
    (old := tmp_path / "en_ewt-ud-dev.conllu").write_text("old")
    with pytest.raises(InputError, match=message):
        download_treebank("en_ewt", tmp_path, release, mirror)
    assert (os.listdir(tmp_path), old.read_text()) == ([old.name], "old")


def test_bad_settings(tmp_path, mirror):
    with pytest.raises(SettingError, match="unknown treebank"):
        download_treebank("english", tmp_path, "2.3", mirror)
    with pytest.raises(SettingError, match="a release is"):
        download_treebank("en_ewt", tmp_path, "latest", mirror)
    with pytest.raises(SettingError, match="a mirror is"):
        download_treebank("en_ewt", tmp_path, "2.3", mirror.removeprefix("http://"))


@needs_data
def test_every_treebank_in_the_data_has_a_repository():
    names = {path.name.split("-")[0] for path in (DATA / "UD").iterdir()}
    assert len(set(map(repository_of, names))) == len(names) > 20
