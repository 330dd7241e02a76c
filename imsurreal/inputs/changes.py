"""Which words of a sentence were edited.

A word is edited if its FORM is `_`, or if its MISC has `Edited=`, with the features that were set or with `Yes`.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from imsurreal.formats.columns import FORM, LEMMA, MISC
from imsurreal.formats.renumbering import attributes, name_of
from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from imsurreal.inputs.sentence import Sentence

EDITED = "Edited"
LEMMA_SET, UNCHANGED = "Lemma", "No"  # among its values


def marked(misc: str, names: Iterable[str] = ()) -> str:
    """MISC with the mark of an edited word."""
    value = ",".join(sorted({*names, *(names_set(misc) or ())})) or "Yes"
    return "|".join([*(pair for pair in attributes(misc) if name_of(pair) != EDITED), f"{EDITED}={value}"])


def names_set(misc: str) -> frozenset[str] | None:
    """The features that the mark in this MISC names; None if it has none."""
    if EDITED not in misc:
        return None
    value = next((pair.partition("=")[2] for pair in attributes(misc) if name_of(pair) == EDITED), None)
    return None if value is None else frozenset(value.split(",")) - {"Yes"}


def edited_features(row: list[str]) -> frozenset[str] | None:
    """The features that were set, which is empty if that is not known. None if the word was not edited."""
    names = names_set(row[MISC])
    if row[FORM] == "_" != row[LEMMA]:
        return (names or frozenset()) - {UNCHANGED}
    return None if names == {UNCHANGED} else names and names - {UNCHANGED}


def is_marked(sentence: "Sentence") -> bool:
    return any(names_set(row[MISC]) is not None for row in sentence.parsed.rows)


def mark_misfits(sentence: "Sentence", misfits: Callable[[Word, str], list[str]]) -> None:
    """A parser's object does not record an edit, so mark each word of which something does not go with its form."""
    words, heads = sentence.words, sentence.parsed.heads
    with_agent = {head for word, head in zip(words, heads) if word.relation == "obl:agent"}
    passives = {head for word, head in zip(words, heads) if word.relation == "aux:pass"} & with_agent
    for number, (word, row) in enumerate(zip(words, sentence.parsed.rows)):
        names = misfits(word, row[FORM]) + ["Voice"] * (number in passives and "Voice=Act" in word.features)
        if number and row[FORM][0].isupper() and "Number" in names:
            continue  # it may be a name or an abbreviation, whose number parsers guess
        if names and row[FORM] != "_":
            row[MISC] = marked(row[MISC], [LEMMA_SET if name == "lemma" else name for name in names])
