"""The error analysis, its tables and its page."""

import json
import re
import sys
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from random import Random
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from support import conllu, random_heads, run, sentences

from imsurreal.analysis.arcs import lay_out, right_to_left
from imsurreal.analysis.errors import ErrorCounter, correlation
from imsurreal.analysis.freedom import measure_freedom
from imsurreal.analysis.matching import match
from imsurreal.analysis.order_errors import Judge, decisions
from imsurreal.analysis.systems import System, measure_errors
from imsurreal.cli.analyze import analyze
from imsurreal.errors import InputError
from imsurreal.formats.writer import OUTPUT_FORMATS, as_prediction
from imsurreal.scoring.outputs import Output
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

TEXT = conllu("""
    1 the the DET _ _ 3 det
    2 old old ADJ _ _ 3 amod
    3 owl owl NOUN _ _ 4 nsubj
    4 watched watch VERB _ Tense=Past 0 root
    5 the the DET _ _ 6 det
    6 mice mouse NOUN _ Number=Plur 4 obj
    7 today today ADV _ _ 4 advmod _ SpaceAfter=No
    8 . . PUNCT _ _ 4 punct
""")
GOLD = sentences(TEXT)[0].reference.gold


def permuted(*places):
    return Draft(GOLD.tree, tuple(GOLD.order[p] for p in places), tuple(GOLD.forms[p] for p in places))


def analysed(output, gold=GOLD):
    counter = ErrorCounter()
    counter.add(gold, output)
    return counter.result("treebank", "system", measure_freedom("", [gold]))


def test_the_gold_sentence_has_no_errors():
    result = analysed(Output.of(GOLD))
    assert result["bleu"]["all"] == result["bleu"]["1-10 words"] == {"sentences": 1, "bleu": pytest.approx(100)}
    assert [rate["errors"] for rate in result["order"].values()] == [0, 0]
    assert result["worst"] == result["inflection"] == result["completion"] == []


@pytest.mark.parametrize("write", [*OUTPUT_FORMATS.values(), as_prediction])
def test_every_format_gives_the_same_errors(tmp_path, write):
    predicted = replace(permuted(6, 1, 0, 2, 3, 4, 5, 7), spaces=(True,) * 6 + (False, True))
    (tmp_path / "gold").write_text(TEXT * 20)
    (tmp_path / "out").write_text(write(predicted, 1) * 20)
    (result,) = measure_errors("t", tmp_path / "gold", [System("s", tmp_path / "out")])
    assert [(rate["errors"], rate["cases"]) for rate in result["order"].values()] == [(20, 140), (40, 80)]
    assert [name for name, row in result["relations"].items() if row["head_direction"]["errors"]] == ["advmod"]
    assert (result["matched"], len(result["worst"]), result["worst"][0]["mistakes"]) == (1, 10, 2)


def test_a_tree_is_matched_exactly_even_when_its_words_are_all_alike():
    rng = Random(2)
    for _ in range(100):
        heads = random_heads(rng, rng.randint(1, 10))
        tree, numbers = build_tree([Word("la", relation=f"r{row}") for row in range(len(heads))], heads)
        gold, order = Draft(tree, tuple(numbers)), rng.sample(numbers, len(numbers))
        assert match(gold, Output.of(Draft(tree, tuple(order)))).order == order
        assert all(decision.wrong for decision in decisions(gold, gold.order[::-1]))


def test_a_recurring_word_in_text_goes_with_its_own_head():
    assert match(GOLD, Output("the mice watched the old owl today .")).order == list(
        permuted(4, 5, 3, 0, 1, 2, 6, 7).order
    )


def test_multiword_tokens_and_words_with_spaces_are_found_in_text():
    text = conllu(
        "1 part partir VERB _ _ 0 root\n2-3 du\n2 de de ADP _ _ 4 case\n3 le le DET _ _ 4 det\n4 X X X _ _ 1 obl"
    )
    gold = sentences(text.replace("X\tX\tX", "Mont Blanc\tMont Blanc\tPROPN"))[0].reference.gold
    assert match(gold, Output("du Mont Blanc part")).order == [*gold.order[1:], gold.order[0]]


def test_inflection_and_completion_errors():
    result = analysed(Output("an old owl watches the mouse today ."))
    assert [(row["gold"], row["predicted"]) for row in result["inflection"]] == [
        ("watched", "watches"),
        ("mice", "mouse"),
    ]
    assert result["completion"] == [{"word": "the", "missing": 1, "extra": 0}, {"word": "an", "missing": 0, "extra": 1}]
    assert [word["marks"] for word in result["worst"][0]["predicted"][:4]] == [["extra"], [], [], ["form"]]


def test_an_output_of_lemmas_is_scored_on_lemmas_and_an_empty_one_lacks_every_word():
    result = analysed(Output.of(Draft(GOLD.tree, GOLD.order)))
    assert (result["inflected"], result["inflection"], round(result["bleu"]["all"]["bleu"])) == (False, [], 100)
    assert analysed(Output(""))["matched"] == 0


def test_search_model_and_crossing_errors():
    wrong = permuted(1, 0, 2, 3, 4, 5, 6, 7).order
    likes_gold = Judge(lambda draft: float(draft.lemmas == GOLD.lemmas))
    assert likes_gold.cause(GOLD, GOLD.order) == "correct"
    assert likes_gold.cause(GOLD, wrong) == "search"
    assert Judge(lambda draft: 0.0).cause(GOLD, wrong) == "model"
    assert likes_gold.cause(GOLD, permuted(4, 0, 1, 2, 3, 5, 6, 7).order) == "crossing"
    assert likes_gold.cause(GOLD, wrong[1:]) is None
    needs_marks = Judge(lambda draft: any(word.lin for word in draft.tree.words) * likes_gold.score(draft))
    assert [replace(needs_marks, marks=marks).cause(GOLD, wrong) for marks in (True, False)] == ["search", "model"]


def test_correlation_needs_three_points_that_vary():
    assert correlation([(0, 1), (1, 3), (2, 5), (3, None)]) == pytest.approx(1)
    assert correlation([(0, 1), (1, 3)]) is correlation([(0, 1), (1, 1), (2, 1)]) is None


def test_hebrew_runs_right_to_left_and_nested_arcs_stack():
    words = [{"form": form, "head": head, "relation": "dep", "marks": []} for form, head in zip("אבג", (None, 0, 0))]
    diagram = lay_out(words, right_to_left(words))
    assert diagram.boxes[0].x > diagram.boxes[1].x > diagram.boxes[2].x
    assert diagram.base > diagram.arcs[0].y > diagram.arcs[1].y > 0


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.conllu").write_text(TEXT)
    (tmp_path / "good.txt").write_text(" ".join(GOLD.tokens))
    (tmp_path / "bad.txt").write_text("today the old owl watched the mice .")
    return tmp_path


def invoke(arguments, status=0):
    result = CliRunner().invoke(analyze, arguments.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_tables_json_and_tsv(folder):
    assert re.search(r"advmod +1 +0.00 +0.00 +100.00", invoke("errors gold.conllu good.txt bad.txt"))
    assert [r["system"] for r in json.loads(invoke("errors gold.conllu good.txt bad.txt --json"))] == ["good", "bad"]
    (length,) = json.loads(invoke("length gold.conllu --json"))
    assert list(length["mean_length"]) == ["OBS", "RAND", "FREE", "VAL", "SIDE", "OPT"]
    assert length["mean_length"]["OBS"] == 14
    assert invoke("freedom . --tsv --table relations").splitlines()[1].split("\t")[1:4] == ["det", "2", "1.000000"]


def test_bad_usage_and_bad_input(folder, monkeypatch):
    assert "neither" in invoke("freedom gold.conllu --json --tsv", 2)
    assert "need --model" in invoke("errors gold.conllu bad.txt --lin", 2)
    assert "only one file" in invoke("errors - -", 2)
    (folder / "long.txt").write_text("a\nb\nc\n")
    with pytest.raises(InputError, match=r"gold.conllu has 1, long.txt has 3"):
        invoke("errors gold.conllu long.txt")
    (folder / "blind.conllu").write_text(conllu("1 owl _ NOUN _ _ 0 root\n2 . _ PUNCT _ lin=+1 1 punct"))
    with pytest.raises(InputError, match="line 1: the sentence has no word order"):
        invoke("length blind.conllu")
    monkeypatch.setitem(sys.modules, "jinja2", None)
    assert ".[report]" in invoke("length gold.conllu --html page.html", 1)


def test_an_empty_file_is_refused():
    assert "no CoNLL-U sentences" in run("analyze", "freedom", stdin="", status=1).stderr


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_shows_markup_as_text(folder):
    odd = TEXT.replace("today", "<script>").replace("advmod", "[/b]$\\x$<i>\x07")
    (folder / "gold.conllu").write_text(odd)
    (folder / "bad.txt").write_text("<script> the old owl watched the mice .")
    assert "[/b]$\\x$<i>\\x07" in invoke("errors gold.conllu bad.txt --html page.html")
    page = Page(folder / "page.html")
    assert "<script>" in page.text
    assert not page.tags & {"script", "i"}
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    plots = [b64decode(address.partition(",")[2]) for address in page.addresses if "svg" in address[:20]]
    assert len(plots) == 4
    assert "$\\x$<i>" in "".join(ElementTree.fromstring(plots[1]).itertext())


def test_plots_are_saved_and_do_not_change_between_runs(folder):
    (folder / "one.conllu").write_text(conllu("1 owl owl NOUN _ _ 0 root"))
    for name in ("first", "second"):
        invoke(f"length gold.conllu --plots {name} --plot-format pdf")
    assert (folder / "first/length.pdf").read_bytes() == (folder / "second/length.pdf").read_bytes()
    invoke("freedom one.conllu --plots first")
    assert (folder / "first/freedom-by-relation.svg").read_bytes().startswith(b"<?xml")
