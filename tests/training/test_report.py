"""What `train` tells its user at the end, and the list of words that it may recommend."""

from dataclasses import replace

import pytest
import toy
from support import run, sentences

from imsurreal.formats.dictionary import Dictionary, read_dictionaries
from imsurreal.training.data import TrainingData
from imsurreal.training.report import report_lines, sample_of

REFERENCES = [sentence.reference for sentence in sentences(toy.treebank(40, 1))]


def report(change, *, train=REFERENCES, has_extra=False, **fields):
    sample, data = sample_of(REFERENCES), TrainingData("shallow", [train], REFERENCES, {}, "en", **fields)
    return "\n".join(report_lines(sample, [change(each.gold) for each in sample], data, has_extra=has_extra))


def test_a_faultless_model_gets_its_figures_and_no_advice():
    assert report(lambda gold: gold).splitlines()[1:] == ["  BLEU 100.00, and 0.0% of the sentences have a blemish."]


def test_a_dictionary_is_advised_for_forms_that_the_train_files_lack():
    def uninflected(gold):
        return replace(gold, forms=tuple(gold.lemmas))

    said = report(uninflected, train=REFERENCES[:1])
    assert said.count("Attested:") == 3
    assert "1. A dictionary: " in said and "download --words en" in said and "--extra" not in said
    assert "UniMorph" in report(uninflected, train=REFERENCES[:1], dictionary=Dictionary(words=["cats"]))
    assert "dictionary" not in report(uninflected)


def test_more_data_is_advised_for_wrong_orders():
    def backwards(gold):
        return replace(gold, order=gold.order[::-1], forms=gold.forms[::-1], contractions=())

    assert "1. A sister treebank" in report(backwards) and "2. Extra text: 100%" in report(backwards)
    assert "Extra text" not in report(backwards, has_extra=True)


def test_a_large_dev_file_is_sampled_throughout():
    assert 400 < len(sample_of(REFERENCES * 60)) <= 500


def test_the_report_goes_to_standard_error(train_file, dev_file, tmp_path):
    result = run("train", "-t", train_file, "-d", dev_file, "-m", tmp_path / "m", "--tasks=tsp+inf", "--max-step=20")
    assert "What to expect, from 40 dev trees" in result.stderr and "  Model:    " in result.stderr
    assert result.stdout == ""


def test_a_list_of_words_is_written_for_a_language_that_has_one(tmp_path):
    pytest.importorskip("wordfreq", reason="wordfreq is not installed")
    path = run("download", "--words", "Icelandic", "-o", tmp_path).stdout.strip()
    assert path.endswith("is.txt") and "hestur" in read_dictionaries(path).words
    assert "no words of gl" in run("download", "--words", "gl", "-o", tmp_path, status=1).stderr
