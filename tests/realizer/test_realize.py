import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import conllu as conllu_package
import pytest
from conftest import QUICK
from support import conllu, run, sentences

import imsurreal
from imsurreal.inputs.reader import read_sentences
from imsurreal.model_file import load_model, save_model
from imsurreal.realizer.rendering import Renderer

COMMAND = [sys.executable, "-m", "imsurreal", "realize"]
CYCLE = conllu("1 owl _ NOUN _ _ 2 nsubj\n2 hoot _ VERB _ _ 1 obj")


@pytest.fixture(scope="module")
def blind(treebank, dev_file):
    return treebank / "T1" / dev_file.name


@pytest.fixture(scope="module")
def lines(model, blind):
    return run("realize", blind, "-m", model).stdout.splitlines()


@pytest.fixture(scope="module")
def rivals(train_file, dev_file, tmp_path_factory):
    """Barely trained, so that they disagree."""
    paths = [tmp_path_factory.mktemp("rival") / "m" for _ in range(3)]
    for seed, path in enumerate(paths, 1):
        imsurreal.train(train_file, path, dev_file, tasks=["tsp"], seed=seed, changes=QUICK | {"max_step": 8})
    return paths


def share_right(said, dev_file):
    attested = [sentence.reference.gold.text for sentence in read_sentences(dev_file)]
    assert len(said) == len(attested)
    return sum(a == b for a, b in zip(said, attested)) / len(said)


def test_trees_become_the_attested_sentences(lines, dev_file):
    assert share_right(lines, dev_file) >= 0.9


def test_deep_trees_gain_their_function_words(deep_model, treebank):
    said = run("realize", treebank / "T2" / "en_toy-ud-dev_DEEP.conllu", "-m", deep_model).stdout.splitlines()
    assert sum(line.startswith(("The ", "A ", "An ")) for line in said) == 40
    assert sum(line.endswith(".") for line in said) >= 25


def test_every_output_format_scores_the_same(model, blind, dev_file, tmp_path):
    scores = set()
    for to in ("tokens", "sr", "conllu"):
        run("realize", blind, "-m", model, "--to", to, "-o", tmp_path / f"{to}.xz")
        scores.add(float(run("evaluate", dev_file, tmp_path / f"{to}.xz").stdout))
    assert len(scores) == 1
    assert scores.pop() > 95


@pytest.mark.parametrize("track", ["shallow", "deep"])
def test_row_order_and_gold_fields_change_nothing(track, model, deep_model, dev_file):
    path = deep_model if track == "deep" else model
    variants = [["--blind", "--seed", 1], ["--blind", "--seed", 2], ["--seed", 3]]
    inputs = [run("prepare", dev_file, "--track", track, *options).stdout for options in variants]
    assert len(set(inputs)) == 3
    assert len({run("realize", "-m", path, stdin=text).stdout for text in inputs}) == 1


def test_a_ud_file_is_read_as_unordered_trees(model, dev_file):
    unmarked = run("prepare", dev_file, "--blind", "--no-lin").stdout
    assert run("realize", dev_file, "-m", model).stdout == run("realize", "-m", model, stdin=unmarked).stdout


def test_the_api_takes_trees_and_token_lists_from_any_thread(model, blind, lines):
    realizer = imsurreal.load(model)
    with ThreadPoolExecutor(4) as pool:
        assert [draft.text for draft in pool.map(realizer.realize, imsurreal.read(blind))] == lines
    assert [realizer.realize(tokens).text for tokens in conllu_package.parse(blind.read_text())] == lines


def test_realizing_all_at_once_changes_no_sentence(model, blind, lines):
    assert [draft.text for draft in imsurreal.load(model).realize_all(imsurreal.read(blind))] == lines


@pytest.mark.parametrize("options", [["--trace"], ["--nbest", 2], ["--to", "conllu", "--jobs", 2]])
def test_a_tree_of_the_wrong_track_is_blamed_alone_among_its_neighbours(options, model, blind, tmp_path):
    deep = "1\tsee\t_\tVERB\t_\t_\t0\tROOT\t_\t_\n2\towl\t_\tNOUN\t_\t_\t1\tA1\t_\t_\n\n"
    text, results = blind.read_text(), []
    for name, bad in (("deep", deep), ("cycle", CYCLE)):
        (tmp_path / name).write_text(text + bad + text)
        results.append(run("realize", tmp_path / name, "-m", model, "--skip-invalid", *options))
    assert results[0].stdout == results[1].stdout
    [warning] = [line for line in results[0].stderr.splitlines() if "skipped" in line]
    assert f"line {text.count(chr(10)) + 1}: this is a deep tree" in warning
    traces = [line for line in results[0].stderr.splitlines() if line != warning]
    assert len(set(traces)) == len(traces)


def test_jobs_keep_the_order(model, blind, lines):
    assert run("realize", "-m", model, "--jobs", 3, stdin=blind.read_text() * 8).stdout.splitlines() == lines * 8


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_sentence_stops_the_run_or_is_skipped(jobs, model, blind, lines, tmp_path):
    text, options = blind.read_text() + CYCLE + blind.read_text(), ["-m", model, "--jobs", jobs]
    stopped = run("realize", *options, stdin=text, status=1)
    assert stopped.stdout.splitlines() == lines
    assert "cycle" in stopped.stderr
    assert run("realize", *options, "--skip-invalid", stdin=text).stdout.splitlines() == [*lines, "", *lines]
    (tmp_path / "out").write_text("old")
    run("realize", *options, "-o", tmp_path / "out", stdin=text, status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_open_pipe_gets_each_sentence_at_once(jobs, model, blind, lines):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "-m", model, "--jobs", jobs], **pipes) as process:
        for block, line in zip(blind.read_text().split("\n\n")[:3], lines):
            process.stdin.write(block + "\n\n")
            process.stdin.flush()
            assert process.stdout.readline() == line + "\n"
    assert process.returncode == 0


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(jobs, model, blind, tmp_path):
    (tmp_path / "long").write_text(blind.read_text() * 100)
    command = [*COMMAND, tmp_path / "long", "-m", model, "--jobs", jobs]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_error_ends_the_run_though_its_input_stays_open(jobs, model):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "-m", model, "--jobs", jobs], **pipes) as process:
        process.stdin.write(CYCLE)
        process.stdin.flush()
        assert process.wait(60) == 1
        assert process.stderr.read().count("\n") == 1


def test_a_renderer_can_be_pickled_after_use(model, blind, lines):
    render, batch = Renderer([model]), [None, *read_sentences(blind)]
    assert render(batch).splitlines() == ["", *lines]
    assert pickle.loads(pickle.dumps(render))(batch).splitlines() == ["", *lines]


def test_conllu_output_keeps_the_comments(model, blind):
    text = "# newdoc id = d1\n# speaker = Ann\n" + blind.read_text()
    output = run("realize", "-m", model, "--to", "conllu", "--jobs", 2, stdin=text).stdout
    assert output.startswith("# newdoc id = d1\n# speaker = Ann\n# sent_id")
    ranked = Renderer([model], "conllu", nbest=2)(sentences(text)[:1])
    assert (ranked.count("# newdoc"), ranked.count("# speaker = Ann")) == (1, 2)


@pytest.mark.parametrize("target", ["input", "model"])
def test_the_output_may_not_be_an_input(target, model, blind, tmp_path):
    originals = {"input": blind.read_bytes(), "model": model.read_bytes()}
    for name, content in originals.items():
        (tmp_path / name).write_bytes(content)
    result = run("realize", "input", "-m", "model", "-o", f"./{target}", status=2, cwd=tmp_path)
    assert "would overwrite" in result.stderr
    assert (tmp_path / target).read_bytes() == originals[target]


def test_jobs_give_a_models_warning_once(model, blind, tmp_path):
    saved = load_model(model)
    saved.about["unfinished"] = True
    save_model(saved, tmp_path / "m")
    assert run("realize", blind, "-m", tmp_path / "m", "--jobs", 2).stderr.count("was interrupted") == 1


def test_jobs_blame_no_sentence_for_a_damaged_model(blind):
    result = run("realize", blind, "-m", blind, "--jobs", 2, "--skip-invalid", status=1)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert "not a model" in result.stderr


def test_an_unwritable_output_is_named(model, blind, tmp_path):
    assert "cannot write" in run("realize", blind, "-m", model, "-o", tmp_path / "no" / "out", status=1).stderr


def test_the_wrong_track_names_the_right_model(model, deep_model, blind, treebank):
    deep = treebank / "T2" / "en_toy-ud-dev_DEEP.conllu"
    assert "such as en-deep" in run("realize", deep, "-m", model, status=1).stderr
    assert "use a shallow model" in run("realize", blind, "-m", deep_model, status=1).stderr


def test_nbest_is_ranked_and_starts_with_the_best(model, blind):
    realizer = imsurreal.load(model)
    for tree in list(imsurreal.read(blind))[:10]:
        scores, drafts = zip(*realizer.nbest(tree, 4))
        assert list(scores) == sorted(scores, reverse=True)
        assert len({draft.text for draft in drafts}) == 4
        assert drafts[0].text == realizer.realize(tree).text
    assert len(run("realize", blind, "-m", model, "--nbest", 2).stdout.splitlines()) == 80


def test_trace_shows_each_stage(model, blind, lines):
    result = run("realize", "-m", model, "--trace", stdin=blind.read_text().split("\n\n")[0])
    steps = [line.split("\t") for line in result.stderr.splitlines()]
    assert [task for _, task, _ in steps] == ["tsp", "swap", "inf", "con", "case", "space"]
    assert steps[-1][2] == result.stdout.strip() == lines[0]


def test_several_models_vote(rivals, blind):
    alone = [run("realize", blind, "-m", path).stdout for path in rivals[:2]]
    assert alone[0] != alone[1]
    assert run("realize", blind, "-m", rivals[0], "-m", rivals[1], "-m", rivals[1]).stdout == alone[1]


def test_summed_scores_are_searched_together(rivals, blind):
    members, together = list(map(imsurreal.load, rivals)), imsurreal.load_ensemble(rivals, sum_scores=True)
    gains = []
    for tree in imsurreal.read(blind):
        drafts = [realizer.order(tree) for realizer in (together, *members)]
        ours, *theirs = (sum(member.order_score(draft) for member in members) for draft in drafts)
        gains.append(ours - max(theirs))
    assert min(gains) > -1e-3
    assert max(gains) > 1e-2


def test_marks_are_obeyed_whatever_the_model_thinks(rivals):
    realizer, rng = imsurreal.load(rivals[0]), random.Random(0)
    for size in (3, 6, 30):
        marks = rng.sample([mark for mark in range(-size, size) if mark], size)
        rows = [f"{row} w{mark} _ X _ lin={mark:+} 1 flat" for row, mark in enumerate(marks, 2)]
        [sentence] = sentences(conllu("\n".join(["1 w0 _ X _ _ 0 root", *rows])))
        assert realizer.realize(sentence.tree).tokens == [f"w{mark}" for mark in sorted([0, *marks])]
