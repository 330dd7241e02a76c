"""Every system of the papers trains, saves, loads and realizes."""

import numpy as np
import pytest
import toy
from conftest import QUICK
from support import DATA, needs_data, run

import imsurreal
from imsurreal.model_file import load_model, save_model
from imsurreal.settings import DECODERS, ENCODERS
from imsurreal.training.data import read_corpus

SHORT = QUICK | {"max_step": 400, "width": 16}
DEAF_TO = {
    "words": ("subtree", "head", "sibling"),
    "seq-random": ("subtree",),  # it hears every word, but not whose dependent it is
    "tree-independent": ("sibling",),
    "tree-attention-independent": ("sibling",),
}


@pytest.fixture
def trained(train_file, dev_file, tmp_path):
    def train(changes=(), **options):
        imsurreal.train(
            train_file, tmp_path / "m", dev_file, changes=SHORT | dict(changes), jobs=2, lenient=True, **options
        )
        return tmp_path / "m"

    return train


def stage_score(path, dev_file):
    realizer = imsurreal.load(path)
    [(_, score)] = realizer.stage_scores(read_corpus(dev_file, realizer.track, None, None).references).values()
    return score


def reloaded_score(path, dev_file):
    score = stage_score(path, dev_file)
    assert score == pytest.approx(load_model(path).stages[0].record["dev"], abs=2)  # weights are saved as halves
    return score


def score_without_weights(path, dev_file):
    saved = load_model(path)
    saved.stages[0].weights = {name: np.zeros_like(array) for name, array in saved.stages[0].weights.items()}
    save_model(saved, path)
    return stage_score(path, dev_file)


@pytest.mark.parametrize("encoder", ENCODERS)
def test_each_encoder_hears_what_its_design_lets_it(encoder, tmp_path):
    """A rule that the encoder cannot hear is kept by chance, half of the time."""
    train, dev, path = tmp_path / "train", tmp_path / "dev", tmp_path / "m"
    train.write_text(toy.riddles(300, 0))
    dev.write_text(toy.riddles(100, 1))
    changes = SHORT | {"encoder": encoder, "max_step": 1500, "eval_every": 1500, "word_dropout": 0, "rare_dropout": 0}
    changes |= {"habit_share": 0, "judged": False}
    imsurreal.train(train, path, dev, tasks=["tsp"], changes=changes)
    realizer = imsurreal.load(path)
    answers = [toy.riddle_answers(realizer.order(tree)) for tree in imsurreal.read(dev)]
    for rule in answers[0]:
        kept = sum(each[rule] for each in answers)
        if rule in DEAF_TO.get(encoder, ()):
            assert kept < 75, rule
        else:
            assert kept > 90, rule


@pytest.mark.parametrize(
    ("task", "changes", "least"),
    [
        ("tsp", {}, 85),
        ("tsp", {"global_loss": False, "head_vector": False, "exact_limit": 0}, 85),
        ("tsp-full", {}, 80),
        ("lin", {}, 85),
        ("lin-full", {}, 80),
        ("swap", {}, 97),
        ("swap", {"whole_phrases": False}, 97),
        ("gen", {}, 85),
        ("gen", {"joint_sides": False}, 70),
        ("tsp2", {}, 85),
        ("inf", {}, 98),
        ("inf", {"speller": "steps", "context": "bilstm"}, 93),
        ("con", {}, 95),
        ("con", {"speller": "steps", "context": "bilstm"}, 85),
        ("case", {}, 95),
        ("space", {}, 95),
    ],
    ids=str,
)
def test_each_stage_owes_its_score_to_its_network(task, changes, least, trained, dev_file):
    """The toy is easy: leaving it alone, or a lexicon, scores well. So the bar must be too high for zero weights."""
    track = "deep" if task in ("gen", "tsp2") else "shallow"
    path = trained(
        {"max_step": 600, "lexicon": False, "tidy": False, "beam_size": 4} | changes, tasks=[task], track=track
    )
    assert reloaded_score(path, dev_file) > least
    assert score_without_weights(path, dev_file) < least


@pytest.mark.parametrize(("task", "least"), [("lin", 85), ("gen", 70), ("inf", 90), ("con", 95)])
def test_each_strict_stage_owes_its_score_to_its_network(task, least, trained, dev_file):
    changes = {"max_step": 600, "beam_size": 4, "width": 32}
    if task == "inf":  # its speller learns in jumps: so it reaches 96 from any seed, and zero weights give 77
        changes |= {"max_step": 1000, "eval_every": 250, "learning_rate": 0.005}
    path = trained(changes, tasks=[task], track="deep" if task == "gen" else "shallow", recipe="sr19-strict")
    assert reloaded_score(path, dev_file) > least
    assert score_without_weights(path, dev_file) < least


@pytest.mark.parametrize("decoder", DECODERS)
def test_each_decoder(decoder, trained, dev_file):
    assert reloaded_score(trained({"decoders": (decoder,), "beam_size": 4}, tasks=["lin"]), dev_file) > 70


@needs_data
@pytest.mark.parametrize("decoder", ["l2r", "r2l"])
def test_a_beam_over_the_whole_sentence_learns_real_sentences(decoder, tmp_path):
    """The toy's sentences are too short to show it: with the hinge alone, BLEU stays under 20."""
    changes = {"decoders": (decoder,), "marks": False, "width": 32, "max_step": 800, "learning_rate": 0.01}
    treebank = DATA / "UD" / "en_gum-ud-train.conllu.xz"
    imsurreal.train(treebank, tmp_path / "m", tasks=["lin-full"], first_train=600, changes=changes)
    assert load_model(tmp_path / "m").stages[0].record["dev"] > 25


@pytest.mark.parametrize(("features", "least"), [(("upos", "label", "morph"), 70), ((), 25)])
def test_models_without_lemmas(features, least, trained, dev_file):
    plain = dict.fromkeys(["judged", "punctuates", "order_rules"], False)  # these know a word by its lemma
    path = trained({"features": features, **plain}, tasks=["tsp"])
    assert reloaded_score(path, dev_file) > least
    realizer = imsurreal.load(path)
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
