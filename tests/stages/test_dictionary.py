"""`--dictionary`, for `train` and `realize`."""

import pytest
from conftest import QUICK
from support import conllu, ordered, run

import imsurreal
from imsurreal.formats.dictionary import read_dictionaries

OXEN = "ox/NOUN/0/root/Number=Plur"


def said(realizer, word):
    return realizer.realize(ordered(word).tree).text.lower()


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "forms.tsv").write_bytes(text.encode(encoding))
        return tmp_path / "forms.tsv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "ox\toxen\tNumber=Plur\n",
        "ox\toxen\tNumber=Plur\tNOUN",
        "ox\toxen\tNOUN\tNumber=Plur\n",
        "ox\tox\tN;SG\n\nox\toxen\tN;PL\n",
        "\ufefflemma\tform\tfeatures\r\n# cattle\r\nox \toxen\tNumber=Plur\t\r\n",
    ],
)
def test_an_entry_overrules_the_model(model, saved, text):
    assert said(imsurreal.load(model), OXEN) != "oxen"
    realizer = imsurreal.load(model, dictionary=saved(text))
    assert said(realizer, OXEN) == "oxen"
    assert said(realizer, "ox/NOUN/0/root/Number=Sing") == "ox"


def test_an_entry_overrules_the_treebank_in_every_process(model, saved):
    rows = conllu("1 x fox NOUN _ Number=Plur 0 root")
    result = run("realize", "-m", model, "--dictionary", saved("fox\tfoxen\tNumber=Plur"), "--jobs", 2, stdin=rows)
    assert result.stdout.lower() == "foxen\n"


@pytest.mark.parametrize(("lemma", "old", "usual"), [("find", "fand", "found"), ("gleam", "glemt", "gleamed")])
def test_the_model_chooses_among_the_forms_of_an_entry(saved, lemma, old, usual):
    realizer = imsurreal.load("en", dictionary=saved(f"{lemma}\t{old}\tV;PST\n{lemma}\t{usual}\tV;PST\n"))
    assert said(realizer, f"{lemma}/VERB/0/root/Mood=Ind|Tense=Past|VerbForm=Fin") == usual


def test_the_choice_stays_within_the_entry(model, saved):
    realizer = imsurreal.load(model, dictionary=saved("fox\tvulpen\tN;PL\nfox\tfoxen\tN;PL\n"))
    assert said(realizer, "fox/NOUN/0/root/Number=Plur") in ("foxen", "vulpen")


def test_a_model_that_spells_by_letter_chooses_too(train_file, dev_file, saved, tmp_path):
    path = tmp_path / "model"
    imsurreal.train(train_file, path, dev_file, tasks=["tsp", "inf"], changes=QUICK | {"whole_words": False})
    realizer = imsurreal.load(path, dictionary=saved("fox\tvulpen\tN;PL\nfox\tfoxen\tN;PL\n"))
    assert said(realizer, "fox/NOUN/0/root/Number=Plur") == "foxen"


def test_a_trained_model_holds_its_dictionary(train_file, dev_file, saved, tmp_path):
    path, dictionary = tmp_path / "model", saved("ox\toxen\tNumber=Plur\tNOUN")
    trained = imsurreal.train(train_file, path, dev_file, tasks=["tsp", "inf"], changes=QUICK, dictionary=dictionary)
    dictionary.unlink()
    assert said(imsurreal.load(path), OXEN) == "oxen"
    assert [record["entries"] for record in trained.model.about["dictionaries"]] == [1]


def test_a_list_of_words(saved):
    assert read_dictionaries(saved("oxen\n\ngeese\n")).words == ["oxen", "geese"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("goose\tgeese", "2 columns"),
        ("goose geese Number=Plur", "separated by tabs"),
        ("goose\t\tNumber=Plur", "form is empty"),
        ("goose\tgeese\tplural", "neither UD features"),
        ("goose\tgeese\tnumber=plur", "not a UD feature"),
        ("goose\tgeese\tNumber=Plur\tNoun", "not a UPOS"),
    ],
)
def test_a_bad_line_gets_its_file_line_and_cause(saved, line, cause):
    with pytest.raises(imsurreal.InputError, match=rf"forms\.tsv.*2.*{cause}"):
        read_dictionaries(saved(f"ox\toxen\tNumber=Plur\n{line}\n"))


def test_a_recipe_that_cannot_use_it_says_so(train_file, saved, tmp_path):
    with pytest.raises(imsurreal.SettingError, match="dictionary"):
        imsurreal.train(train_file, tmp_path / "model", recipe="sr19", dictionary=saved("oxen"))
