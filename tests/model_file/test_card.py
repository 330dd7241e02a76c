"""`models` and `info --card`."""

import re

import pytest
import toy
from support import ROOT, run

from imsurreal.model_file import load_model, shipped_models
from imsurreal.model_file.card import model_card


@pytest.mark.parametrize("name", shipped_models())
def test_a_shipped_card_is_the_one_that_its_model_gives(name):
    model = load_model(ROOT / "models" / name)
    assert model.about["licences"]
    assert model.about["credits"]
    assert (ROOT / "models" / name / "README.md").read_text(encoding="utf-8") == model_card(model, name)


def test_models_lists_the_shipped_ones_whatever_lies_in_the_folder(tmp_path):
    (tmp_path / "fr").write_text("no model")
    rows = [re.split(" {2,}", line) for line in run("models", cwd=tmp_path).stdout.splitlines()]
    assert [row[0] for row in rows] == ["Model", *shipped_models()]
    size = (ROOT / "models/fr/model.safetensors").stat().st_size / 1e6
    assert ["fr", "French", "shallow", "fr_sequoia", "LGPLLR, CC-BY-4.0", f"{size:.1f}"] in rows


def test_a_users_model_has_a_card_in_which_their_text_stays_text(tmp_path):
    (tmp_path / "a|b.conllu").write_text(toy.treebank(30, 0))
    notices = ["--licence", "CC0-1.0", "--credit", "<b>Our *team*</b>\n# of _two_", "--credit", "my_lab"]
    run("train", "-t", "a|b.conllu", "-m", "my model", "--max-step", 5, "--tasks", "tsp", *notices, cwd=tmp_path)
    card = run("info", "my model", "--card", cwd=tmp_path).stdout
    assert "imsurreal realize input.conllu -m 'my model'\n" in card
    assert "| Train | a\\|b.conllu | " in card
    assert "is under its licences: CC0-1.0." in card
    assert "- \\<b\\>Our \\*team\\*\\</b\\>\\\\n\\# of \\_two\\_\n- my_lab\n" in card
    assert "does not go with" in run("info", "my model", "--card", "--json", cwd=tmp_path, status=2).stderr


def test_a_released_model_has_a_card_that_says_what_it_lacks(released):
    paths = sorted((released / "models").iterdir())
    assert paths
    for path in paths:
        assert "`train --licence` recorded none" in model_card(load_model(path), path.name)
