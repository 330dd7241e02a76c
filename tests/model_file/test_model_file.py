import json
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors import safe_open
from safetensors.numpy import save_file
from support import ROOT, run

import imsurreal
from imsurreal.cli import cli
from imsurreal.model_file import FORMAT_VERSION, Model, SavedStage, load_model, save_model
from imsurreal.model_file.container import pack, unpack
from imsurreal.settings import Settings


def small_model(weights=(), tables=(), **about):
    record = {"step": 1, "measure": "BLEU", "dev": 0.0}
    return Model([SavedStage("swap", Settings(), dict(tables), dict(weights), record)], about)


def info(*arguments):
    result = CliRunner().invoke(cli, ["info", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.fixture
def format_1(released):
    return released / "models" / "default.safetensors"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


@pytest.fixture
def awkward_weights():
    """Rows of every magnitude, a row of zeros, and arrays that do not lie in row order."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(400, 16)) * np.logspace(-9, 3, 400)[:, None]
    rows[7] = 0
    arrays = {"rows": rows, "turned": rng.normal(size=(40, 50)).T, "small": rows[-3:], "vector": rng.normal(size=2000)}
    return {name: array.astype(np.float32) for name, array in arrays.items()}


@pytest.mark.parametrize("bits", [None, 8, 16])
def test_saving_what_was_loaded_gives_the_same_bytes(bits, awkward_weights, path, tmp_path):
    save_model(small_model(awkward_weights, {"z": ["é"], "a": {"b": 0.1}}, language="fr"), path, bits=bits)
    for asked in (None, bits):
        save_model(load_model(path), tmp_path / "copy", bits=asked)
        assert (tmp_path / "copy").read_bytes() == path.read_bytes()


def test_arrays_keep_their_type_and_values(awkward_weights, path):
    weights = awkward_weights | {"half": np.ones(3, np.float16)}
    save_model(small_model(weights), path)
    loaded = load_model(path).stages[0].weights
    assert loaded.keys() == weights.keys()
    for name, array in weights.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)


def test_eight_bits_round_each_row_by_its_own_scale(awkward_weights, path):
    save_model(small_model(awkward_weights), path, bits=8)
    with safe_open(path, "numpy") as file:
        stored = {name: file.get_tensor(f"0/{name}").dtype.name for name in awkward_weights}
    assert stored == {"rows": "int8", "turned": "int8", "small": "float16", "vector": "float16"}
    loaded = load_model(path).stages[0].weights
    for name in ("rows", "turned"):
        errors, largest = abs(loaded[name] - awkward_weights[name]).max(axis=1), abs(awkward_weights[name]).max(axis=1)
        assert all(errors <= np.maximum(largest / 253, 4e-5))


def test_a_model_in_eight_bits_says_the_same(path):
    save_model(load_model("en"), path, bits=8)
    assert path.stat().st_size < 2 * sum(
        each.size for stage in load_model(path).stages for each in stage.weights.values()
    )
    realizer = imsurreal.load(path)
    texts = [realizer.realize(tree).text for tree in imsurreal.read(ROOT / "examples" / "shallow.conllu")]
    assert texts == (ROOT / "examples" / "shallow.txt").read_text().splitlines()


def test_other_numbers_of_bits_are_refused(path):
    with pytest.raises(imsurreal.SettingError, match="8 or 16 bits"):
        save_model(small_model(), path, bits=4)
    assert not path.exists()


def test_tables_are_compressed_and_out_of_the_header(path):
    tables = {"forms": {f"лодка{number}": [f"лодки{number}"] for number in range(20_000)}}
    save_model(small_model(tables=tables), path)
    assert int.from_bytes(path.read_bytes()[:8], "little") < 5000
    assert path.stat().st_size < len(json.dumps(tables, ensure_ascii=False)) / 3
    assert load_model(path).stages[0].tables == tables


def test_format_1_is_saved_as_format_2_with_nothing_lost(format_1, path):
    save_model(old := load_model(format_1), path)
    new = load_model(path)
    assert (old.format, new.format, new.about) == (1, 2, old.about)
    for before, after in zip(old.stages, new.stages, strict=True):
        assert replace(after, weights={}) == replace(before, weights={})
        np.testing.assert_equal(after.weights, before.weights)


def test_every_cut_and_every_changed_byte_is_refused(path):
    save_model(small_model({"bias": np.ones(3, np.float16)}, {"lemmas": ["owl"]}, seed=1), path)
    whole = path.read_bytes()
    for place, byte in enumerate(whole):
        other = ord("\t") if byte == ord(" ") else byte ^ 1  # JSON reads a tab as it does a space
        for damaged in (whole[:place], whole[:place] + bytes([other]) + whole[place + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(imsurreal.InputError) as refusal:
                load_model(path)
            assert str(path) in str(refusal.value)


def test_a_damaged_file_of_format_1_is_refused(format_1, path):
    whole, rng = format_1.read_bytes(), random.Random(0)
    for place in [0, 4, 8, *(rng.randrange(len(whole)) for _ in range(40))]:
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(imsurreal.InputError, match=str(path)):
                imsurreal.load(path)


@pytest.mark.parametrize(
    ("in_file", "in_stage", "named"),
    [
        ({"format": 99}, {}, "model format 99"),
        ({}, {"task": "rhyme"}, "rhyme"),
        ({}, {"settings": {"metre": "iambic"}}, "metre"),
    ],
)
def test_a_newer_file_is_called_newer(in_file, in_stage, named, path):
    save_model(small_model(), path)
    description, tensors = unpack(path, "model", FORMAT_VERSION)
    description["stages"][0] |= in_stage
    path.write_bytes(pack(description | in_file, tensors))
    with pytest.raises(imsurreal.InputError, match=f"is from a newer imsurreal: .*{named}.*upgrade"):
        load_model(path)


def test_a_newer_format_may_have_other_number_types_and_no_checksum(path):
    tensor = {"dtype": "I3", "shape": [8], "data_offsets": [0, 3]}
    header = json.dumps({"__metadata__": {"imsurreal": '{"format": 3}'}, "0/bias": tensor}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + b"abc")
    with pytest.raises(imsurreal.InputError, match="is from a newer imsurreal"):
        load_model(path)


def test_other_files_are_named_for_what_they_are(tmp_path):
    (tmp_path / "old").write_bytes(pickle.dumps({"vocabulary": ["owl"]}))
    save_file({"weight": np.zeros(2)}, tmp_path / "foreign")
    for name, message in (("old", "original IMSurReal"), ("foreign", "not an imsurreal model"), ("no", "no model")):
        assert message in run("realize", "-m", tmp_path / name, stdin="", status=1).stderr


def test_info_gives_the_files_own_format_its_data_and_its_stages(format_1):
    shown = info(format_1)
    assert shown.startswith("format     1\n")
    assert "file en_toy-ud-train.conllu, sentences 200, sha256 " in shown
    assert [line.split()[1] for line in shown.splitlines() if line.startswith("stage")][:2] == ["tsp:", "swap:"]


def test_info_gives_licences_credits_and_counts_of_what_training_saw(path):
    seen = {"relations": ["nsubj", "obj"], "features": ["Number=Plur"], "upos": ["NOUN"], "xpos": []}
    save_model(small_model(licences=["MIT", "LGPLLR"], credits=["Zoë", "Ann"], seen=seen), path, bits=8)
    assert info(path).splitlines()[:-1] == [
        "format     2",
        "licences   MIT, LGPLLR",
        "credits    Zoë",
        "credits    Ann",
        "seen       2 relations, 1 features, 1 upos, 0 xpos",
        "bits       8",
    ]
    assert json.loads(info(path, "--json"))["seen"] == seen
