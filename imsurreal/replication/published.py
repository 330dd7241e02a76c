"""The figures of the SR'19 paper, and what it says of how each row was trained."""

import csv
from functools import cache
from importlib.resources import files

from imsurreal.languages.codes import language_code
from imsurreal.syntax.tree import Track

# A PUD test set has no training data. The paper gave it to the model of the language's concatenated treebanks.
_PUD_MODELS = {"en_pud": "en_lines", "ja_pud": "ja_gsd", "ru_pud": "ru_syntagrus"}


@cache
def _rows(track: Track) -> dict[str, dict[str, str]]:
    lines = (files(__package__) / "published.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return {row["treebank"]: row for row in rows if row["track"] == track}


def test_sets(track: Track) -> list[str]:
    """The rows of tables 1 and 2. A name that ends in `-pred` is an automatically parsed input."""
    return list(_rows(track))


def treebanks(track: Track) -> list[str]:
    """The rows of tables 3 and 4: those with training data."""
    return [name for name, row in _rows(track).items() if row["training"] != "-"]


def figure(track: Track, row: str, measure: str) -> float | None:
    value = _rows(track)[row][measure]
    return None if value == "-" else float(value)


def model_for(test_set: str) -> str:
    """The treebank whose model realizes a test set."""
    name = test_set.removesuffix("-pred")
    return _PUD_MODELS.get(name, name)


def same_language(track: Track, treebank: str) -> list[str]:
    return [
        other for other in treebanks(track) if other != treebank and language_code(other) == language_code(treebank)
    ]


def concatenated_with(track: Track, treebank: str) -> list[str]:
    """The treebanks that the paper added to this one."""
    return same_language(track, treebank) if _rows(track)[treebank]["training"] == "concatenated" else []
