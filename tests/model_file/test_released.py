"""What the releases documented still works, and what they saved still opens. See released/README.md for the files."""

import json
import shutil
from pkgutil import resolve_name

import interface
import pytest
from click.testing import CliRunner
from support import ROOT

import imsurreal
from imsurreal.cli import cli
from imsurreal.model_file import load_model, save_model

RELEASED = ROOT / "tests" / "released"
FOLDERS = {"0.1.0": ".", "0.2.0": "0.2.0"}
# By module, what the user docs of 0.2.0 import or name.
DOCUMENTED = {
    "imsurreal": "load load_ensemble read build_tree to_token_list train Word Node InputError SettingError",
    "imsurreal:Realizer": "realize realize_all nbest sample likelihood trace order",
    "imsurreal.analysis.freedom": "measure_freedom",
    "imsurreal.analysis.length": "measure_length",
    "imsurreal.analysis.report": "page",
    "imsurreal.analysis.systems": "measure_errors",
    "imsurreal.analysis.treebank": "read_attested",
    "imsurreal.model_file": "load_model save_model",
    "imsurreal.scoring.bleu": "corpus_bleu",
    "imsurreal.scoring.scores": "score_files score_drafts",
    "imsurreal.settings": "Settings",
    "imsurreal.stages": "register_stage",
}


def stored(version, name):
    return json.loads((RELEASED / FOLDERS[version] / f"{name}.json").read_text(encoding="utf-8"))


def each_of(name):
    return [(version, key) for version in FOLDERS for key in stored(version, name)]


@pytest.fixture
def call(released, monkeypatch):
    """Runs a command in the folder of a release's files, and in this process, which is quicker."""
    for tuning in ("freeze", "set_threshold"):  # `realize` tunes the collector for a process of its own
        monkeypatch.setattr(f"gc.{tuning}", lambda *_: None)

    def call(*arguments, version="0.1.0"):
        monkeypatch.chdir(released / FOLDERS[version])
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result

    return call


def test_every_command_keeps_its_options():
    today = interface.options()
    for command, options in stored("0.2.0", "options").items():
        assert options.items() <= today[command].items(), command


@pytest.mark.parametrize("home", DOCUMENTED)
def test_every_documented_name_is_still_there(home):
    assert [name for name in DOCUMENTED[home].split() if not callable(getattr(resolve_name(home), name, None))] == []


@pytest.mark.parametrize(("version", "name"), each_of("outputs"))
def test_a_model_says_what_it_said_and_does_so_when_saved_again(version, name, released, tmp_path):
    folder, expected = released / FOLDERS[version], stored(version, "outputs")[name]
    save_model(model := load_model(folder / "models" / f"{name}.safetensors"), tmp_path / "again")
    assert (model.about["version"], model.format) == (version, 1 if version == "0.1.0" else 2)
    for path in (folder / "models" / f"{name}.safetensors", tmp_path / "again"):
        found = interface.outputs(path, folder)
        assert found["texts"] == expected["texts"]
        if model.about["track"] == "shallow":  # a deep result is now scored by its last ordering, and not its first
            assert found["scores"] == pytest.approx(expected["scores"], rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(("version", "command"), each_of("commands"))
def test_a_command_prints_what_it_printed(version, command, call):
    assert call(*command.split(), version=version).stdout == stored(version, "commands")[command]


@pytest.mark.parametrize("version", FOLDERS)
def test_pred_goes_on_from_a_released_prediction(version, call, tmp_path):
    call("pred", "-m", "models/forms.safetensors", "-i", "ordered.pred", "-p", tmp_path / "new", version=version)
    expected = stored(version, "commands")["detokenize inflected.pred - en"]
    assert call("detokenize", tmp_path / "new", "-", "en").stdout == expected


def test_a_card_names_the_extra_file_of_a_released_model(call):
    card = call("info", "models/default.safetensors", "--card", version="0.2.0").stdout
    assert "| Extra | en_toy-ud-dev.conllu |" in card


@pytest.mark.parametrize("version", FOLDERS)
def test_a_released_model_can_be_continued(version, released, tmp_path):
    folder, changes = released / FOLDERS[version], {"max_step": 1, "learning_rate": 1e-9}
    earlier = folder / "models/default.safetensors"
    imsurreal.train(folder / "ud.conllu", tmp_path / "m", init=earlier, tasks=["inf", "space"], changes=changes)
    assert interface.outputs(tmp_path / "m", folder)["texts"][3] == stored(version, "outputs")["default"]["texts"][3]


@pytest.mark.parametrize(("version", "sentences"), [("0.1.0", 12), ("0.2.0", 6)])
@pytest.mark.parametrize(("track", "task"), [("shallow", "inf"), ("deep", "gen")])
def test_an_aligned_file_still_trains(version, sentences, track, task, tmp_path):
    aligned = RELEASED / FOLDERS[version] / f"{track}.aligned"
    result = imsurreal.train(aligned, tmp_path / "m", aligned, tasks=[task], changes={"max_step": 12, "width": 8})
    assert result.steps == {task: 12}
    assert (result.model.about["track"], result.model.about["train"][0]["sentences"]) == (track, sentences)
    assert len(result.cpu_seconds) == len(result.model.stages) == 1


def test_a_result_folder_is_finished_and_gives_its_tables(call, tmp_path):
    def rows(tables):
        return [line for line in tables.splitlines() if line.startswith("| en_gum")]

    out = shutil.copytree(RELEASED / "replication" / "out", tmp_path / "out")
    expected = rows((out / "tables.md").read_text(encoding="utf-8"))
    options = ["--recipes", "default", "--tables", "1,3,lin*", "--tables-only"]
    result = call("replicate", "--data", "replication/data", "--out", out, *options)
    assert result.stderr.startswith("0 of 2 jobs are still to do")
    assert rows(result.stdout) == expected != []
