"""Every system of the papers trains, saves, loads and realizes."""

import pytest
from conftest import QUICK
from support import DATA, needs_data, run

import imsurreal
from imsurreal.model_file import load_model
from imsurreal.settings import DECODERS, ENCODERS
from imsurreal.training.data import read_corpus

SHORT = QUICK | {"max_step": 400, "width": 16}


@pytest.fixture
def trained(train_file, dev_file, tmp_path):
    def train(changes=(), **options):
        imsurreal.train(train_file, tmp_path / "m", dev_file, changes=SHORT | dict(changes), jobs=2, **options)
        return tmp_path / "m"

    return train


def reloaded_score(path, dev_file):
    [(_, score)] = imsurreal.load(path).stage_scores(read_corpus(dev_file, "shallow", None, None).references).values()
    assert score == pytest.approx(load_model(path).stages[0].record["dev"], abs=2)  # weights are saved as halves
    return score


@pytest.mark.parametrize("encoder", ENCODERS)
def test_each_encoder(encoder, trained, dev_file):
    assert reloaded_score(trained({"encoder": encoder}, tasks=["tsp"]), dev_file) > 70


@pytest.mark.parametrize("decoder", DECODERS)
def test_each_decoder(decoder, trained, dev_file):
    assert reloaded_score(trained({"decoders": (decoder,), "beam_size": 4}, tasks=["lin"]), dev_file) > 70


@pytest.mark.parametrize("task", ["tsp-full", "lin-full"])
def test_ordering_the_whole_sentence(task, trained, dev_file):
    assert reloaded_score(trained({"beam_size": 4, "max_step": 1000}, tasks=[task]), dev_file) > 40


@needs_data
@pytest.mark.parametrize("decoder", ["l2r", "r2l"])
def test_a_beam_over_the_whole_sentence_learns_real_sentences(decoder, tmp_path):
    """The toy's sentences are too short to show it: with the hinge alone, BLEU stays under 20."""
    changes = {"decoders": (decoder,), "marks": False, "width": 32, "max_step": 800, "learning_rate": 0.01}
    treebank = DATA / "UD" / "en_gum-ud-train.conllu.xz"
    imsurreal.train(treebank, tmp_path / "m", tasks=["lin-full"], first_train=600, changes=changes)
    assert load_model(tmp_path / "m").stages[0].record["dev"] > 25


@pytest.mark.parametrize("features", [("upos", "label", "morph"), ()])
def test_models_without_lemmas(features, trained, dev_file):
    realizer = imsurreal.load(trained({"features": features}, tasks=["tsp"]))
    for tree in imsurreal.read(dev_file):
        renamed = imsurreal.Tree([word._replace(lemma="x") for word in tree.words], tree.heads)
        assert realizer.order(renamed).order == realizer.order(tree).order


@pytest.mark.parametrize(
    ("recipe", "tasks"), [("sr19", ["lin", "inf", "con", "case"]), ("thesis", ["tsp", "swap", "inf", "con", "case"])]
)
def test_the_papers_recipes(recipe, tasks, trained, dev_file):
    path = trained({"beam_size": 4, "max_step": 600, "width": 32}, recipe=recipe)
    saved = load_model(path)
    assert [stage.task for stage in saved.stages] == tasks
    assert saved.about["dev_bleu"] > 70
    assert run("realize", dev_file, "-m", path, "--nbest", 3).stdout.count("\n") == 120


@pytest.mark.parametrize(
    ("folder", "suffix", "tasks", "least"),
    [("T1", "", ["tsp+swap", "inf", "con"], 90), ("T2", "_DEEP", ["lin", "gen", "inf,con"], 50)],
)
def test_a_shell_pipeline_in_the_originals_style(folder, suffix, tasks, least, treebank, dev_file, tmp_path):
    def call(*arguments):
        return run(*arguments, cwd=tmp_path).stdout

    inputs = {split: treebank / folder / f"en_toy-ud-{split}{suffix}.conllu" for split in ("train", "dev")}
    for split, path in inputs.items():
        call("align", treebank / "UD" / f"en_toy-ud-{split}.conllu", path, split)
    for task in tasks:
        options = ["--max_step", 1500, "--hid_dim", 24, "--dropout", 0, "--beam_size", 2, "--lin_decoders", "h2d"]
        call("train", "-m", f"{task}.mdl", "-t", "train", "--d", "dev", "--task", task, *options)
    outputs = []
    for source in ("dev", inputs["dev"]):
        for task in tasks:
            call("pred", "-m", f"{task}.mdl", "-i", source, "-p", f"{task}.pred")
            source = f"{task}.pred"
        outputs.append((tmp_path / source).read_text())
    assert outputs[0] == outputs[1], "the aligned file's answers have leaked"
    assert float(call("evaluate", dev_file, source)) > least
    call("detokenize", source, "text", "en")
    assert (tmp_path / "text").read_text().count("# text = ") == 40
    assert " .\n" not in (tmp_path / "text").read_text()
    assert (
        "no ordering stage" in run("pred", "-m", f"{tasks[-1]}.mdl", "-i", inputs["dev"], status=1, cwd=tmp_path).stderr
    )
