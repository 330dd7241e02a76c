"""The vote over whole sentences."""

import pytest
from support import conllu, run

from imsurreal.errors import InputError, SettingError
from imsurreal.realizer.vote import majority, vote_files


def files(folder, *contents):
    paths = [folder / f"{number}.txt" for number in range(len(contents))]
    for path, content in zip(paths, contents):
        path.write_text(content)
    return paths


@pytest.mark.parametrize(("keys", "winner"), [("a", 0), ("abb", 1), ("abba", 0), ("abc", 0), ("cabba", 1)])
def test_majority(keys, winner):
    assert majority(keys) == winner


def test_skipped_sentences_abstain(tmp_path):
    paths = files(tmp_path, "a b\n\n\n", "b a\n\n\n", "b  a\n# c\n\n")
    assert [winner.written for winner in vote_files(paths)] == ["b a\n", "# c\n", "\n"]


def test_the_winning_block_is_kept_as_it_is(tmp_path):
    loser = conllu("1 hoot hoot VERB _ _ 0 root\n2 owls owl NOUN _ _ 1 nsubj")
    winner = conllu("#note:kept\n1 owls owl NOUN _ _ 2 nsubj _ Odd=1\n2 hoot hoot VERB _ _ 0 root")
    paths = files(tmp_path, loser, winner.rstrip(), winner.replace("kept", "later"))
    assert run("ensemble", "-", *paths).stdout == winner


def test_the_vote_streams(tmp_path):
    winners = vote_files(files(tmp_path, "a\nb\nc\n", "a\n"))
    assert next(winners).sentence == "a"
    with pytest.raises(InputError, match=r"0\.txt has 3, .*1\.txt has 1"):
        next(winners)


def test_files_that_do_not_go_together(tmp_path):
    with pytest.raises(InputError, match="one format"):
        list(vote_files(files(tmp_path, "a\n", "# text = a\n")))
    with pytest.raises(SettingError, match="standard input"):
        list(vote_files(["-", "-"]))
