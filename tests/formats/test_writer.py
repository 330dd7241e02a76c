"""What is written can be read again, and `--to conllu` is valid UD. The trees are model-labelled."""

import io
import random
from dataclasses import replace

import pytest
from support import conllu, random_heads, sentences
from udtools.validator import Validator

from imsurreal.formats.writer import OUTPUT_FORMATS, as_prediction, shared_task_rows
from imsurreal.scoring.outputs import read_outputs
from imsurreal.syntax.domains import spoken
from imsurreal.syntax.draft import Draft, Token
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import ADDED, Word

ODD_LEMMAS = ["owl", "#", "Le  Havre", "_", "&lt;", "<b>", "=", "a|b", "1-2", "é"]
# Level 2 also checks tags against UD's lists, which the input need not follow.
TAG_CHECKS = ["unknown-upos", "unknown-udeprel"]


def random_draft(rng, deep):
    size = rng.randint(1, 8)
    relations = ["A1", "A2INV", "LIST"] if deep else ["nsubj", "obl:tmod", "punct", "root"]
    heads = [-1 if rng.random() < 0.1 else head for head in random_heads(rng, size)]
    words = [
        Word(rng.choice(ODD_LEMMAS), "NOUN", "NN", ("Case=Nom", "Number=Sing"), rng.choice(relations)) for _ in heads
    ]
    if deep:
        words[1:] = [Word("_", "PRON", relation="A1", silent=True) if rng.random() < 0.3 else w for w in words[1:]]
        for _ in range(rng.randint(0, 2)):
            words.append(Word("the", "DET", relation=ADDED))
            heads.append(rng.choice([row for row in range(size) if not words[row].silent]))
    tree = build_tree(words, heads)[0]
    order = tuple(rng.sample(spoken(tree), len(spoken(tree))))
    contractions = tuple(Token(start, start + 2, "du") for start in range(0, len(order) - 1, 2) if rng.random() < 0.3)
    draft = Draft(tree, order, tuple(tree.words[word].lemma.upper() for word in order), contractions)
    return replace(draft, spaces=(*(rng.random() < 0.7 for _ in draft.tokens[1:]), True))


def random_drafts():
    rng = random.Random(1)
    return [random_draft(rng, deep) for deep in (False, True) for _ in range(100)]


def complaints(tmp_path, text, level):
    (path := tmp_path / "out.conllu").write_text(text, encoding="utf-8")
    validator = Validator(lang="ud", level=level, output=(report := io.StringIO()))
    validator.incfg |= {"exclude": TAG_CHECKS, "no_warnings": True}
    validator.validate_files([str(path)])
    return report.getvalue()


@pytest.mark.parametrize("level", [1, 2])
def test_conllu_output_is_valid(tmp_path, level):
    drafts = [*random_drafts(), None]
    drafts += [Draft(draft.tree, draft.order) for draft in drafts[::7] if draft]
    text = "".join(OUTPUT_FORMATS["conllu"](draft, number) for number, draft in enumerate(drafts, 1))
    assert complaints(tmp_path, text, level) == ""


def test_the_validator_would_notice_a_broken_tree(tmp_path):
    two_roots = conllu("# sent_id = 1\n# text = a b\n1 a a X _ _ 0 root\n2 b b X _ _ 0 root")
    assert "multiple-roots" in complaints(tmp_path, two_roots, 2)


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_every_output_format_is_read_back(tmp_path, name):
    drafts = [None, *random_drafts(), None]
    path = tmp_path / "out"
    path.write_text("".join(map(OUTPUT_FORMATS[name], drafts, range(1, 999))), encoding="utf-8")
    expected = [(draft.text if name == "text" else " ".join(draft.tokens)).split() if draft else [] for draft in drafts]
    assert [output.sentence.split() for output in read_outputs(path)] == expected


def test_conllu_keeps_the_id_and_a_deep_relation():
    (sentence,) = sentences(conllu("# sent_id = a/7\n1 hoot _ VERB _ _ 0 ROOT\n2 owl _ NOUN _ _ 1 A1"))
    assert OUTPUT_FORMATS["conllu"](Draft(sentence.tree, (1, 0)), 3) == conllu("""
        # sent_id = a/7
        # text = owl hoot
        1 owl owl NOUN _ _ 2 dep _ Relation=A1
        2 hoot hoot VERB _ _ 0 root
    """)


@pytest.mark.parametrize("missing", [(), ("spaces",), ("spaces", "contractions"), ("spaces", "contractions", "forms")])
def test_a_prediction_is_read_back_as_the_same_draft(missing):
    for full in random_drafts():
        draft = replace(full, **dict.fromkeys(missing))
        (sentence,) = sentences(written := as_prediction(draft, 1))
        again = sentence.draft
        assert replace(again, order=None) == replace(draft, order=None)
        assert again.lemmas == draft.lemmas  # identical siblings may trade numbers
        assert as_prediction(again, 1).splitlines()[:3] == written.splitlines()[:3]
        assert sentence.reference is None


def test_aligned_rows_give_the_reference_back():
    rng = random.Random(2)
    for draft in random_drafts():
        rows = rng.sample(range(len(draft.tree)), len(draft.tree))
        text = f"# text = {draft.text}\n" + shared_task_rows(draft, rows, forms=True, ids=True, aligned=True)
        gold = sentences(text)[0].reference.gold
        assert (gold.tree, gold.words, gold.text) == (draft.tree, draft.words, draft.text)
