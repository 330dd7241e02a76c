import json
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import toy
from support import ROOT, ordered, run

import imsurreal
from imsurreal.inputs.task.prepare import prepare_file
from imsurreal.model_file import load_model
from imsurreal.nn.engine import kernels_in_use
from imsurreal.nn.processor import processor_kind
from imsurreal.replication import published, runners
from imsurreal.replication.figures import Figure, over_rows
from imsurreal.replication.grid import CHAPTER_4, TABLES, VARIANTS, Planner, jobs_of, plan
from imsurreal.replication.inventory import DataFile
from imsurreal.replication.job import read_json, write_json
from imsurreal.replication.tables import markdown
from imsurreal.replication.work import _stage_scores
from imsurreal.syntax.draft import Reference
from imsurreal.system.workers import WorkerDiedError
from imsurreal.training.readers import check_read
from imsurreal.training.recipes.default import DEFAULT

QUICK = ["--recipes", "default", "--tables", "1,3,lin*", "--treebanks", "en_gum,en_ewt,en_pud"]


def write_treebank(folder, name, sizes):
    for seed, (split, size) in enumerate(sizes.items()):
        ud = folder / "ud" / "deeper" / f"{name}-ud-{split}.conllu"
        ud.parent.mkdir(parents=True, exist_ok=True)
        ud.write_text(toy.treebank(size, seed), encoding="utf-8")
        prepare_file(ud, folder / f"{ud.stem}_DEEP.conllu", "deep", blind=split != "train")
        if split != "train":
            prepare_file(ud, folder / f"{ud.name}.gz", blind=True)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_treebank(folder, "en_gum", {"train": 10, "dev": 8, "test": 8})
    return folder


@pytest.fixture(scope="module")
def unbroken(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    result = run("replicate", "--data", data, "--out", out, *QUICK, "--jobs", 2)
    assert result.stdout == (out / "tables.md").read_text(encoding="utf-8")
    assert "Not run in table 1, no train file: en_ewt." in result.stderr
    return out


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def started(module, *arguments):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_every_published_row_runs_for_someone_with_all_the_files(tmp_path):
    assert (len(published.test_sets("shallow")), len(published.test_sets("deep"))) == (29, 13)
    for name in [*published.test_sets("shallow"), "hu_szeged"]:
        if name.endswith("-pred"):
            for deep, ending in (("", ".gz"), ("_DEEP", "")):
                source = tmp_path / f"{name[:-5]}-ud-test{deep}.conllu{ending}"
                shutil.copy(source, tmp_path / f"{name[:-5]}-Pred-HIT{deep}.conllu{ending}")
        else:
            write_treebank(tmp_path, name, {"test": 1} if "pud" in name else {"train": 1, "dev": 1, "test": 1})
    rows = plan(tmp_path, TABLES, ["sr19"], [], [1])
    assert [row for row in rows if row.obstacle] == []
    assert [row for row in rows if row.table == "1" and row.differences] == []
    jobs = {job.name: job for job in jobs_of(rows)}
    assert len(jobs["sr19/shallow/en_gum/seed1"].train) == 1
    assert len(jobs["sr19/deep/en_gum/seed1"].train) == 4
    assert list(jobs["sr19/shallow/en_lines/seed1"].tests) == ["en_lines", "en_pud", "en_pud-pred"]


def test_of_two_releases_the_one_behind_the_official_input_is_used(data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    rival = tmp_path / "data" / "a-later-release" / "en_gum-ud-dev.conllu"
    rival.parent.mkdir()
    rival.write_text(toy.treebank(9, 5))
    assert plan(tmp_path, ["3"], ["sr19"], ["en_gum"], [1])[0].jobs[0].dev.ud.sentences == 8
    rival.write_text(toy.treebank(8, 5))
    assert "differ: keep only one" in plan(tmp_path, ["3"], ["sr19"], ["en_gum"], [1])[0].obstacle


def test_only_default_adds_a_converted_treebank(data, tmp_path):
    def deep_row(folder, recipe="default"):
        return plan(folder, ["2"], [recipe], ["en_gum"], [1])[0]

    more = shutil.copytree(data, tmp_path / "data")
    (more / "en_ewt-ud-train.conllu").write_text(toy.treebank(3, 9))
    assert len(deep_row(more).jobs[0].train) == 2
    assert "en_ewt through our converter" in deep_row(more).differences
    assert len(deep_row(more, "sr19").jobs[0].train) == 1
    assert "without en_ewt" in deep_row(data).differences
    [alone] = deep_row(data).jobs
    write_json(alone.result_file(tmp_path / "out"), {"job": alone.identity(), "cpu_seconds": {}})
    options = ["--out", tmp_path / "out", "--tables", 2, "--recipes", "default", "--treebanks", "en_gum", "--dry-run"]
    assert "1 of 1 jobs are still to do" in run("replicate", "--data", more, *options).stderr


def test_the_chapter_4_grids_study_the_plain_orderer(data):
    grid, whole = (jobs_of(plan(data, [table], ["default"], ["en_gum"], [1]))[0] for table in ("encoders", "3"))
    assert grid.all_changes["judged"] is False
    assert whole.all_changes == {}


def test_a_dry_run_lists_jobs_and_obstacles_and_writes_nothing(data, tmp_path):
    result = run("replicate", "--data", data, "--out", tmp_path / "out", "--seeds", "1,2", "--dry-run")
    assert len(result.stdout.splitlines()) == 8
    assert "sr19/deep/en_gum/seed2\tabout " in result.stdout
    assert "table 1, ar_padt: no train file" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("option", ["--tables", "--recipes", "--treebanks", "--seeds"])
def test_unknown_choices_are_refused(option, data, tmp_path):
    assert option[2:-1] in run("replicate", "--data", data, "--out", tmp_path, option, "x", status=2).stderr.replace(
        "row", "treebank"
    )


def test_cells_set_ours_beside_the_published_figure(unbroken):
    result = json.loads((unbroken / "results/default/shallow/en_gum/seed1.json").read_text())
    bleu, (low, high) = (result["test"]["en_gum"][key] for key in ("bleu", "interval"))
    tables = (unbroken / "tables.md").read_text(encoding="utf-8")
    assert f"| en_gum | 83.84 → {bleu:.2f} ({bleu - 83.84:+.2f}) [{low:.1f}, {high:.1f}] |" in tables
    assert "en_ewt |" not in tables
    assert (result["kernels"], result["processor"]) == (kernels_in_use(), processor_kind())
    assert result.keys() == {
        "job",
        "version",
        "kernels",
        "processor",
        "settings",
        "steps",
        "cpu_seconds",
        "dev",
        "test",
    }
    assert str(unbroken.parent) not in json.dumps(result)


def test_several_seeds_give_their_spread_and_missing_ones_are_named(data, unbroken, tmp_path):
    result = json.loads((unbroken / "results/default/shallow/en_gum/seed1.json").read_text())
    [row] = plan(data, ["1"], ["default"], ["en_gum"], [1, 2, 3])
    tables = []
    for job, bleu in zip(row.jobs, (80, 81, 85)):
        scores = result["test"]["en_gum"] | {"bleu": bleu, "interval": [bleu - 2, bleu + 1]}
        write_json(job.result_file(tmp_path), result | {"job": job.identity(), "test": {"en_gum": scores}})
        tables.append(markdown([row], tmp_path))
    assert "| 83.84 → 80.00 (-3.84) [78.0, 81.0] |" in tables[0]
    assert "- Only seed 1 and seed 2: en_gum." in tables[1]
    assert "| 83.84 → 82.00 ± 2.65 (-1.84) [80.0, 83.0] |" in tables[2]
    assert "Only" not in tables[2]
    row.jobs[0].result_file(tmp_path).unlink()
    assert "- Only seed 2 and seed 3: every row." in markdown([row, row], tmp_path)


def test_the_deep_tables_have_a_completion_column(data, tmp_path):
    tables = run("replicate", "--data", data, "--out", tmp_path, "--recipes", "default", "--tables", "2,4").stdout
    result = json.loads((tmp_path / "results/default/deep/en_gum/seed1.json").read_text())
    assert sum(result["dev"]["lin"]["causes"].values()) == 8
    for figures in (result["test"]["en_gum"], result["dev"]["comp"], result["dev"]["final"]):
        assert f" → {figures['bleu']:.2f} (" in tables


def test_every_job_of_the_grids_sets_only_what_its_stages_read(data):
    jobs = jobs_of(plan(data, list(CHAPTER_4), ["default"], ["en_gum"], [1]))
    assert len(jobs) == len(VARIANTS)
    for job in jobs:
        check_read(job.all_changes, {task: DEFAULT.settings(task, job.all_changes) for task in job.tasks})


def test_a_sentence_that_loses_a_comma_is_counted_apart():
    whole = ordered("owl/NOUN/2/nsubj/Number=Plur sing/VERB/0/root/Tense=Pres|VerbForm=Fin")
    crowded = ordered("owl/NOUN/0/root" + " ,/PUNCT/1/punct" * 4)
    references = [Reference(replace(draft, forms=draft.lemmas)) for draft in (whole, crowded)]
    assert _stage_scores(imsurreal.load("en"), references)["lin"]["causes"] == {"correct": 1, "unmatched": 1}


def test_the_interval_of_a_mean_covers_sentences_and_seeds():
    alone, repeated = Figure(80, (76.08, 83.92)), Figure(82, (82, 82), spread=3, seeds=3)
    assert over_rows([alone, alone]).interval == pytest.approx((80 - 1.96 * 2**0.5, 80 + 1.96 * 2**0.5))
    # Variances: 4 from the sentences and 9 from the one seed of the first, and 9 / 3 from the seeds of the second.
    assert over_rows([alone, repeated]).interval == pytest.approx((81 - 3.92, 81 + 3.92))
    assert over_rows([alone, Figure(90)]) == Figure(85)


def test_a_treebank_with_no_dev_file_holds_one_out(tmp_path):
    write_treebank(tmp_path / "data", "en_gum", {"train": 40, "test": 4})
    options = ["--recipes", "default", "--tables", "1,3", "--treebanks", "en_gum"]
    tables = run("replicate", "--data", tmp_path / "data", "--out", tmp_path, *options).stdout
    assert tables.count("- † en_gum: dev is held out of train.") == 2
    about = load_model(tmp_path / "work/default/shallow/en_gum/seed1/model.safetensors").about
    assert (about["train"][0]["sentences"], about["dev"]["sentences"]) == (38, 2)


def test_the_picture_has_each_finished_row(data, unbroken, tmp_path):
    shutil.copytree(unbroken / "results", tmp_path / "results")
    run("replicate", "--data", data, "--out", tmp_path, *QUICK, "--picture")
    picture = (tmp_path / "tables.svg").read_text(encoding="utf-8")
    assert "en_gum  83.84" in picture
    assert "en_ewt" not in picture


def test_results_alone_finish_a_job_wherever_the_data_lies(data, unbroken, tmp_path):
    shutil.copytree(data, tmp_path / "moved")
    shutil.copytree(unbroken / "results", tmp_path / "out" / "results")
    result = run("replicate", "--data", tmp_path / "moved", "--out", tmp_path / "out", *QUICK)
    assert result.stdout == (unbroken / "tables.md").read_text(encoding="utf-8")
    assert not (tmp_path / "out" / "work").exists()


def test_a_killed_run_resumes_to_the_same_tables(data, unbroken, tmp_path):
    arguments = ["replicate", "--data", data, "--out", tmp_path, *QUICK]
    for sign in ("*.partial/tsp.safetensors", "*.partial/inf.safetensors", "trained.json"):
        with started("imsurreal", *arguments):
            wait_for(lambda sign=sign: list(tmp_path.glob(f"work/default/shallow/*/*/{sign}")))
    assert run(*arguments).stdout == (unbroken / "tables.md").read_text(encoding="utf-8")
    assert "resumed" in (tmp_path / "work/default/shallow/en_gum/seed1/log.txt").read_text()


def test_a_failed_job_is_reported_and_the_others_go_on(data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    write_treebank(tmp_path / "data", "fr_sequoia", {"train": 30, "dev": 2})
    with open(tmp_path / "data/ud/deeper/fr_sequoia-ud-train.conllu", "a") as file:
        file.write("1\towl\towl\tNOUN\t_\t_\t9\troot\t_\t_\n")
    options = ["--tables", "lin*", "--recipes", "default"]
    result = run("replicate", "--data", tmp_path / "data", "--out", tmp_path / "out", *options, status=1)
    assert "fr_sequoia/seed1 failed: " in result.stderr
    assert "no word 9" in result.stderr
    assert "| en_gum | 83.69 → " in result.stdout


def test_a_cluster_survives_the_loss_of_a_worker(data, unbroken, tmp_path):
    pytest.importorskip("distributed")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["dask", "worker", address, *local, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path / "dask"]
    replicate = ["imsurreal", "replicate", "--data", data, "--out", tmp_path, *QUICK, "--scheduler", address]
    with (
        started("dask", "scheduler", "--port", port, *local),
        started(*worker) as doomed,
        started(*replicate) as client,
    ):
        wait_for(lambda: list(tmp_path.glob("work/*/*/*/*/*.partial/tsp.safetensors")))
        with started(*worker):
            doomed.kill()
            assert client.wait(180) == 0
    assert (tmp_path / "tables.md").read_bytes() == (unbroken / "tables.md").read_bytes()
    assert any("resumed" in log.read_text() for log in tmp_path.glob("work/**/log.txt"))


@pytest.mark.parametrize("progress", [True, False])
@pytest.mark.parametrize("lost", ["worker", "process"])
def test_a_job_is_given_up_only_if_it_gets_no_further(lost, progress, data, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    [job] = jobs_of(plan(data, ["3"], ["default"], ["en_gum"], [1]))
    folder = tmp_path / "work" / job.name / "model.safetensors.partial"
    folder.mkdir(parents=True)

    def attempt(job, out):
        if (written := len(list(folder.iterdir()))) == 6:
            job.result_file(out).parent.mkdir(parents=True)
            job.result_file(out).write_text(json.dumps({"job": job.identity()}))
            return
        if progress:
            (folder / f"{written}.safetensors").touch()
        if lost == "worker":  # as the scheduler says once it has lost too many
            raise distributed.KilledWorker("job", SimpleNamespace(address="here"), 3)
        raise WorkerDiedError("a worker process died")

    monkeypatch.setattr(runners, "run_job", attempt)
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    options["worker_dashboard_address"] = "127.0.0.1:0"
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, local_directory=tmp_path, **options) as cluster:
        [(_, failure)] = runners.run_on_cluster([job], tmp_path, cluster.scheduler_address)
    assert (failure is None) == progress


def test_the_slurm_recipe_replaces_workers_before_their_wall_time(monkeypatch):
    durations = pytest.importorskip("dask.utils")
    [recipe] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/cluster.md").read_text(encoding="utf-8"), re.DOTALL)
    slurm = MagicMock()
    monkeypatch.setitem(sys.modules, "dask_jobqueue", SimpleNamespace(SLURMCluster=slurm))
    monkeypatch.setattr(subprocess, "run", MagicMock())
    exec(recipe, {})
    given = slurm.call_args.kwargs
    flags = dict(zip(given["worker_extra_args"][::2], map(durations.parse_timedelta, given["worker_extra_args"][1::2])))
    hours, minutes, _ = map(int, given["walltime"].split(":"))
    assert flags["--lifetime"] + flags["--lifetime-stagger"] < 3600 * hours + 60 * minutes
    assert slurm.return_value.__enter__.return_value.adapt.called


class RecordedFiles:
    """An inventory of the files that the committed results were made from."""

    def __init__(self):
        self.files = {}
        for path in (ROOT / "docs/results").rglob("*.json"):
            job = read_json(path)["job"]
            for source in filter(None, (*job["train"], job["dev"], *job["tests"].values())):
                for kind, file in (("ud", source["ud"]), (job["track"], source["official"])):
                    if file:
                        treebank, split = re.match(r"(\w+)-(?:ud-([a-z]+))?", file["path"]).groups("pred")
                        self.files[kind, treebank, split] = DataFile(**file)

    def find(self, *key):
        return self.files.get(key)


def test_the_documented_tables_are_those_of_the_committed_results():
    planner, docs = Planner(RecordedFiles(), [1, 2, 3]), ROOT / "docs"
    rows = [row for table in TABLES for row in planner.rows(table, ["sr19-strict", "default", "sr19", "thesis"], [])]
    assert {job.result_file(docs) for job in jobs_of(rows) if job.result(docs)} == set(docs.glob("results/**/*.json"))
    rows = [row for row in rows if row.recipe in ("sr19-strict", "default")]
    assert markdown(rows, docs) == (docs / "tables.md").read_text(encoding="utf-8")
