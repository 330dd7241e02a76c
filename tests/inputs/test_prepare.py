"""`prepare`: UD to shared-task input. The fixtures are model-labelled."""

import pytest
from support import DATA, conllu, needs_data, run

from imsurreal.errors import InputError, SettingError
from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.task.prepare import prepare_file, prepare_reference

TREEBANK = conllu("""
    # sent_id = market
    # text = Sel, poivre et thym du Mont Ventoux.
    1 Sel sel NOUN _ Gender=Masc 0 root _ SpaceAfter=No
    2 , , PUNCT _ _ 3 punct
    3 poivre poivre NOUN _ Gender=Masc 1 conj
    4 et et CCONJ _ _ 5 cc
    5 thym thym NOUN _ Gender=Masc 1 conj
    6-7 du
    6 de de ADP _ _ 8 case
    7 le le DET _ Definite=Def|PronType=Art 8 det
    8 Mont Mont PROPN _ _ 5 nmod
    9 Ventoux _ PROPN _ _ 8 flat:name _ SpaceAfter=No
    10 . . PUNCT _ _ 1 punct

    1 Ris rire VERB _ Mood=Imp|Number=Sing|Person=2|VerbForm=Fin 0 root
    2 ou ou CCONJ _ _ 3 cc
    3 pars partir VERB _ Mood=Imp|Number=Sing|Person=2|VerbForm=Fin 1 conj
""")
tracks = pytest.mark.parametrize("track", ["shallow", "deep"])


@pytest.fixture
def ud(tmp_path):
    path = tmp_path / "ud.conllu"
    path.write_text(TREEBANK, encoding="utf-8")
    return path


def references(path, track, **options):
    return [prepare_reference(sentence.reference.gold, track, **options) for sentence in read_sentences(path)]


def test_marks(ud):
    first, second = references(ud, "shallow")
    marks = {word.lemma: word.lin for word in first.tree.words if word.lin}
    assert marks == {",": -1, "poivre": 1, "thym": 2, ".": 3, "Ventoux": 1}
    assert not any(word.lin for word in second.tree.words)  # a lone conj stays unmarked


@tracks
@pytest.mark.parametrize("marks", [True, False])
def test_the_file_gives_the_references_back(ud, tmp_path, track, marks):
    out = tmp_path / "out.conllu.gz"
    assert prepare_file(ud, out, track, marks=marks) == 2
    written = list(read_sentences(out))
    assert [sentence.reference for sentence in written] == references(ud, track, marks=marks)
    assert [sentence.sent_id for sentence in written] == ["market", "2"]
    assert written[0].reference.gold.text == "Sel, poivre et thym du Mont Ventoux."
    assert any(word.lin for word in written[0].tree.words) == marks


@tracks
def test_a_blind_file_holds_the_trees_and_no_answer(ud, tmp_path, track):
    out = tmp_path / "out.conllu"
    prepare_file(ud, out, track, blind=True)
    written = list(read_sentences(out))
    assert [sentence.tree for sentence in written] == [reference.tree for reference in references(ud, track)]
    assert [sentence.reference for sentence in written] == [None, None]
    assert not any(leak in out.read_text(encoding="utf-8") for leak in ("Sel", "pars", "# text", "<LOST>", "\tdu"))


def test_the_seed_decides_the_row_order_alone(ud, tmp_path):
    paths = [tmp_path / name for name in "abc"]
    for path, seed in zip(paths, [1, 1, 2]):
        prepare_file(ud, path, seed=seed)
    assert paths[0].read_bytes() == paths[1].read_bytes() != paths[2].read_bytes()
    one, other = (next(read_sentences(path)) for path in paths[1:])
    assert one.reference == other.reference
    assert one.original_ids != sorted(one.original_ids)


@pytest.mark.parametrize("blind", [True, False])
def test_a_shared_task_file_is_refused_and_the_old_output_kept(ud, tmp_path, blind):
    sr, out = tmp_path / "sr.conllu", tmp_path / "out.conllu"
    prepare_file(ud, sr, blind=blind)
    out.write_text("old")
    with pytest.raises(InputError, match=r"sr\.conllu, line \d: this is a shared-task file"):
        prepare_file(sr, out)
    assert out.read_text() == "old"


def test_an_unknown_track_is_refused(ud):
    with pytest.raises(SettingError, match="shallow, deep or sketch"):
        references(ud, "middle")


def test_the_command_passes_its_options_on(ud, tmp_path):
    out = tmp_path / "out.conllu"
    prepare_file(ud, out, "deep", blind=True, marks=False, seed=7)
    result = run("prepare", "--track", "deep", "--blind", "--no-lin", "--seed", 7, stdin=TREEBANK)
    assert result.stdout == out.read_text(encoding="utf-8")
    assert "2 deep trees" in result.stderr


@needs_data
@pytest.mark.parametrize("name", ["en_partut", "fr_partut", "fr_sequoia"])
def test_trees_and_marks_are_the_official_ones(name):
    ours = [reference.tree for reference in references(DATA / f"UD/{name}-ud-dev.conllu.xz", "shallow")]
    assert ours == [sentence.tree for sentence in read_sentences(DATA / f"T1/{name}-ud-dev.conllu.xz")]
