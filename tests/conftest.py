"""A toy treebank, and models trained on it once for the whole run."""

import shutil
import tarfile
from pathlib import Path

import pytest
import toy

import imsurreal
from imsurreal.inputs.task.prepare import prepare_file

QUICK = {"max_step": 1200, "eval_every": 600, "width": 24, "dropout": 0.0, "learning_rate": 0.01}


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A copy of the files that version 0.1.0 saved, and in a folder those of 0.2.0, with the models unpacked."""
    folder = shutil.copytree(Path(__file__).parent / "released", tmp_path_factory.mktemp("released") / "files")
    for path in list(folder.rglob("models.tar.xz")):
        with tarfile.open(path) as archive:
            archive.extractall(path.parent, filter="data")
    return folder


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    """A folder of files under their official names, UD and shared-task alike."""
    folder = tmp_path_factory.mktemp("treebank")
    (folder / "T1").mkdir()
    (folder / "T2").mkdir()
    (folder / "UD").mkdir()
    for seed, (split, size) in enumerate({"train": 300, "dev": 40, "test": 40}.items()):
        ud = folder / "UD" / f"en_toy-ud-{split}.conllu"
        ud.write_text(toy.treebank(size, seed), encoding="utf-8")
        prepare_file(ud, folder / "T1" / ud.name, blind=True)
        prepare_file(ud, folder / "T2" / f"{ud.stem}_DEEP.conllu", "deep", blind=True)
    return folder


@pytest.fixture(scope="session")
def train_file(treebank):
    return treebank / "UD" / "en_toy-ud-train.conllu"


@pytest.fixture(scope="session")
def dev_file(treebank):
    return treebank / "UD" / "en_toy-ud-dev.conllu"


@pytest.fixture(scope="session")
def model(train_file, dev_file, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "toy.safetensors"
    imsurreal.train(train_file, path, dev_file, changes=QUICK, jobs=2)
    return path


@pytest.fixture(scope="session")
def deep_model(train_file, dev_file, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "toy-deep.safetensors"
    imsurreal.train(train_file, path, dev_file, track="deep", changes=QUICK, jobs=2)
    return path
