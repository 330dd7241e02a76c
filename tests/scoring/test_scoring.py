"""The metrics, their intervals, and `evaluate`."""

import csv
import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate import bleu_score
from support import DATA, conllu, needs_data, run, sentences

from imsurreal.errors import InputError
from imsurreal.formats.writer import OUTPUT_FORMATS, as_prediction, shared_task_rows
from imsurreal.scoring.bleu import bleu_of_counts, corpus_bleu, corpus_counts
from imsurreal.scoring.bootstrap import bleu_interval, paired_test
from imsurreal.scoring.metrics import dist, nist
from imsurreal.scoring.retokenize import retokenize
from imsurreal.scoring.scores import score_drafts, score_files
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import with_marks

# The trees are model-labelled.
UD = conllu("""
    1 # # SYM _ _ 2 dep
    2 Tides tide NOUN _ _ 3 nsubj
    3 turn turn VERB _ _ 0 root
    4 very very ADV _ _ 6 advmod
    5 very very ADV _ _ 6 advmod
    6 slowly slowly ADV _ _ 3 advmod _ SpaceAfter=No
    7 . . PUNCT _ _ 3 punct

    1 Rentre rentrer VERB _ _ 0 root
    2-3 du
    2 de de ADP _ _ 4 case
    3 le le DET _ _ 4 det
    4 port port NOUN _ _ 1 obl _ SpaceAfter=No
    5 . . PUNCT _ _ 1 punct
""")
GOLD = [sentence.reference.gold for sentence in sentences(UD)]
WRITERS = OUTPUT_FORMATS | {"pred": as_prediction}

LINES = st.lists(st.sampled_from(["a", "A", "b", "c", "É", "é"]), max_size=9).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(st.tuples(LINES, LINES), min_size=1, max_size=5))
def test_bleu_equals_nltk(pairs):
    references, hypotheses = zip(*pairs)
    expected = bleu_score.corpus_bleu(
        [[line.lower().split()] for line in references],
        [line.lower().split() for line in hypotheses],
        smoothing_function=bleu_score.SmoothingFunction().method2,
    )
    assert corpus_bleu(references, hypotheses) == pytest.approx(100 * expected)


@pytest.fixture
def saved(tmp_path):
    def save(content, writer=None):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.txt"
        path.write_text("".join(map(WRITERS[writer], content, range(1, 9))) if writer else content, encoding="utf-8")
        return path

    return save


def swapped(draft, first, second):
    order, forms = list(draft.order), list(draft.forms)
    for column in (order, forms):
        column[first], column[second] = column[second], column[first]
    return replace(draft, order=tuple(order), forms=tuple(forms))


def test_dist_sums_before_it_divides():
    assert dist(["ab", "cdefgh"], ["", "cdefghij"]) == pytest.approx(60)


def test_nist_of_short_and_empty_sentences():
    assert nist(["a b"], ["a b"]) == pytest.approx(1)
    assert nist(["a b"], [""]) == nist([""], ["a"]) == 0


def test_intervals_and_the_paired_test():
    rng = random.Random(1)
    references = [" ".join(rng.sample("abcdefgh", 8)) for _ in range(100)]
    good, twin, poor = (
        corpus_counts(references, [line[::-1] if rng.random() < errors else line for line in references])
        for errors in (0.2, 0.2, 0.7)
    )
    low, high = bleu_interval(good)
    assert low < bleu_of_counts(good) < high
    assert bleu_interval(good) == (low, high) != bleu_interval(good, seed=2)
    narrow = bleu_interval(good * 4)
    assert (narrow[1] - narrow[0]) / (high - low) == pytest.approx(0.5, abs=0.08)
    assert paired_test(good, poor).p_value == paired_test(poor, good).p_value < 0.01
    assert paired_test(good, poor).interval[0] > 0
    assert paired_test(good, twin).p_value > 0.05
    assert paired_test(good, good).p_value == 1


@pytest.mark.parametrize("writer", WRITERS)
def test_the_gold_sentences_score_100_in_every_format(saved, writer):
    scores = score_files(saved(UD), saved(map(with_marks, GOLD), writer))
    assert (scores.bleu, scores.dist, scores.exact, scores.cased_exact) == (100, 100, 100, 100)
    assert scores.ems == scores.emf == (100 if writer in ("conllu", "pred") else None)
    assert scores.detokenized_exact == (None if writer in ("tokens", "sr") else 100)
    assert scores.retokenized == (writer == "text")


@pytest.mark.parametrize("writer", OUTPUT_FORMATS)
def test_a_skipped_sentence_is_wrong_and_keeps_the_rest_aligned(saved, writer):
    scores = score_files(saved(UD), saved([None, GOLD[1]], writer))
    assert (scores.exact, scores.bleu) == (50, pytest.approx(score_drafts(GOLD, [None, GOLD[1]]).bleu))


def test_every_kind_of_gold_gives_one_score(saved):
    aligned = "".join(shared_task_rows(g, range(len(g.tree)), forms=True, ids=True, aligned=True) for g in GOLD)
    predicted = saved([swapped(GOLD[0], 1, 2), GOLD[1]], "pred")
    golds = [saved(UD), saved(aligned), saved(GOLD, "sr"), saved(GOLD, "tokens")]
    (bleu,) = {score_files(gold, predicted).bleu for gold in golds}
    assert 0 < bleu < 100


def test_submissions_as_teams_write_them(saved):
    text = "\ufeff# team 7\n\n# sent_id =1\r\n#text = a = b\r\n#sent_id = 2\n\n\n# sent_id = 3\n# text=C"
    scores = score_files(saved("a = b\n\nc\n"), saved(text))
    assert (scores.exact, scores.cased_exact) == (100, pytest.approx(200 / 3))


def test_order_is_compared_by_content():
    assert score_drafts(GOLD, [swapped(GOLD[0], 3, 4), GOLD[1]]).emf == 100
    one_domain_wrong = score_drafts(GOLD, [swapped(GOLD[0], 0, 1), GOLD[1]])
    assert (one_domain_wrong.ems, one_domain_wrong.emf) == (80, 50)
    crossing = score_drafts(GOLD, [swapped(GOLD[0], 2, 3), GOLD[1]])
    assert (crossing.ems, crossing.emf) == (100, 50)


def test_other_trees_get_no_order_scores():
    deep = [draft.with_words([word._replace(relation="A1") for word in draft.tree.words]) for draft in GOLD]
    scores = score_drafts(GOLD, deep)
    assert (scores.bleu, scores.ems, scores.emf) == (100, None, None)


def test_lemmas_and_words(saved, caplog):
    ordered = [Draft(draft.tree, draft.order) for draft in GOLD]
    assert score_drafts(GOLD, ordered).bleu < score_drafts(GOLD, ordered, lemmas=True).bleu == 100
    assert score_files(saved(UD), saved(ordered, "tokens"), units=("lemma", "lemma")).bleu == 100
    inflected = saved([Draft(draft.tree, draft.order, draft.forms) for draft in GOLD], "pred")
    assert score_files(saved(UD), inflected, units=("word", "word")).bleu == 100
    assert score_files(saved(UD), inflected).bleu < 100
    assert "word word" in caplog.text


@pytest.mark.parametrize("writer", ["pred", "conllu", "tokens", "text"])
def test_an_output_of_lemmas_gets_the_advice_to_compare_lemmas(saved, caplog, writer):
    score_files(saved(UD), saved(GOLD, writer))
    assert "--lemmas" not in caplog.text
    score_files(saved(UD), saved([Draft(draft.tree, draft.order) for draft in GOLD], writer))
    assert "Add --lemmas" in caplog.text
    assert "word word" not in caplog.text


@pytest.mark.parametrize(
    "words", ["潮水 在 2019 年 涨 了 。", "ねこ が 2019 ひき います よ 。", "แมว กิน 2019 ปลา ทุก วัน นี้"]
)
def test_a_script_without_spaces_is_scored_by_character(saved, words):
    first, second, *rest = forms = words.split()
    rows = (
        f"{n} {form} {form} X _ _ {n - 1} {'dep' if n > 1 else 'root'} _ SpaceAfter=No"
        for n, form in enumerate(forms, 1)
    )
    texts = "".join(forms), "".join([second, first, *rest])
    scores = score_files(saved(conllu("\n".join(rows))), saved(texts[1] + "\n"))
    characters = ([" ".join(text).replace("2 0 1 9", "2019")] for text in texts)
    assert 50 < scores.detokenized_bleu == pytest.approx(corpus_bleu(*characters))
    assert scores.signature.endswith("|detokenized:character")
    assert "character" not in score_files(saved(UD), saved(UD)).signature


def test_a_row_for_each_sentence(saved):
    formula = replace(GOLD[0], forms=("=1+1", *GOLD[0].forms[1:]))
    result = run("evaluate", saved(UD), saved([formula, GOLD[1]], "conllu"), "--sentences")
    header, first, second = csv.reader(result.stdout.splitlines(), "excel-tab")
    assert header == ["sent_id", "bleu", "dist", "exact", "blemishes", "reference", "output"]
    bleu = corpus_bleu([" ".join(GOLD[0].tokens)], [" ".join(formula.tokens)])
    assert first == ["1", f"{bleu:.2f}", "88.24", "no", "form", GOLD[0].text, "'=1+1 Tides turn very very slowly."]
    assert second == ["2", "100.00", "100.00", "yes", "", "Rentre du port.", "Rentre du port."]


def test_the_originals_prediction_is_read_by_row_and_not_by_its_gold_positions(saved):
    gold = saved(conllu("1 Owls owl NOUN _ _ 2 nsubj\n2 hoot hoot VERB _ _ 0 root"))
    rows = ["2 owl Owls NOUN _ original_id=1 1 nsubj owls 1", "1 hoot hoot VERB _ original_id=2 0 root hoot 2"]
    right = score_files(gold, saved(conllu("\n".join(["# text = Owls hoot", *rows]))))
    wrong = score_files(gold, saved(conllu("\n".join(["# text = hoot Owls", *rows[::-1]]))))
    assert (right.exact, right.emf, wrong.exact, wrong.emf) == (100, 100, 0, 0)
    completed = conllu("\n".join(["# text = the Owls hoot", "None the the DET _ _ 2 <LOST>", *rows]))
    assert score_files(saved("the owls hoot\n"), saved(completed)).exact == 100


@pytest.mark.parametrize(
    ("reference", "text", "tokens"),
    [
        ("I do n't , Mr. Oz .", "Mr. Oz, I don't.", "Mr. Oz , I do n't ."),
        ("a cat 's e-mail .", "a cats (e-mails).", "a cats (e-mails) ."),
        ("潮水 涨 了 。", "涨了潮水。", "涨 了 潮水 。"),
        ("", "so.", "so."),
    ],
)
def test_retokenize(reference, text, tokens):
    assert retokenize(reference, text) == tokens


def test_running_text_is_announced_and_can_be_overruled(saved, caplog):
    text = saved(GOLD, "text")
    assert score_files(saved(UD), text, detokenized=False).bleu < 90
    assert not caplog.text
    assert score_files(saved(UD), saved(GOLD, "tokens"), against=text).against.difference == 0
    assert "is running text" in caplog.text
    assert score_files(saved(UD), saved(GOLD, "tokens"), detokenized=True).detokenized_exact == 0
    score_files(text, saved(GOLD, "tokens"))
    assert "references look like running text" in caplog.text


def test_files_that_cannot_be_scored(saved):
    blind, line = saved(conllu("1 hoot _ VERB _ _ 0 root")), saved("hoot\n")
    for gold, predicted, message in [
        (blind, line, "line 1: this is a blind .* GOLD must be"),
        (line, blind, "realize it first"),
        (saved(UD), line, "has 2, .* has 1"),
        (saved(""), saved(""), "no sentence"),
        (line, saved("# text = a\n\n" + conllu("1 a a X _ _ 5 dep")), "line 3: .*no word 5"),
    ]:
        with pytest.raises(InputError, match=message):
            score_files(gold, predicted)


def test_command(saved):
    gold, ordered = saved(UD), saved([Draft(draft.tree, draft.order) for draft in GOLD], "pred")
    result = run("evaluate", gold, ordered, "lemma", "lemma")
    assert result.stdout == "100.00\n"
    assert all(name in result.stderr for name in ("NIST", "DIST", "EMS", "95% interval"))
    scores = json.loads(run("evaluate", gold, "-", "--json", "--against", ordered, stdin=UD).stdout)
    assert (scores["bleu"], scores["dist"], scores["exact"]) == (100, 100, 100)
    assert scores["against"]["difference"] > 0
    assert "two keys" in run("evaluate", gold, ordered, "lemma", status=2).stderr


@needs_data
@pytest.mark.parametrize(
    ("team", "treebank", "row"),
    [
        ("adapt-augmented", "en_ewt", "87.50 13.81 90.35"),
        ("adapt-closed", "en_ewt", "80.40 13.47 85.50"),
        ("dipinfo", "fr_sequoia", "28.95 9.72 48.70"),
    ],
)
def test_other_teams_outputs_get_their_known_scores(team, treebank, row):
    scores = score_files(DATA / f"UD/{treebank}-ud-test.conllu.xz", DATA / f"outputs/{team}.{treebank}-test.txt.xz")
    assert f"{scores.bleu:.2f} {scores.nist:.2f} {scores.dist:.2f}" == row
