import numpy as np
import pytest
import toy
from conftest import QUICK
from support import conllu, run

import imsurreal
from imsurreal.model_file import load_model, save_model
from imsurreal.model_file.card import model_card

# So few and so small steps that the model stays what it started as.
STILL = {"max_step": 1, "learning_rate": 1e-9}
GEESE = conllu("""
    1 The the DET _ Definite=Def 2 det
    2 geese goose NOUN _ Number=Plur 3 nsubj
    3 honked honk VERB _ Tense=Past 0 root _ SpaceAfter=No
    4 . . PUNCT _ _ 3 punct
""")


@pytest.fixture
def geese(tmp_path):
    path = tmp_path / "geese.conllu"
    path.write_text(GEESE * 3 + toy.treebank(12, 5), encoding="utf-8")
    return path


def texts(model, path):
    realizer = imsurreal.load(model)
    return [realizer.realize(tree).text for tree in imsurreal.read(path)]


def test_a_model_keeps_all_that_it_knew_and_gains_the_new_words(model, geese, dev_file, tmp_path):
    new = imsurreal.train(geese, tmp_path / "m", geese, init=model, changes=STILL, jobs=2).model
    assert texts(tmp_path / "m", dev_file) == texts(model, dev_file)
    assert "geese" not in texts(model, geese)[0]
    assert all(form in texts(tmp_path / "m", geese)[0] for form in ("geese", "honked"))
    before, after = load_model(model).stages[0], new.stages[0]
    known = len(before.tables["vocabulary"])
    assert list(after.tables["vocabulary"])[:known] == list(before.tables["vocabulary"])
    rows = {word: row for row, word in enumerate(after.tables["vocabulary"], 1)}
    old, grown = before.weights["words"], after.weights["words"]
    assert np.allclose(grown[: known + 1], old[: known + 1], atol=1e-6)
    assert np.allclose(grown[-5:], old[-5:], atol=1e-6)  # the sizes of subtrees, which follow the words
    assert np.allclose(grown[rows["lemma=goose"]], old[rows["lemma"]], atol=1e-6)


def test_other_stages_are_copied_and_the_notices_carry_on(model, geese, tmp_path):
    first = load_model(model)
    first.about |= {"licences": ["MIT"], "credits": ["Ann"]}
    save_model(first, tmp_path / "first", bits=8)
    (tmp_path / "forms.tsv").write_text("ox\toxen\tNumber=Plur\tNOUN\n")
    options = ["-t", geese, "--tasks", "inf", "--max-step", 5]
    run("train", "--init", "first", "-m", "second", "--dictionary", "forms.tsv", *options, cwd=tmp_path)
    run("train", "--init", "second", "-m", "third", "--licence", "CC0-1.0", "--credit", "Bo", *options, cwd=tmp_path)
    first, third = load_model(tmp_path / "first"), load_model(tmp_path / "third")
    for old, new in zip(first.stages, third.stages, strict=True):
        is_same = old.tables == new.tables and all((old.weights[n] == new.weights[n]).all() for n in old.weights)
        assert is_same == (old.task != "inf")
    assert (third.bits, third.about["licences"], third.about["credits"]) == (8, ["MIT", "CC0-1.0"], ["Ann", "Bo"])
    card = model_card(third, "third")
    for line in ("from the model second", "scores: tsp, swap, con,", "Train, earlier | en_toy", "earlier | forms.tsv"):
        assert line in card
    assert "copied tsp+swap+con+case+space" in run("info", tmp_path / "third").stdout
    oxen = imsurreal.build_tree([imsurreal.Word("ox", "NOUN", features=("Number=Plur",), relation="root")], [-1])[0]
    assert imsurreal.load(tmp_path / "third").realize(oxen).text.lower() == "oxen"


@pytest.mark.parametrize(
    "options",
    [
        {"track": "deep", "tasks": ["tsp", "gen", "tsp2"]},
        {"track": "sketch"},
        {"recipe": "thesis", "tasks": ["tsp", "swap", "inf"]},
        {"recipe": "sr19-strict", "tasks": ["lin", "inf", "con"]},
    ],
    ids=lambda options: options.get("track") or options["recipe"],
)
def test_every_kind_of_stage_continues_with_its_weights(options, geese, tmp_path):
    (first := tmp_path / "en_toy-ud-train.conllu").write_text(toy.treebank(30, 1), encoding="utf-8")
    changes = QUICK | {"max_step": 20, "width": 8}
    old = imsurreal.train(first, tmp_path / "old", first, changes=changes, jobs=2, **options).model
    new = imsurreal.train(geese, tmp_path / "new", first, init=tmp_path / "old", changes=STILL, jobs=2).model
    for before, after in zip(old.stages, new.stages, strict=True):
        assert before.tables != after.tables
        for name, array in before.weights.items():
            assert np.isin(array[abs(array) > 1e-3], after.weights[name]).all(), name
    assert new.stages[0].record["dev"] == pytest.approx(old.stages[0].record["dev"], abs=5)


def test_another_orderer_takes_the_place_of_the_old(model, geese, tmp_path):
    new = imsurreal.train(geese, tmp_path / "m", init=model, tasks=["lin"], changes=STILL | {"width": 8}).model
    assert [stage.task for stage in new.stages] == ["lin", "swap", "inf", "con", "case", "space"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"changes": {"width": 12}}, "its width must stay 24"),
        ({"language": "fr"}, "is English, so it cannot continue with French"),
        ({"track": "deep"}, "track of toy.safetensors is shallow"),
        ({"recipe": "sr19"}, "recipe of toy.safetensors is default"),
    ],
)
def test_what_the_old_weights_cannot_serve_is_refused(options, message, model, geese, tmp_path):
    with pytest.raises(imsurreal.SettingError, match=message):
        imsurreal.train(geese, tmp_path / "m", init=model, **options)


def test_the_earlier_model_is_not_overwritten(model, geese):
    with pytest.raises(imsurreal.SettingError, match="would overwrite"):
        imsurreal.train(geese, model, init=model)
