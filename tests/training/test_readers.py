import pytest
from support import run

import imsurreal
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import STAGES, stage_class
from imsurreal.training.data import read_dev
from imsurreal.training.readers import READERS, reads
from imsurreal.training.recipes import find_recipe


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"changes": {"beam_size": 4}}, r"beam_size does nothing in tsp\+.*: it is read only by lin, lin-full$"),
        ({"changes": {"whole_words": True, "speller": "steps"}}, "whole_words does nothing"),
        ({"changes": {"whole_words": True}, "recipe": "sr19"}, "whole_words does nothing"),
        ({"changes": {"patience": 4}}, "patience does nothing .* only with eval_every"),
        ({"changes": {"insertion_bonus": 1}}, "read only by gen"),
        ({"changes": {"features": ["upos"], "word_dropout": 0.1}}, "only with the feature lemma"),
        ({"changes": {"lexicon": False}, "tasks": ["tsp"]}, "lexicon does nothing in tsp"),
        ({"changes": {"language": "fr"}}, "language cannot be changed"),
        ({"changes": {"treebanks": 2}}, "treebanks cannot be changed"),
        ({"tasks": ["tsp", "tsp2"], "track": "deep"}, "tsp2 needs the function words, .*: add gen"),
    ],
)
def test_what_would_do_nothing_or_cannot_run_is_refused(options, message, dev_file, tmp_path):
    with pytest.raises(imsurreal.SettingError, match=message):
        imsurreal.train(dev_file, tmp_path / "m", **options)
    assert not list(tmp_path.iterdir())


def test_a_later_stage_may_be_trained_alone_and_a_low_patience_needs_no_interval(dev_file, tmp_path):
    options = ["--track", "deep", "--tasks", "tsp2", "--patience", 1, "--max-step", 2, "--hid-dim", 8]
    assert "Training tsp2" in run("train", "-t", dev_file, "-m", tmp_path / "m", *options).stderr


def test_a_script_for_the_original_is_only_warned(dev_file, tmp_path):
    command, message = (
        ["train", "-t", dev_file, "-m", tmp_path / "m", "--task", "tsp"],
        "the setting beam_size does nothing",
    )
    assert f"Error: {message}" in run(*command, "--max-step", 1, "--beam-size", 2, status=2).stderr
    assert f"Warning: {message}" in run(*command, "--max_step", 1, "--beam_size", 2).stderr


@pytest.mark.parametrize("task", STAGES)
def test_no_setting_that_a_stage_reads_is_refused(task, dev_file):
    read = set()

    class Watched(Settings):
        def __getattribute__(self, name):
            read.add(name)
            return super().__getattribute__(name)

    track = stage_class(task).track or "shallow"
    references = read_dev(dev_file, track, "en").references[:8]
    settings = find_recipe("default", track).settings(task, {"width": 8})
    watched = Watched(**vars(settings))
    read.clear()
    kind = stage_class(task, watched)
    stage = kind(Weights(1), watched, kind.build_tables([references], watched))
    stage.score(references)
    stage.loss(references[0], TrainingMode(0.0))
    read -= {"head_vector"} if task == "tsp-full" else set()  # it looks, but a whole sentence has no head
    assert "marks" in read or "language" in read
    assert [name for name in read & READERS.keys() if READERS[name].tasks and not reads(task, settings, name)] == []
