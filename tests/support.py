"""What the tests share: the command as a user runs it, fixtures written compactly, and the optional real data."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from imsurreal.formats.rows import split_blocks
from imsurreal.inputs.reader import SentenceParser
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import build_tree
from imsurreal.syntax.word import Word

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("IMSURREAL_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the treebanks are not in ../shared/data")


def run(*arguments, stdin=None, status=0, **options):
    """Run the command in its own process, and check its exit status and that it shows no traceback."""
    command = [sys.executable, "-m", "imsurreal", *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False, **options)
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == status, result.stderr
    return result


def conllu(text):
    """CoNLL-U from rows written with spaces; columns left off become `_`."""
    lines = [line.strip() for line in text.strip().splitlines()]
    rows = [line if not line or line[0] == "#" else "\t".join((line.split() + ["_"] * 10)[:10]) for line in lines]
    return "\n".join(rows) + "\n\n"


def sentences(text, file_format=None):
    parser = SentenceParser(file_format)
    return [parser.parse(block) for block in split_blocks(text.split("\n"), "fixture")]


def random_heads(rng, size):
    """The heads of a random tree over rows in random order; -1 marks the root."""
    rows = rng.sample(range(size), size)
    heads = [-1] * size
    for index in range(1, size):
        heads[rows[index]] = rows[rng.randrange(index)]
    return heads


def ordered(text):
    """A draft from words in their order, each written lemma/UPOS/head/relation/features. Heads count from 1."""
    rows = [[*word.split("/"), ""][:5] for word in text.split()]
    words = [Word(lemma, upos, "_", tuple(filter(None, more.split("|"))), rel) for lemma, upos, _, rel, more in rows]
    tree, numbers = build_tree(words, [int(row[2]) - 1 for row in rows])
    return Draft(tree, tuple(numbers))
