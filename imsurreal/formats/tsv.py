"""Tab-separated tables in which a user's text stays text."""

import csv
from typing import IO, Any
from unicodedata import category

_FORMULA_SIGNS = ("=", "+", "-", "@")


def tsv_writer(file: IO[str]) -> Any:
    return csv.writer(file, dialect="excel-tab", lineterminator="\n")


def printable(text: str) -> str:
    """Control characters spelled out, so that they neither split a row nor reach a terminal."""
    return "".join(ascii(letter)[1:-1] if category(letter) in ("Cc", "Zl", "Zp") else letter for letter in text)


def text_cell(cell: str) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    text = printable(cell)
    return f"'{text}" if len(text) > 1 and text.lstrip().startswith(_FORMULA_SIGNS) else text
