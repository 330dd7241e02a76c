"""Each sentence meets its own reference, whatever the order of the files."""

import pytest
from support import conllu

from imsurreal.analysis.systems import System, measure_errors
from imsurreal.errors import InputError
from imsurreal.formats.writer import OUTPUT_FORMATS, submission
from imsurreal.inputs.task.align import align_files
from imsurreal.inputs.task.prepare import prepare_file
from imsurreal.realizer.vote import vote_files
from imsurreal.scoring.scores import score_files

TEXTS = {"o": "owls hoot", "b": "bees hum", "c": "cats purr"}


def ud(sent_id, text):
    noun, verb = text.split()
    return conllu(f"# sent_id = {sent_id}\n1 {noun} {noun} NOUN _ _ 2 nsubj\n2 {verb} {verb} VERB _ _ 0 root")


@pytest.fixture
def saved(tmp_path):
    def save(*parts):
        (path := tmp_path / str(len(list(tmp_path.iterdir())))).write_text("".join(parts))
        return path

    return save


def blocks(write, ids, keys):
    return [write(sent_id, TEXTS[key]) for sent_id, key in zip(ids, keys)]


@pytest.mark.parametrize("write", [ud, submission])
@pytest.mark.parametrize(
    ("gold_ids", "ids", "keys"),
    [
        ("obc", "ocb", "ocb"),
        ("123", "312", "cob"),
        ("312", "123", "bco"),
        ("obc", "231", "bco"),
        ("obc", "123", "obc"),
        ("312", "123", "obc"),
        ("012", "123", "obc"),
        ("obc", "xyz", "obc"),
        ("ooo", "ooo", "obc"),
    ],
)
def test_ids_are_followed_unless_they_only_count(saved, caplog, write, gold_ids, ids, keys):
    assert score_files(saved(*blocks(ud, gold_ids, "obc")), saved(*blocks(write, ids, keys))).exact == 100
    assert ("paired by sent_id" in caplog.text) == (keys != "obc")


def test_a_skipped_sentence_takes_the_id_that_is_left(saved):
    output = saved(ud("c", TEXTS["c"]), OUTPUT_FORMATS["conllu"](None, 2), ud("b", TEXTS["b"]))
    assert score_files(saved(*blocks(ud, "obc", "obc")), output).exact == pytest.approx(200 / 3)


def test_ids_that_do_not_pair_off(saved):
    with pytest.raises(InputError, match=r"sentence 1 is 'o' in .* but 'b' in"):
        score_files(saved(*blocks(ud, "obc", "obc")), saved(*blocks(ud, "bcx", "bco")))


def test_every_command_pairs_in_the_same_way(saved):
    gold, other = saved(*blocks(ud, "obc", "obc")), saved(*blocks(ud, "cob", "cob"))
    assert [winner.sentence for winner in vote_files([gold, other, other])] == list(TEXTS.values())
    assert measure_errors("t", gold, [System("s", other)]) == measure_errors("t", gold, [System("s", gold)])
    prepare_file(other, blind := saved(), blind=True)
    assert align_files(gold, blind, aligned := saved()).placed == 6
    assert score_files(aligned, gold).exact == 100


@pytest.mark.parametrize(("gold_end", "end"), [("", "\n"), ("\n", ""), ("\n", "\n \n")])
def test_blank_lines_at_the_end_are_no_sentences(saved, gold_end, end):
    scores = score_files(saved("a b\nc\n", gold_end), saved("a b\n\n", end))
    assert (scores.sentences, scores.exact) == (2, 50)
    assert score_files(saved(ud(1, "owls hoot")), saved("owls hoot\n", end)).exact == 100
