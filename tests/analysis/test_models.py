"""The analyses and `reorder` with a trained model."""

import json

import pytest
from click.testing import CliRunner

from imsurreal.analysis.models import load_judge, load_linearizer
from imsurreal.analysis.treebank import read_attested
from imsurreal.cli import cli
from imsurreal.errors import InputError
from imsurreal.syntax.marks import with_marks


def invoke(*arguments):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def analyze(*arguments):
    return json.loads(invoke("analyze", *arguments, "--json"))


def test_a_models_length_is_that_of_the_treebank_in_its_order(model, dev_file, tmp_path):
    invoke("reorder", dev_file, "-m", model, "-o", tmp_path / "reordered.conllu")
    before, after = analyze("length", dev_file, tmp_path / "reordered.conllu", "-m", f"TOY={model}")
    assert before["mean_length"]["TOY"] == after["mean_length"]["OBS"] == after["mean_length"]["TOY"]


def test_marks_do_not_reach_a_linearizer(model, dev_file):
    linearize = load_linearizer(model)
    for gold in read_attested(dev_file):
        assert linearize(with_marks(gold).tree).lemmas == linearize(gold.tree).lemmas


def test_exact_search_makes_no_search_errors_and_a_shuffle_is_full_of_them(model, dev_file, tmp_path):
    invoke("realize", dev_file, "-m", model, "--to", "conllu", "-o", tmp_path / "own.conllu")
    invoke("reorder", dev_file, "-o", tmp_path / "shuffled.conllu")
    own, shuffled = analyze("errors", dev_file, tmp_path / "own.conllu", tmp_path / "shuffled.conllu", "-m", model)
    assert own["causes"]["search"] == own["causes"]["unmatched"] == 0
    assert shuffled["causes"]["search"] > 30
    assert own["order"]["head_direction"]["rate"] < shuffled["order"]["head_direction"]["rate"]


def test_a_deep_model_is_judged_on_deep_trees_only(deep_model, treebank, dev_file, tmp_path):
    deep, aligned, output = treebank / "T2" / f"{dev_file.stem}_DEEP.conllu", tmp_path / "aligned", tmp_path / "output"
    invoke("align", dev_file, deep, aligned)
    invoke("realize", deep, "-m", deep_model, "--to", "conllu", "-o", output)
    (result,) = analyze("errors", aligned, output, "-m", deep_model)
    assert result["causes"]["correct"] > result["causes"]["unmatched"]
    gold = next(read_attested(dev_file))
    with pytest.raises(InputError, match="the model is deep, but the gold trees are shallow"):
        load_judge(deep_model).cause(gold, gold.order)
    with pytest.raises(InputError, match="takes a shallow one"):
        load_linearizer(deep_model)
