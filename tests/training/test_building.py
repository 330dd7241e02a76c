import gzip
import hashlib
import shutil

import pytest
import toy
from support import ROOT, run

import imsurreal
from imsurreal.model_file import load_model, shipped_models
from imsurreal.training.data import rows_checksum
from imsurreal.training.recipes_file import read_recipes

NAME = "en_toy-ud-train.conllu"
FORMS = "wug\twuggen\tNumber=Plur\tNOUN\n"
SCRIPT = f"import pathlib, sys; pathlib.Path(sys.argv[1]).write_text({FORMS!r})"
RECIPES = """
[models.toy]
stages = ["tsp", "inf"]
train = ["old", "new"]
dev = "old"
dictionary = "forms"
settings = {{ max_step = 40, width = 16 }}
tsp.train = "new"
tsp.extra = "old"
inf.settings = {{ width = 8 }}

[sources.old]
release = "1.0"
published = "the old shelf"
licences = ["MIT"]
credits = ["Ann"]
train = {{ file = "{name}", sha256 = "{old}" }}
dev = {{ file = "{name}", sha256 = "{old}" }}
extra = {{ file = "{name}", sha256 = "{old}" }}

[sources.new]
release = "2.0"
published = "the new shelf"
licences = ["MIT"]
train = {{ file = "{name}", sha256 = "{new}" }}

[sources.forms]
release = "3"
published = "nowhere"
licences = ["CC0-1.0"]
credits = ["Bo"]
script = "make.py"
dictionary = {{ file = "forms.tsv", sha256 = "{forms}" }}
"""


@pytest.fixture
def folder(tmp_path):
    """Two releases that share a file name, one of them compressed, and a dictionary that a script makes."""
    old, new = tmp_path / "data/old" / NAME, tmp_path / "data/deep/new" / f"{NAME}.gz"
    for path in (old, new):
        path.parent.mkdir(parents=True)
    old.write_text(toy.treebank(20, 1), encoding="utf-8")
    new.write_bytes(gzip.compress(toy.treebank(30, 2).encode()))
    sums = {"old": rows_checksum(old), "new": rows_checksum(new), "forms": hashlib.sha256(FORMS.encode()).hexdigest()}
    (tmp_path / "recipes.toml").write_text(RECIPES.format(name=NAME, **sums))
    (tmp_path / "make.py").write_text(SCRIPT)
    return tmp_path


def build(folder, *options, status=0):
    return run("build", "recipes.toml", "data", *options, status=status, cwd=folder)


def test_a_model_is_built_with_its_card_and_only_what_is_lacking_is_trained(folder):
    assert "still lacks inf" in build(folder, "toy", "--tasks", "tsp").stderr
    result = build(folder, "-o", "out")
    assert ("Training inf" in result.stderr, "Training tsp" in result.stderr) == (True, False)

    model = load_model(folder / "out/toy")
    assert result.stdout == f"out/toy\tdev BLEU {model.about['dev_bleu']:.2f}\n"
    assert [(stage.settings.width, stage.record["step"]) for stage in model.stages] == [(16, 40), (8, 40)]
    assert (model.bits, model.about["licences"], model.about["credits"]) == (8, ["MIT", "CC0-1.0"], ["Ann", "Bo"])
    plural = imsurreal.build_tree([imsurreal.Word("wug", "NOUN", features=("Number=Plur",), relation="root")], [-1])[0]
    assert imsurreal.load(folder / "out/toy").realize(plural).tokens == ["wuggen"]
    card = (folder / "out/toy/README.md").read_text()
    for row in (
        f"Train | {NAME} (2.0) | 30 ",
        f"Train, for inf | {NAME} (1.0) | 20 ",
        f"Extra, for tsp | {NAME} (1.0)",
    ):
        assert f"| {row}" in card

    recipes = folder / "recipes.toml"
    recipes.write_text(recipes.read_text().replace("width = 8", "width = 12"))
    assert "still lacks inf" in build(folder, "--tasks", "tsp").stderr


def test_a_missing_source_is_named_with_where_it_is_published(folder):
    shutil.rmtree(folder / "data/deep")
    said = build(folder, status=1).stderr
    assert f"{NAME} of new, release 2.0, from the new shelf\n    data/old/{NAME} is another file" in said
    assert not (folder / "runs").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("width = 8", "widht = 8", "model toy: there is no setting 'widht'"),
        ("tsp.train", "con.train", "model toy: there is no key 'con'"),
        ('tsp.extra = "old"', 'tsp.extra = "new"', "there is no extra source 'new': choose from old"),
        ('release = "3"', "", "source forms: the key 'release' is missing"),
        ("[models.toy]", "[models.toy", "line 2"),
    ],
)
def test_a_wrong_recipe_is_refused(right, wrong, cause, folder):
    recipes = folder / "recipes.toml"
    recipes.write_text(recipes.read_text().replace(right, wrong))
    with pytest.raises(imsurreal.InputError, match=cause):
        read_recipes(recipes)


@pytest.mark.parametrize("name", shipped_models())
def test_a_shipped_model_has_a_recipe_with_its_stages_and_data(name):
    recipe, model = read_recipes(ROOT / "models/recipes.toml")[name], load_model(name)
    assert [stage.task for stage in recipe.stages] == [stage.task for stage in model.stages]
    records = [model.about["dev"], *(each for key in ("train", "extra") for each in model.about.get(key, ()))]
    assert {file.sha256 for file in recipe.files(("train", "extra", "dev"))} == {each["sha256"] for each in records}
