"""`align`: shared-task inputs joined to their UD sentences. The fixtures are model-labelled."""

import random

import pytest
from support import DATA, conllu, needs_data, random_heads, run, sentences

from imsurreal.errors import InputError, SettingError
from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.task.align import Gap, align_files, match
from imsurreal.inputs.task.prepare import prepare_file

UD = """
    # sent_id = cats
    1 Le le DET D Definite=Def|PronType=Art 2 det
    2 chat chat NOUN N Number=Sing 3 nsubj
    3 parle parler VERB V Tense=Pres 0 root
    4-5 au
    4 à à ADP P _ 6 case
    5 le le DET D Definite=Def|PronType=Art 6 det
    6 chat chat NOUN N Number=Sing 3 obl:arg
    7 gris gris ADJ A _ 6 amod _ SpaceAfter=No
    8 . . PUNCT F _ 3 punct _ SpaceAfter=No
"""
DEEP = """
    1 chat _ NOUN _ Number=Sing|Definite=Def 3 A2
    2 gris _ ADJ _ _ 1 A1INV
    3 parler _ VERB _ Tense=Pres|ClauseType=Dec 0 ROOT
    4 chat _ NOUN _ Number=Sing|Definite=Def 3 A1
"""
SHALLOW = """
    1 le _ DET D Definite=Def|PronType=Art 5 det
    2 . _ PUNCT F lin=+1 4 punct
    3 chat _ NOUN N Number=Sing 4 nsubj
    4 parler _ VERB V Tense=Pres 0 root
    5 chat _ NOUN N Number=Sing 4 obl:arg
    6 le _ DET D Definite=Def|PronType=Art 3 det
    7 gris _ ADJ A _ 5 amod
    8 à _ ADP P _ 5 case
"""


def pair(ud, sr):
    return sentences(conllu(ud), "ud")[0], sentences(conllu(sr), "sr")[0]


@pytest.fixture
def files(tmp_path):
    """Writes the two inputs, and gives the three paths that `align` takes."""

    def write(ud, sr):
        paths = [tmp_path / f"{name}.conllu" for name in ("ud", "sr", "out")]
        for path, rows in zip(paths, (ud, sr)):
            path.write_text(conllu(rows), encoding="utf-8")
        return paths

    return write


def test_words_with_one_lemma_are_told_apart():
    assert match(*pair(UD, DEEP)) == [5, 6, 2, 1]
    assert match(*pair(UD, SHALLOW)) == [4, 7, 1, 2, 5, 0, 6, 3]


def aligned(paths):
    align_files(*paths)
    (written,) = read_sentences(paths[2])
    return written


def test_a_deep_tree_gains_the_words_it_lacks(files):
    _, sr = pair(UD, DEEP)
    reference = aligned(files(UD, DEEP)).reference
    gold = reference.gold
    assert (gold.text, reference.tree) == ("Le chat parle au chat gris.", sr.tree)
    words, places = gold.tree.words, {word: place for place, word in enumerate(gold.order)}
    hosts = {places[word]: places[gold.tree.heads[word]] for word in gold.order if words[word].added}
    assert hosts == {0: 1, 3: 5, 4: 5, 7: 2}
    assert words[gold.order[0]] == ("le", "DET", "_", ("Definite=Def", "PronType=Art"), "<LOST>", 0, False)


def test_words_with_no_kept_ancestor_hang_from_the_root(files):
    gold = aligned(files(UD, "1 gris _ ADJ _ _ 0 ROOT")).reference.gold
    assert (gold.text, gold.tree.heads) == ("Le chat parle au chat gris.", (-1, *[0] * 7))


def test_a_word_that_changed_its_head_is_found():
    assert match(*pair(UD, DEEP.replace("1 A1INV", "3 A1INV")))[1:3] == [6, 2]


@pytest.mark.parametrize(
    "rows",
    [DEEP, SHALLOW, DEEP + "5 _ _ PRON _ Person=3 3 A3", DEEP.replace("gris", "bleu"), SHALLOW.replace("à", "de")],
    ids=["deep", "shallow", "dropped subject", "deep with a gap", "shallow with a gap"],
)
def test_the_output_reads_back(files, rows):
    paths, (_, sr) = files(UD, rows), pair(UD, rows)
    written = aligned(paths)
    assert (written.tree, written.sent_id) == (sr.tree, "cats")
    assert written.words[: len(sr.words)] == sr.words
    assert all(word.added for word in written.words[len(sr.words) :])
    assert aligned([paths[0], paths[2], paths[2].with_name("again")]).reference == written.reference


def test_a_gap_is_reported_and_breaks_its_contraction(files):
    paths = files(UD, SHALLOW.replace("à", "de"))
    report = align_files(*paths)
    assert (report.words, report.placed, report.incomplete, report.gaps) == (8, 7, 1, [Gap(1, 1, ["de"], ["à"])])
    gold = next(read_sentences(paths[2])).reference.gold
    assert gold.text == "Le chat parle le chat gris."
    assert [word.lemma for word in gold.tree.words if word.silent] == ["de"]


ECHO = "1 cry cry VERB _ _ 0 root\n2 ho ho INTJ _ _ 1 discourse\n3 ho ho INTJ _ _ 1 discourse"
ECHO_IDS = "1 cry _ VERB _ original_id={} 0 ROOT\n2 ho _ INTJ _ original_id={} 1 AM\n3 ho _ INTJ _ original_id={} 1 AM"


def test_original_id_is_followed():
    assert match(*pair(ECHO, ECHO_IDS.format(1, 3, 2))) == [0, 2, 1]
    assert match(*pair(ECHO, ECHO_IDS.format(1, 2, 3))) == [0, 1, 2]


@pytest.mark.parametrize(("ids", "rejected"), [((9, 3, 2), 1), ((0, 3, 2), 1), ((2, 3, 1), 2), ((1, 2, 2), 1)])
def test_an_implausible_original_id_is_not(files, ids, rejected):
    paths = files(ECHO, ECHO_IDS.format(*ids))
    report = align_files(*paths)
    assert (report.placed, report.rejected_ids) == (3, rejected)
    assert next(read_sentences(paths[2])).reference.gold.lemmas == ["cry", "ho", "ho"]


def test_an_original_id_under_the_wrong_head_is_not():
    rows = SHALLOW.replace("Art 5", "Art|original_id=1 5").replace("Sing 4 obl", "Sing|original_id=6 4 obl")
    assert match(*pair(UD, rows)) == match(*pair(UD, SHALLOW))


@pytest.mark.parametrize("offset", [0, 1])
def test_many_equal_siblings_follow_their_marks(offset):
    ranks = random.Random(3).sample(range(1, 501), 500)
    ud = ["1 la la X _ _ 0 root"] + [f"{row} la la X _ _ 1 flat" for row in range(2, 502)]
    sr = ["1 la _ X _ _ 0 root"] + [f"{row} la _ X _ lin=+{rank + offset} 1 flat" for row, rank in enumerate(ranks, 2)]
    assert match(*pair("\n".join(ud), "\n".join(sr))) == [0, *ranks]


def test_a_long_chain_needs_no_recursion():
    ud = "\n".join(f"{row + 1} la la X _ _ {row} dep" for row in range(2000))
    assert match(*pair(ud, ud.replace("la la", "la _"))) == list(range(2000))


@pytest.mark.parametrize("track", ["shallow", "deep"])
@pytest.mark.parametrize("marks", [True, False])
def test_random_blind_trees_are_placed_with_their_arcs(files, track, marks):
    rng = random.Random(11)
    blocks = [
        "\n".join(
            f"{row + 1} w{row} {rng.choice('ab')} X _ _ {head + 1} "
            + (rng.choice(["conj", "punct", "obj"]) if head >= 0 else "root")
            for row, head in enumerate(random_heads(rng, rng.randint(1, 25)))
        )
        for _ in range(40)
    ]
    ud_path, sr_path, _ = files("\n\n".join(blocks), "")
    prepare_file(ud_path, sr_path, track, blind=True, marks=marks)
    for ud, sr in zip(read_sentences(ud_path), read_sentences(sr_path), strict=True):
        places = match(ud, sr)
        assert len(set(places) - {None}) == len(places)
        assert [ud.words[place].lemma for place in places] == [word.lemma for word in sr.words]
        assert [ud.parsed.heads[place] for place in places] == [-1 if h < 0 else places[h] for h in sr.parsed.heads]


@pytest.mark.parametrize(
    ("ud", "sr", "message"),
    [
        (UD + UD, DEEP, r"numbers differ: \S+ has 1, \S+ has 2"),
        (UD, DEEP * 3, r"numbers differ: \S+ has 3, \S+ has 1"),
        (DEEP, DEEP, r"ud\.conllu, line 1: this is a shared-task file"),
        (DEEP, UD, r"sr\.conllu, line 2: this is a UD file"),
    ],
)
def test_files_that_do_not_pair_are_refused(files, ud, sr, message):
    paths = files(ud, sr)
    with pytest.raises(InputError, match=message):
        align_files(*paths)
    assert not paths[2].exists()


def test_standard_input_serves_one_file():
    with pytest.raises(SettingError, match="only one"):
        align_files("-", "-", "-")


def test_the_command_reports_gaps(files):
    paths = files(UD + UD, DEEP + DEEP.replace("gris", "bleu"))
    result = run("align", *paths)
    assert "line 6 (sentence 2): not found in the UD sentence: bleu" in result.stderr
    assert "Words placed: 7 of 8" in result.stderr
    assert len(list(read_sentences(paths[2]))) == 2


@needs_data
def test_an_official_file_is_placed_whole(tmp_path):
    ud, sr = DATA / "UD/fr_partut-ud-dev.conllu.xz", DATA / "T2/fr_partut-ud-dev_DEEP.conllu.xz"
    assert align_files(ud, sr, tmp_path / "out").incomplete == 0
    for source, blind, written in zip(*map(read_sentences, (ud, sr, tmp_path / "out")), strict=True):
        assert (written.tree, written.reference.gold.text) == (blind.tree, source.reference.gold.text)
