"""Telling UD from the shared task's format, which has the lemma where UD has the form."""

import re
from collections.abc import Iterable
from typing import Literal

from imsurreal.formats.columns import FORM, LEMMA
from imsurreal.formats.rows import ParsedBlock
from imsurreal.syntax.tree import DEEP_RELATIONS

Format = Literal["ud", "sr", "spacy", "json"]  # the last two are never detected; a model may know spaCy's labels

_POINTER = re.compile(r"\|(?:original_id|id[0-9]+)=")


def evident_format(parsed: ParsedBlock) -> Format | None:
    """The format, if the sentence shows it. A `lin=` mark alone does not, since UD may be given marks too."""
    _, _, third, _, _, features, _, relations, _, miscs = zip(*parsed.rows)
    all_features, has_misc = "|" + "|".join(features), miscs.count("_") < len(miscs)
    if not DEEP_RELATIONS.isdisjoint(relations) or _POINTER.search(all_features):
        return "sr"
    if (has_misc and any(map(str.isdecimal, miscs))) or parsed.block.comment("predicted") is not None:
        return "sr"
    if parsed.ranges or parsed.block.columns or (has_misc and "SpaceAfter=" in "".join(miscs)):
        return "ud"
    marked = "|lin=" in all_features
    if text := parsed.block.comment("text"):
        second_spells, third_spells = _second_spells(parsed, text), _third_spells(parsed, text)
        if third_spells and (marked or not second_spells):
            return "sr"
        if second_spells and not third_spells:
            return "ud"
    if marked and third.count("_") == len(third):
        return "sr"
    return "ud" if has_misc else None


def likely_format(parsed: ParsedBlock) -> Format:
    """The format of a sentence that does not show one. With column 3 empty, it is blind unless column 2 is its text."""
    if any(row[LEMMA] != "_" for row in parsed.rows) or _second_spells(parsed, parsed.block.comment("text") or ""):
        return "ud"
    return "sr"


def _pieces(cells: Iterable[str]) -> list[str]:
    return " ".join(cells).split()


def _second_spells(parsed: ParsedBlock, text: str) -> bool:
    return "".join(_pieces(row[FORM] for row in parsed.rows)) == "".join(text.split())


def _third_spells(parsed: ParsedBlock, text: str) -> bool:
    """Whether the text is the tokens of column 3, as in the original IMSurReal's predictions."""
    if any(row[FORM] == "_" != row[LEMMA] for row in parsed.rows):  # a UD word whose form is left to the model
        return False
    return _pieces(row[FORM] if row[LEMMA] == "_" else row[LEMMA] for row in parsed.rows) == text.split()
