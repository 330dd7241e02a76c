"""What version 0.1.0 offered still works, and what it saved still opens. See released/README.md for the files."""

import builtins
import json
import shutil
from pathlib import Path

import interface
import pytest
from click.testing import CliRunner

import imsurreal
from imsurreal.cli import cli
from imsurreal.settings import Settings
from imsurreal.stages.base import Stage
from imsurreal.stages.complete.stage import Completion

RELEASED = Path(__file__).parent.parent / "released"
INTERFACE, OUTPUTS, PRINTED = (
    json.loads((RELEASED / f"{name}.json").read_text(encoding="utf-8")) for name in ("interface", "outputs", "commands")
)
STAGES = {"tsp", "tsp-full", "lin", "lin-full", "swap", "gen", "tsp2", "inf", "con", "case", "space"}


@pytest.fixture(scope="module")
def today(released):
    return json.loads(json.dumps(interface.describe(released)))


@pytest.fixture
def call(released, monkeypatch):
    """Runs a command in the folder of the released files, and in this process, which is quicker."""
    monkeypatch.chdir(released)
    for tuning in ("freeze", "set_threshold"):  # `realize` tunes the collector for a process of its own
        monkeypatch.setattr(f"gc.{tuning}", lambda *_: None)

    def call(*arguments):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result

    return call


def assert_accepts_as_much(old, new, name):
    """Of a command's option or argument."""
    assert new["values"] == old["values"], name
    assert old["required"] or not new["required"], name
    assert new["multiple"] or not old["multiple"], name
    assert old["default"] in (None, new["default"]) or not (old["default"] or new["default"]), name
    assert not new["choices"] or (old["choices"] and set(old["choices"]) <= set(new["choices"])), name


@pytest.mark.parametrize("command", INTERFACE["commands"])
def test_a_command_keeps_its_options_and_arguments(command, today):
    old, new = INTERFACE["commands"][command], today["commands"][command]
    for flag, option in old["options"].items():
        assert_accepts_as_much(option, new["options"][flag], flag)
    for place, argument in enumerate(old["arguments"]):
        assert_accepts_as_much(argument, new["arguments"][place], f"argument {place + 1}")
    added = new["arguments"][len(old["arguments"]) :]
    added += [option for flag, option in new["options"].items() if flag not in old["options"]]
    assert not any(each["required"] for each in added)


def test_every_public_name_is_still_there():
    assert set(INTERFACE["all"]) <= set(imsurreal.__all__)
    assert [name for name in INTERFACE["all"] if not callable(getattr(imsurreal, name))] == []


@pytest.mark.parametrize("name", INTERFACE["signatures"])
def test_a_function_takes_what_it_took(name, today):
    old, new = INTERFACE["signatures"][name], today["signatures"][name]
    by_name = {each["name"]: each for each in new}
    for parameter in old:
        now = by_name.pop(parameter["name"])
        assert now["kind"] in (parameter["kind"], "POSITIONAL_OR_KEYWORD")
        assert parameter["required"] or (not now["required"] and now["default"] == parameter["default"]), now
    positional = [each["name"] for each in old if each["kind"].startswith("POSITIONAL")]
    assert [each["name"] for each in new[: len(positional)]] == positional
    assert [each for each in by_name.values() if each["required"] and not each["kind"].startswith("VAR")] == []


@pytest.mark.parametrize("name", INTERFACE["attributes"])
def test_an_object_keeps_its_attributes(name, today):
    assert set(INTERFACE["attributes"][name]) - set(today["attributes"][name]) == set()


@pytest.mark.parametrize("name", INTERFACE["errors"])
def test_an_error_is_caught_as_it_was(name):
    for base in INTERFACE["errors"][name][1:]:
        assert issubclass(getattr(imsurreal, name), getattr(builtins, base))


def test_settings_keep_their_flat_names():
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in INTERFACE["settings"].items()}
    for settings in (Settings(), Settings(**values)):
        assert {name: getattr(settings, name) for name in values} == values


def test_the_models_cover_every_stage_speller_and_recipe(call):
    models = [json.loads(call("info", f"models/{name}.safetensors", "--json").stdout) for name in OUTPUTS]
    stages = [stage for model in models for stage in model["stages"]]
    inflections = [stage["settings"] for stage in stages if stage["task"] == "inf"]
    assert {model["format"] for model in models} == {1}
    assert {model["recipe"] for model in models} == {"default", "sr19", "thesis"}
    assert {stage["task"] for stage in stages} == STAGES
    assert {settings["speller"] for settings in inflections} == {"tags", "steps"}
    assert {settings["sandhi"] for settings in inflections} == {True, False}


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_model_says_what_it_said(name, released, monkeypatch):
    # Version 0.1.0 ranked only orders. Other function words now stand between them.
    monkeypatch.setattr(Completion, "alternatives", Stage.alternatives)
    expected = OUTPUTS[name] | {"scores": pytest.approx(OUTPUTS[name]["scores"], rel=1e-3, abs=1e-3)}
    assert interface.outputs(released / "models" / f"{name}.safetensors", released) == expected


@pytest.mark.parametrize("command", PRINTED)
def test_a_command_prints_what_it_printed(command, call):
    assert call(*command.split()).stdout == PRINTED[command]


def test_pred_goes_on_from_a_released_prediction(call, tmp_path):
    call("pred", "-m", "models/forms.safetensors", "-i", "ordered.pred", "-p", tmp_path / "inflected.pred")
    assert (
        call("detokenize", tmp_path / "inflected.pred", "-", "en").stdout == PRINTED["detokenize inflected.pred - en"]
    )


@pytest.mark.parametrize(("track", "task"), [("shallow", "inf"), ("deep", "gen")])
def test_an_aligned_file_still_trains(track, task, tmp_path):
    aligned = RELEASED / f"{track}.aligned"
    result = imsurreal.train(aligned, tmp_path / "m", aligned, tasks=[task], changes={"max_step": 12, "width": 8})
    assert result.steps == {task: 12}
    assert (result.model.about["track"], result.model.about["train"][0]["sentences"]) == (track, 12)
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
