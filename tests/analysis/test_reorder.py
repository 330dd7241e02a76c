"""`reorder`: the same annotation in another order, as valid UD."""

import io
import json
from collections import Counter
from random import Random

import pytest
from support import DATA, conllu, needs_data, random_heads, run, sentences
from udtools.validator import Validator

from imsurreal.analysis.baselines import BASELINES, baseline
from imsurreal.analysis.reorder import reorder_treebank, reordered
from imsurreal.errors import InputError

RICH = conllu("""
    # newdoc id = birds
    # sent_id = s1
    # text = Léa parle du merle, Tom aussi.
    # text_en = Léa talks about the blackbird, and so does Tom.
    # translit = lea parl du merl tom osi
    1 Léa Léa PROPN _ _ 2 nsubj 2:nsubj Entity=(e1)|Gloss=Lea
    2 parle parler VERB _ Mood=Ind 0 root 0:root
    3-4 du
    3 de de ADP _ _ 5 case 5:case
    4 le le DET _ _ 5 det 5:det
    5 merle merle NOUN _ _ 2 obl 2:obl|7.1:obl SpaceAfter=No
    6 , , PUNCT _ _ 7 punct 7.1:punct
    7 Tom Tom PROPN _ _ 2 conj 7.1:nsubj
    7.1 parle parler VERB _ _ _ _ 2:conj CopyOf=2
    8 aussi aussi ADV _ _ 7 orphan 7.1:advmod SpaceAfter=No
    9 . . PUNCT _ _ 2 punct 2:punct
""")


def in_order(text, ids):
    (sentence,) = sentences(text)
    return reordered(sentence, [sentence.numbered[1][old - 1] for old in ids], 1, Counter())


def complaints(path):
    validator = Validator(lang="ud", level=2, output=(report := io.StringIO()))
    validator.incfg |= {"no_warnings": True}
    validator.validate_files([str(path)])
    return report.getvalue()


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_the_attested_order_changes_nothing():
    assert in_order(RICH, range(1, 10)) == RICH


def test_what_stays_true_is_kept_and_renumbered():
    assert in_order(RICH, [7, 8, 3, 4, 5, 6, 2, 1, 9]) == conllu("""
        # newdoc id = birds
        # sent_id = s1
        # text = Tom aussi du merle, parle Léa .
        # text_en = Léa talks about the blackbird, and so does Tom.
        1 Tom Tom PROPN _ _ 7 conj 1.1:nsubj
        1.1 parle parler VERB _ _ _ _ 7:conj CopyOf=7
        2 aussi aussi ADV _ _ 1 orphan 1.1:advmod
        3-4 du
        3 de de ADP _ _ 5 case 5:case
        4 le le DET _ _ 5 det 5:det
        5 merle merle NOUN _ _ 7 obl 1.1:obl|7:obl SpaceAfter=No
        6 , , PUNCT _ _ 1 punct 1.1:punct
        7 parle parler VERB _ Mood=Ind 0 root 0:root
        8 Léa Léa PROPN _ _ 7 nsubj 7:nsubj Gloss=Lea
        9 . . PUNCT _ _ 7 punct 7:punct
    """)


def test_a_multiword_token_dissolves_when_its_words_part():
    result = in_order(RICH, [1, 2, 4, 3, 5, 6, 7, 8, 9])
    assert "# text = Léa parle le de merle, Tom aussi.\n" in result
    assert "3-4" not in result


def test_chinese_stays_without_spaces():
    text = conllu("""
        1 猫 猫 NOUN _ _ 2 nsubj _ SpaceAfter=No
        2 吃 吃 VERB _ _ 0 root _ SpaceAfter=No
        3 鱼 鱼 NOUN _ _ 2 obj
    """)
    assert in_order(text, [3, 1, 2]).startswith("# sent_id = 1\n# text = 鱼猫吃\n")


def test_every_order_is_valid_ud_with_the_same_trees_and_forms(tmp_path):
    rng = Random(4)
    text = "".join(RICH.replace("s1", f"s{number}") for number in range(6))
    for _ in range(10):
        heads = random_heads(rng, rng.randint(1, 9))
        rows = [f"{n} f{n} l X _ _ {h + 1} {'dep' if h >= 0 else 'root'}" for n, h in enumerate(heads, 1)]
        text += conllu("\n".join(f"{row} {row.split()[6]}:{row.split()[7]}" for row in rows))
    source = written(tmp_path / "in.conllu", text)
    for name in BASELINES:
        result = "".join(reorder_treebank(source, baseline(name, 1)))
        assert complaints(written(tmp_path / "out.conllu", result)) == ""
        for old, new in zip(sentences(text), sentences(result), strict=True):
            arcs = [
                sorted((s.forms[row], s.forms[h]) for row, h in enumerate(s.parsed.heads) if h >= 0) for s in (old, new)
            ]
            assert (old.tree, arcs[0]) == (new.tree, arcs[1])


def test_reorder_writes_the_order_that_analyze_measures():
    treebank = RICH * 5
    result = run("reorder", "--order", "val", "--seed", 9, stdin=treebank)
    assert "5 Entity= attributes" in result.stderr
    before, after = (
        json.loads(run("analyze", "length", "--json", "--seed", 9, stdin=text).stdout)
        for text in (treebank, result.stdout)
    )
    assert after[0]["mean_length"]["OBS"] == before[0]["mean_length"]["VAL"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RICH.replace("5:det", "12:det"), "'12:det' has a head that is not in this sentence"),
        (RICH.replace("7.1\t", "17.1\t"), "line 14: the empty node 17.1 follows a word that is not there"),
        (conllu("1 owl _ NOUN _ original_id=1 0 root"), "only a UD treebank"),
    ],
)
def test_bad_input_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        list(reorder_treebank(written(tmp_path / "in.conllu", text), baseline("FREE", 1)))


@needs_data
def test_a_recent_treebank_stays_valid(tmp_path):
    result = reorder_treebank(DATA / "UD-recent" / "en_gum-ud-dev.conllu.xz", baseline("SIDE", 1))
    assert complaints(written(tmp_path / "out.conllu", "".join(next(result) for _ in range(60)))) == ""
