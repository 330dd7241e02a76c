import gzip
import json
import multiprocessing
import random
import signal
import subprocess
import sys
from collections import Counter
from functools import partial
from itertools import islice

import pytest
import toy
from conftest import QUICK
from support import conllu, ordered, run

import imsurreal
from imsurreal.model_file import load_model
from imsurreal.settings import Settings
from imsurreal.syntax.draft import Reference
from imsurreal.training.data import load_data, read_corpus
from imsurreal.training.extra import ExtraData
from imsurreal.training.schedule import Schedule

TINY = QUICK | {"max_step": 200, "eval_every": 50, "dropout": 0.2}


def tasks_of(path):
    return [stage.task for stage in load_model(path).stages]


def test_a_treebank_gets_the_stages_that_it_needs(model, deep_model):
    assert tasks_of(model) == ["tsp", "swap", "inf", "con", "case", "space"]
    assert tasks_of(deep_model) == ["tsp", "swap", "gen", "tsp2", "inf", "con", "case", "space"]
    about = load_model(model).about
    assert (about["language"], about["track"]) == ("en", "shallow")
    assert about["swap"].startswith("kept")
    assert about["dev_bleu"] > 95


def test_stages_without_a_use_are_left_out(tmp_path):
    data = tmp_path / "plain.conllu"
    data.write_text(conllu("1 owls owl NOUN _ Number=Plur 2 nsubj\n2 hoot hoot VERB _ _ 0 root") * 30)
    result = run("train", "-t", data, "-m", tmp_path / "m", "--max-step", 60, "--hid-dim", 8)
    assert "holding out 1 sentences" in result.stderr
    assert tasks_of(tmp_path / "m") == ["tsp", "inf"]  # no capital, and a space after every token
    assert load_model(tmp_path / "m").about["language"] is None


def test_a_seed_gives_the_same_bytes_however_many_jobs_run(train_file, dev_file, tmp_path):
    for name, seed, jobs in (("a", 1, 1), ("b", 1, 2), ("c", 2, 1)):
        imsurreal.train(train_file, tmp_path / name, dev_file, tasks=["tsp", "inf"], seed=seed, jobs=jobs, changes=TINY)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    first, other = (load_model(tmp_path / name).stages[0].weights["words"] for name in "ac")
    assert (first != other).any()


def interrupt_at(task, step):
    def listen(progress):
        if progress.score and (progress.task, progress.step) == (task, step):
            raise KeyboardInterrupt

    return listen


def test_an_interrupted_run_keeps_its_best_model_and_resumes_exactly(train_file, dev_file, tmp_path):
    options = {"tasks": ["tsp", "inf", "case"], "changes": TINY}
    imsurreal.train(train_file, tmp_path / "whole", dev_file, **options)
    with pytest.raises(KeyboardInterrupt):
        imsurreal.train(train_file, tmp_path / "broken", dev_file, on_progress=interrupt_at("inf", 50), **options)
    assert tasks_of(tmp_path / "broken") == ["tsp", "inf"]
    assert "interrupted" in run("realize", dev_file, "-m", tmp_path / "broken").stderr

    heard = []
    imsurreal.train(train_file, tmp_path / "broken", dev_file, on_progress=heard.append, **options)
    assert [each.task for each in heard if each.score == "resumed"] == ["tsp", "inf"]
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


def test_an_interrupted_run_leaves_a_finished_model_whole(model, train_file, dev_file, tmp_path):
    target = tmp_path / "m"
    target.write_bytes(model.read_bytes())
    with pytest.raises(KeyboardInterrupt):
        imsurreal.train(train_file, target, dev_file, changes=TINY, on_progress=interrupt_at("tsp", 50))
    assert target.read_bytes() == model.read_bytes()
    assert tasks_of(tmp_path / "m.partial" / "best.safetensors") == ["tsp"]


def test_checkpoints_of_other_settings_are_not_resumed(train_file, dev_file, tmp_path):
    options = {"tasks": ["tsp"], "changes": TINY}
    with pytest.raises(KeyboardInterrupt):
        imsurreal.train(train_file, tmp_path / "m", dev_file, on_progress=interrupt_at("tsp", 50), **options)
    heard = []
    imsurreal.train(train_file, tmp_path / "m", dev_file, seed=2, on_progress=heard.append, **options)
    assert heard
    assert "resumed" not in [each.score for each in heard]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_command_cleanly(sent, train_file, dev_file, tmp_path):
    arguments = ["train", "-t", train_file, "-d", dev_file, "-m", tmp_path / "m", "--max-step", 10**6]
    command = [sys.executable, "-m", "imsurreal", *map(str, arguments), "--eval-every", "100", "--patience", "10000"]
    heed = partial(signal.signal, sent, signal.SIG_DFL)  # a shell's background job inherits an ignored SIGINT
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        next(line for line in process.stderr if "dev BLEU" in line)
        process.send_signal(sent)
        rest = process.stderr.read()
    assert process.returncode == 130
    assert "resume" in rest
    assert "Traceback" not in rest
    assert tasks_of(tmp_path / "m") == ["tsp"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("jobs", value) for value in (0, 1.5, "2", None)],
        *[("seed", value) for value in (-1, 0.5, "1", None)],
        *[("extra_ratio", value) for value in (-1, float("nan"), float("inf"), "1")],
        *[(name, value) for name in ("first_train", "first_extra") for value in (0, -3, 2.5)],
        *[("tasks", value) for value in ("tsp", 3, [None])],
        ("track", "Deep"),
        ("file_format", "UD"),
        ("recipe", "best"),
        ("init", 3),
        ("language", 7),
        ("changes", ["width"]),
        ("treebank_embedding", "no"),
        ("on_progress", True),
        ("licences", "MIT"),
        ("credits", [1]),
        ("dev_file", ["a", "b"]),
        ("model_file", None),
    ],
)
def test_a_bad_argument_is_refused_before_any_file_is_read(name, value, tmp_path):
    with pytest.raises(imsurreal.SettingError, match=name):
        imsurreal.train(tmp_path / "missing", **{"model_file": tmp_path / "m", name: value})
    assert not list(tmp_path.iterdir())


BRIEF = {"tasks": ["space"], "changes": {"max_step": 4, "eval_every": 2, "width": 8}}
ENDLESS = {"tasks": ["space"], "changes": {"max_step": 10**6, "eval_every": 20, "patience": 10**6, "width": 8}}


def test_the_model_records_its_labels_licences_and_credits(tmp_path):
    rows = "1 The the DET DT Definite=Def 2 det\n2 owls owl NOUN _ Number=Plur|Case=Nom 0 root"
    (tmp_path / "train").write_text(conllu(rows))
    (tmp_path / "dev").write_text(conllu("1 Hoot hoot VERB VB Mood=Imp 0 root"))
    options = ["--tasks", "space", "--max-step", 2, "--licence", "CC BY 4.0", "--licence", "MIT", "--credit", "Ann, Bo"]
    run("train", "-t", "train", "-d", "dev", "-m", "m", *options, cwd=tmp_path)
    about = load_model(tmp_path / "m").about
    assert (about["licences"], about["credits"]) == (["CC BY 4.0", "MIT"], ["Ann, Bo"])
    assert about["seen"] == {
        "relations": ["det", "root"],
        "features": ["Case=Nom", "Definite=Def", "Number=Plur"],
        "upos": ["DET", "NOUN"],
        "xpos": ["DT"],
    }


def test_a_deep_model_has_not_seen_the_words_that_it_adds(dev_file):
    seen = load_data([dev_file], None, "deep", separate=False).seen()
    assert "A1" in seen["relations"]
    assert not {"<LOST>", "det"} & {*seen["relations"]}
    assert "PUNCT" not in seen["upos"]


def test_a_run_resumes_under_other_credits_and_deletes_only_its_own_files(dev_file, tmp_path):
    folder = tmp_path / "m.partial"
    with pytest.raises(KeyboardInterrupt):
        imsurreal.train(dev_file, tmp_path / "m", on_progress=interrupt_at("space", 2), **BRIEF)
    for name in ("inf.safetensors", ".123.ab.space.safetensors", "copy.safetensors"):
        (folder / name).write_bytes((folder / "space.safetensors").read_bytes())
    (folder / "notes").mkdir()
    (folder / "best.safetensors").write_text("mine")
    heard = []
    imsurreal.train(dev_file, tmp_path / "m", on_progress=heard.append, licences=["MIT"], credits=["Ann"], **BRIEF)
    assert heard[0].score == "resumed"
    assert sorted(path.name for path in folder.iterdir()) == ["best.safetensors", "copy.safetensors", "notes"]


@pytest.mark.parametrize("name", ["m", "m.partial", "m.partial/space.safetensors", "m.partial/best.safetensors"])
def test_training_writes_over_no_input(name, dev_file, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(dev_file.read_bytes())
    (tmp_path / "link").hardlink_to(tmp_path / name)
    with pytest.raises(imsurreal.SettingError, match="would overwrite"):
        imsurreal.train(dev_file, tmp_path / "m", tmp_path / "link", **BRIEF)


@pytest.mark.parametrize("name", ["m.partial", "m.partial/space.safetensors"])
def test_a_users_file_in_the_place_of_a_checkpoint_is_kept(name, dev_file, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(imsurreal.InputError, match=name):
        imsurreal.train(dev_file, tmp_path / "m", **BRIEF)
    assert (tmp_path / name).read_text() == "mine"


def test_a_second_training_is_refused_until_the_first_is_killed(dev_file, tmp_path):
    (tmp_path / "link").symlink_to("m")
    arguments = ["train", "-t", dev_file, "-m", tmp_path / "m", "--tasks", "space", "--max-step", 10**6]
    command = [sys.executable, "-m", "imsurreal", *map(str, arguments), "--eval-every", "20", "--patience", "100000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if "step 20" in line)
            for name in ("m", "link"):
                with pytest.raises(imsurreal.InputError, match="another training is writing"):
                    imsurreal.train(dev_file, tmp_path / name, **BRIEF)
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()  # which ends when the worker has ended too
    imsurreal.train(dev_file, tmp_path / "m", **BRIEF)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "m"]


def test_a_dead_worker_gives_a_message_and_the_best_model(dev_file, tmp_path):
    others = set(multiprocessing.active_children())

    def kill_worker(progress):
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()

    with pytest.raises(imsurreal.InputError, match=r"died .* while training space; run again to resume"):
        imsurreal.train(dev_file, tmp_path / "m", on_progress=kill_worker, **ENDLESS)
    assert tasks_of(tmp_path / "m") == ["space"]


def test_patience_stops_a_run(train_file, dev_file, tmp_path):
    changes = QUICK | {"max_step": 10**6, "eval_every": 100, "patience": 2, "decay": False}
    result = imsurreal.train(train_file, tmp_path / "m", dev_file, tasks=["space"], changes=changes)
    assert result.steps["space"] == result.model.stages[0].record["step"] + 200


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-t", "empty"], 1, "empty has no sentences"),
        (["-t", "missing"], 1, "cannot read missing"),
        (["-t", "blind"], 1, "does not give the word order"),
        (["-t", "train", "-d", "empty"], 1, "empty has no sentences"),
        (["-t", "train", "-m", "nowhere/m"], 1, "there is no folder nowhere"),
        (["-t", "train", "-m", "."], 1, "it is a folder"),
        (["-t", "train", "-m", "train"], 2, "would overwrite it"),
        (["-t", "train", "--tasks", "tsp+lin"], 2, "orders words in one way"),
        (["-t", "train", "--tasks", "gen"], 2, "work on deep trees"),
        (["-t", "train", "--tasks", "sing"], 2, "no task 'sing'"),
        (["-t", "train", "--features", "colour"], 2, "no feature 'colour'"),
        (["-t", "train", "-e", "empty"], 1, "empty has no sentences"),
    ],
)
def test_a_run_that_cannot_work_is_refused(arguments, status, message, treebank, train_file, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "train").write_bytes(train_file.read_bytes())
    (tmp_path / "blind").write_bytes((treebank / "T1" / train_file.name).read_bytes())
    assert message in run("train", "-m", "m", *arguments, status=status, cwd=tmp_path).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["blind", "empty", "train"]


def test_the_originals_options_reach_the_settings(train_file, dev_file, tmp_path):
    options = "--max_step 20 --eval_every 10 --patience 3 --hid_dim 12 --dropout 0.25 --features lemma+upos"
    options += " --max_vocab 5 --beam_size 2 --lin_decoders l2r+r2l --no_lin_constraint --no_xpos --no_inf_rules"
    options += " --task lin,inf --first_train 50 --first_extra 30 --extra_ratio 2"
    files = ["--train_file", train_file, "--dev_file", dev_file, "--extra_file", dev_file]
    run("train", "--model_file", tmp_path / "m", *files, *options.split())
    info = json.loads(run("info", tmp_path / "m", "--json").stdout)
    expected = {"max_step": 20, "eval_every": 10, "patience": 3, "width": 12, "dropout": 0.25, "max_vocab": 5}
    expected |= {"features": ["lemma", "upos"], "beam_size": 2, "decoders": ["l2r", "r2l"]}
    expected |= {"marks": False, "xpos": False, "lexicon": False}
    assert [{key: stage["settings"][key] for key in expected} for stage in info["stages"]] == [expected] * 2
    assert (info["train"][0]["sentences"], info["extra"][0]["first"], info["extra"][0]["ratio"]) == (50, 30, 2)
    vocabulary = load_model(tmp_path / "m").stages[0].tables["vocabulary"]
    assert sum(feature.startswith("lemma=") for feature in vocabulary) == 5


def test_a_small_treebank_keeps_its_habits_beside_a_large_one(tmp_path):
    adjective, noun = "{} odd odd ADJ _ _ {} amod", "{} owl owl NOUN _ _ 0 root"
    small, large = tmp_path / "xx_small-ud-train.conllu", tmp_path / "xx_large-ud-train.conllu"
    small.write_text(conllu(f"{noun.format(1)}\n{adjective.format(2, 1)}") * 10)
    large.write_text(conllu(f"{adjective.format(1, 2)}\n{noun.format(2)}") * 200)
    said = []
    for flag in ("--treebank-embedding", "--concatenate"):
        options = ["--tasks", "tsp", "--max-step", 800, "--eval-every", 800, "--hid-dim", 16, flag]
        run("train", "-t", small, large, "-d", small, "-m", tmp_path / "m", *options)
        said.append(imsurreal.load(tmp_path / "m").realize(next(imsurreal.read(small))).text)
    assert said == ["owl odd", "odd owl"]


def test_extra_data_is_mixed_by_ratio_and_thinned_by_length(train_file, tmp_path):
    gold = read_corpus(train_file, "shallow", None, None).references
    with gzip.open(tmp_path / "extra.gz", "wt") as file:
        file.write(toy.treebank(200, 7) + conllu("1 hoot hoot VERB _ _ 0 root") * 500)
    extra = ExtraData([tmp_path / "extra.gz"], gold, "shallow", 3)
    assert min(len(each.tree) for each in islice(extra.forever(bool, random.Random(0)), 1500)) > 1
    schedule = Schedule([gold], extra, bool, Settings(treebanks=2))
    assert Counter(number for number, _ in islice(schedule.sentences(1), 400)) == {0: 100, 1: 300}


def test_the_first_treebank_can_take_over_towards_the_end():
    own, other = ([Reference(ordered(f"{lemma}/NOUN/0/root"))] * count for lemma, count in (("owl", 1), ("elk", 3)))

    def shares(own_finish):
        schedule = Schedule([own, other], None, bool, Settings(max_step=20_000, own_finish=own_finish))
        numbers = [number for number, _ in islice(schedule.sentences(1), 20_000)]
        return [numbers[:1000].count(0) / 1000, numbers[-1000:].count(0) / 1000]

    assert shares(0) == pytest.approx([0.25, 0.25], abs=0.04)
    assert shares(0.6) == pytest.approx([0.25, 0.68], abs=0.04)
