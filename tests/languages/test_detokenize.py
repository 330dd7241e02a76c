"""Spacing by Moses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import conllu, run

from imsurreal.languages.codes import language_code
from imsurreal.languages.moses import moses_spaces, moses_text
from imsurreal.scoring.outputs import detokenize_file


@pytest.mark.parametrize(
    ("tokens", "language", "text"),
    [
        ("It 's ( nearly ) free , Al .", "en_ewt", "It's (nearly) free, Al."),
        ("It 's free .", None, "It 's free."),
        ("l' eau monte !", "fr", "l'eau monte !"),
        ("潮 涨 了", "zh", "潮涨了"),
        ("salt &amp; ice @-@ cream .", "en", "salt &amp; ice @-@ cream."),
        ("d' - li .", "cs", "d' - li."),
    ],
)
def test_rules(tokens, language, text):
    assert moses_text(tokens.split(), language) == text


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(st.text("a'\".($@-潮 ", max_size=3)), st.sampled_from(["en", "fr", "cs", "fi", None]))
def test_one_answer_for_each_token_and_no_token_changes(tokens, language):
    assert len(moses_spaces(tokens, language)) == len(tokens)
    assert moses_text(tokens, language).replace(" ", "") == "".join(tokens).replace(" ", "")


@pytest.mark.parametrize(
    "content",
    ["Hush !\n", "# sent_id =1\n#text = Hush !", conllu("1 Hush hush VERB _ _ 0 root\n2 ! ! PUNCT _ _ 1 punct")],
)
def test_any_output_is_read(tmp_path, content):
    (path := tmp_path / "in").write_text(content)
    assert list(detokenize_file(path, "en")) == ["Hush!"]


def test_command(tmp_path):
    run("detokenize", "-", tmp_path / "out", "en_ewt", stdin="# 1 , again .\n\n")
    assert (tmp_path / "out").read_text() == "# sent_id = 1\n# text = # 1, again.\n\n# sent_id = 2\n# text = \n\n"
    assert run("detokenize", "-", "-", "en", "--to", "text", stdin="Hush !\n").stdout == "Hush!\n"


@pytest.mark.parametrize(
    "name", ["fr", "FR", "fra", "fre", "French", "fr-CA", "fr_FR.UTF-8", "fr_gsd", "UD_French-GSD"]
)
def test_the_usual_names_of_a_language(name, caplog):
    assert language_code(name) == "fr"
    assert moses_text(["l'", "eau"], name) == "l'eau"
    assert not caplog.text


def test_names_of_several_words():
    names = ["UD_Ancient_Greek-Perseus", "old french", "UD_Swedish_Sign_Language-SSLC", "Swedish", "zh-Hant"]
    assert list(map(language_code, names)) == ["grc", "fro", "swl", "sv", "zh"]


def test_an_unknown_language_is_named_once(tmp_path, caplog):
    (path := tmp_path / "in").write_text("Hush !\nHush .\n")
    assert list(detokenize_file(path, "Frnch")) == ["Hush!", "Hush."]
    assert caplog.text.count("'Frnch' is not known") == 1
