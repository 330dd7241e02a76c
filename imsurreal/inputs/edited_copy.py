"""`imsurreal.edit`, the short way to say an edit in Python."""

from typing import Any

import conllu

from imsurreal.errors import InputError
from imsurreal.formats.columns import DEPREL, FEATS, FORM, HEAD, ID, LEMMA, MISC
from imsurreal.formats.features import check_feature
from imsurreal.inputs.changes import LEMMA_SET, UNCHANGED, marked
from imsurreal.inputs.parsers import id_of
from imsurreal.inputs.reader import from_token_list
from imsurreal.inputs.token_lists import Parse
from imsurreal.syntax.features import as_features, by_name, feats_column, split_features


def edit(sentence: Parse, word: Any = None, /, *, lemma: str | None = None, **features: object) -> conllu.TokenList:
    """A copy of a parsed sentence in which one word has another lemma or these features. `realize` keeps all else.

    The word is given by its text, its ID (from 1) or its token; by default it is the head of the main clause.
    With nothing to set, it is only marked as one that the caller has changed.
    """
    read = from_token_list(sentence).as_written
    if read.format != "ud":
        raise InputError("only a UD sentence or a parser's can be edited, and this is a shared-task tree")
    parsed, values = read.parsed, {name: str(value) for name, value in features.items()}
    rows = [list(row) for row in parsed.rows]
    row = _named_row(rows, word, sentence)
    try:
        for name, value in values.items():
            check_feature(name, value)
    except ValueError as error:
        raise parsed.error(rows.index(row), str(error)) from None
    before = (row[LEMMA], split_features(row[FEATS]))
    if lemma is not None:
        if not isinstance(lemma, str) or not lemma.strip() or not lemma.isprintable():
            raise parsed.error(rows.index(row), f"a lemma is one line of text, not {lemma!r:.40}")
        row[LEMMA] = " ".join(lemma.split())
    row[FEATS] = feats_column(as_features(by_name(split_features(row[FEATS])) | values))
    is_same = before == (row[LEMMA], split_features(row[FEATS])) and "VerbForm=Part" not in before[1]
    names = [*values, *[LEMMA_SET] * (lemma is not None)]
    row[MISC] = marked(
        row[MISC], [UNCHANGED] if is_same and names and set(values) <= {"Tense", "Mood", "Number"} else names
    )
    for first, _, token in reversed(parsed.ranges):
        rows.insert(first, token)
    return conllu.parse("\n".join([*parsed.block.comments, *map("\t".join, rows)]))[0]


def _named_row(rows: list[list[str]], word: Any, sentence: Parse) -> list[str]:
    if word is None:
        root = next(row for row in rows if row[HEAD] == "0")
        below = {row[DEPREL]: row for row in reversed(rows) if row[HEAD] == root[ID]}
        has_two_clauses = "cop" in below and any(relation.endswith(":outer") for relation in below)
        return below["cop"] if has_two_clauses else root  # the *is* of *the trouble is that they left*
    column, key = (FORM, word) if isinstance(word, str) else (ID, str(id_of(word, sentence)))
    found = [row for row in rows if row[column] == key]
    if len(found) > 1:
        ids = " or ".join(row[ID] for row in found)
        raise InputError(f"{word!r:.40} is in the sentence {len(found)} times: give its ID, {ids}")
    if not found:
        raise InputError(f"the sentence has no word {word!r:.40}: give a word's text, its ID from 1, or its token")
    return found[0]
