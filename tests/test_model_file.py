import pickle
import random

import numpy as np
import pytest
from safetensors.numpy import save_file
from support import run

import imsurreal
from imsurreal import model_file
from imsurreal.model_file import load_model, save_model


def test_saving_what_was_loaded_gives_the_same_bytes(model, tmp_path):
    save_model(load_model(model), tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == model.read_bytes()


def test_any_cut_or_changed_byte_is_refused(model, tmp_path):
    whole, rng, path = model.read_bytes(), random.Random(0), tmp_path / "damaged"
    for place in [0, 4, 8, *(rng.randrange(len(whole)) for _ in range(40))]:
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(imsurreal.InputError, match=str(path)):
                imsurreal.load(path)


def test_a_newer_format_is_refused_by_name(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT_VERSION", 99)
        save_model(load_model(model), tmp_path / "m")
    assert "has model format 99" in run("info", tmp_path / "m", status=1).stderr


def test_other_files_are_named_for_what_they_are(tmp_path):
    (tmp_path / "old").write_bytes(pickle.dumps({"vocabulary": ["owl"]}))
    save_file({"weight": np.zeros(2)}, tmp_path / "foreign")
    for name, message in (("old", "original IMSurReal"), ("foreign", "not an imsurreal model"), ("no", "no model")):
        assert message in run("realize", "-m", tmp_path / name, stdin="", status=1).stderr


def test_info_gives_the_data_and_the_stages(model, train_file):
    shown = run("info", model).stdout
    assert f"file {train_file.name}, sentences 300, sha256 " in shown
    assert [line.split()[1] for line in shown.splitlines() if line.startswith("stage")][:2] == ["tsp:", "swap:"]
