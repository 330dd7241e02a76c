"""The warning that an input does not fit the model, and `check`."""

import logging
import re

import everyday
import pytest
from support import DATA, SHARED, conllu, needs_data, run, sentences

import imsurreal
from imsurreal.analysis.fit import check_file
from imsurreal.model_file import Model, load_model
from imsurreal.realizer.checking.knowledge import Knowledge
from imsurreal.realizer.checking.signs import Cause, SignReader
from imsurreal.realizer.checking.watch import Watch

ENGLISH = "".join(everyday.as_ud(*each, everyday.ENGLISH_TAGS) for each in everyday.ENGLISH.items())
FRENCH = "".join(everyday.as_ud(*each, everyday.FRENCH_TAGS) for each in everyday.FRENCH.items())
RUSSIAN = conllu("""
    # text = Кошки спят
    1 Кошки кошка NOUN _ Case=Nom|Number=Plur 2 nsubj
    2 спят спать VERB _ Number=Plur|Person=3|Tense=Pres 0 root
""")
SPACY = conllu("""
    # text = Birds eat bread in winter
    1 Birds bird NOUN NNS Number=Plur 2 nsubj
    2 eat eat VERB VBP Tense=Pres|VerbForm=Fin 0 ROOT
    3 bread bread NOUN NN Number=Sing 2 dobj
    4 in in ADP IN _ 2 prep
    5 winter winter NOUN NN Number=Sing 4 pobj
""")


def trees(text):
    return [sentence.tree for sentence in sentences(text, "ud")]


def changed(text, **fields):
    return [tree.with_words(word._replace(**fields) for word in tree.words) for tree in trees(text)]


def misfits(given, model="en"):
    read_signs = SignReader(Knowledge(model if isinstance(model, Model) else load_model(model)))
    watch = Watch("en", quiet=True)
    for tree in given:
        watch.see(read_signs(tree))
    return watch.misfits


@pytest.mark.parametrize(
    ("given", "cause", "words"),
    [
        (trees(RUSSIAN), Cause.LEMMAS, ["кошка", "input's language"]),
        (trees(FRENCH), Cause.LEMMAS, ["input's language"]),
        (trees(ENGLISH * 20 + RUSSIAN * 5), Cause.LEMMAS, ["кошка"]),
        (trees(SPACY), Cause.RELATIONS, ["prep", "pobj", "dobj", "--from spacy"]),
        (changed(ENGLISH, relation="SBJ"), Cause.RELATIONS, ["SBJ", "DEPREL"]),
        (changed(ENGLISH, relation="_"), Cause.RELATIONS, ["lack relations"]),
        (changed(ENGLISH, upos="NN"), Cause.TAGS, ["NN", "UPOS"]),
        (changed(ENGLISH, upos="_"), Cause.TAGS, ["lack parts of speech"]),
        (changed(ENGLISH, xpos="_", features=()), Cause.FEATURES, ["no features", "FEATS"]),
        (changed(ENGLISH, xpos="_", features=("N;PL",)), Cause.FEATURES, ["N;PL"]),
    ],
)
def test_a_misfit_is_told_with_its_cause(given, cause, words):
    found = misfits(given)
    assert list(found) == [cause]
    assert [word for word in words if word not in found[cause]] == []


@pytest.mark.parametrize(
    ("given", "model"),
    [
        (trees(ENGLISH), "en"),
        (trees(FRENCH), "fr"),
        (changed(ENGLISH, xpos="_"), "en"),
        (changed(ENGLISH, features=()), "en"),  # XPOS tells the form
        (changed(ENGLISH, relation="obl:brandnew"), "en"),
        (changed(FRENCH, relation="clf"), "fr"),  # UD, though not French
        (changed(ENGLISH, upos="PROPN", lemma="Кошкин"), "en"),
        (trees(ENGLISH + RUSSIAN + ENGLISH), "en"),  # a quotation
    ],
)
def test_ordinary_input_fits(given, model):
    assert misfits(given, model) == {}


def test_a_model_with_no_record_of_its_labels_is_judged_by_its_vocabulary():
    saved = load_model("en")
    old = Model(saved.stages, {key: value for key, value in saved.about.items() if key != "seen"})
    assert misfits(trees(ENGLISH), old) == {}
    assert list(misfits(trees(SPACY), old)) == [Cause.RELATIONS]


def test_a_model_knows_the_scheme_that_it_was_trained_on():
    saved = load_model("en")
    saved.about["seen"] = {"relations": ["ROOT", "nsubj", "dobj", "prep", "pobj"]}
    assert misfits(trees(SPACY), saved) == {}
    assert list(misfits(trees(ENGLISH), saved)) == [Cause.RELATIONS]


@pytest.mark.parametrize("options", [[], ["--jobs", 2], ["--nbest", 2], ["-m", "en", "-m", "en"], ["--skip-invalid"]])
def test_realize_warns_once_and_check_says_the_same(options):
    text = ENGLISH + SPACY * 40 + RUSSIAN * 40
    [warning] = run("realize", *options, stdin=text).stderr.splitlines()
    first, second = [line for line in run("check", "-", stdin=text, status=1).stdout.splitlines() if "not fit" in line]
    assert warning.startswith(first.replace("Does not fit", "Warning"))
    line = int(re.match(r"Warning: standard input, line (\d+): ", warning)[1])
    assert ENGLISH.count("\n") < line < (ENGLISH + SPACY * 3).count("\n")
    assert "pobj" in first
    assert "кошка" in second


def test_what_fits_gives_no_warning_and_status_0():
    assert run("realize", stdin=ENGLISH).stderr == ""
    assert run("check", "-", stdin=ENGLISH).stdout.endswith("The input fits the model en.\n")
    assert run("check", "-", stdin="").stdout.startswith("Sentences: 0.")


@pytest.mark.parametrize("models", [["en"], ["en", "en"]])
def test_python_logs_once(models, caplog):
    realizer = imsurreal.load_ensemble(models)
    with caplog.at_level(logging.WARNING, "imsurreal"):
        for tree in trees(RUSSIAN * 3 + SPACY):
            realizer.realize(tree)
    [record] = caplog.records
    assert "кошка" in record.getMessage()


def test_check_gives_counts_first_lines_and_nearest_names(tmp_path):
    path = tmp_path / "input.conllu"
    rows = """
        # text = Dogs chased the cat
        1 Dogs dog NUON NNS Number=Plural 2 nsubj:odd
        2 chased chase VERB VBDD tense=Past 0 root
        3 the the DET DT Flavour=Mint 4 det
        4 cat ctaqzx NOUN NN Number=Sing 2 dobj
    """
    path.write_text(conllu(rows) * 2, encoding="utf-8")
    table = [line.split() for line in run("check", path, status=1).stdout.split("\n\n")[1].splitlines()[1:]]
    assert table == [
        ["relation", "nsubj:odd", "2", "2", "nsubj"],
        ["relation", "dobj", "2", "5", "obj"],
        ["feature", "tense", "2", "3", "Tense"],
        ["feature", "Flavour", "2", "4"],
        ["value", "Number=Plural", "2", "2", "Number=Plur"],
        ["upos", "NUON", "2", "2", "NOUN"],
        ["xpos", "VBDD", "2", "3", "VBD"],
        ["lemma", "ctaqzx", "2", "5"],
    ]


def test_check_shortens_long_lists_unless_asked():
    short, whole = (run("check", "-", *more, stdin=FRENCH, status=1).stdout for more in ([], ["--all"]))
    assert short.count("\nlemma ") == 11 < whole.count("\nlemma ")
    assert f"and {whole.count(chr(10) + 'lemma ') - 10} more" in short


def test_check_refuses_what_realize_refuses():
    message = run("check", "-", "-m", "en-deep", stdin=ENGLISH, status=1).stderr
    assert "line 1" in message
    assert "this is a shallow tree" in message


@needs_data
@pytest.mark.parametrize(
    ("path", "model"),
    [
        *((SHARED / "current" / f"{name}-ud-dev.conllu.xz", name[:2]) for name in ("en_ewt", "en_gum")),
        *((SHARED / "current" / f"{name}-ud-dev.conllu.xz", name[:2]) for name in ("fr_sequoia", "fr_gsd")),
        *((DATA / "T1" / f"{name}-ud-dev.conllu.xz", name[:2]) for name in ("en_ewt", "en_lines", "fr_partut")),
        *((DATA / "T2" / f"{name}-ud-dev_DEEP.conllu.xz", "en-deep") for name in ("en_ewt", "en_partut")),
    ],
    ids=lambda value: "/".join(value.parts[-2:]) if not isinstance(value, str) else value,
)
def test_real_files_fit_with_and_without_xpos(path, model):
    if not path.is_file():
        pytest.skip(f"there is no {path}")
    assert check_file(path, model).misfits == []
    bare = (tree.with_words(word._replace(xpos="_") for word in tree.words) for tree in imsurreal.read(path))
    assert misfits(bare, model) == {}
