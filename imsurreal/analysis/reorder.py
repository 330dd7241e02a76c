"""A UD treebank written again in another word order. What is still true of a sentence is kept, and the rest dropped."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from imsurreal.analysis.baselines import Order
from imsurreal.formats.columns import DEPS, FORM, HEAD, ID, MISC
from imsurreal.formats.renumbering import (
    ABOUT_NEXT,
    ABOUT_PREVIOUS,
    ABOUT_SPANS,
    Ids,
    attributes,
    empty_nodes,
    name_of,
    renumbered_attribute,
    renumbered_deps,
)
from imsurreal.inputs.detection import Format
from imsurreal.inputs.reader import read_sentences
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages.scripts import UNSPACED
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import FilePath

logger = logging.getLogger(__name__)

_NO_SPACE = "SpaceAfter=No"
_COMMENTS_IN_OLD_ORDER = frozenset(["translit", "text_translit", "text_ortho", "text_orig"])
_UNSPACED = re.compile(f"[{UNSPACED}\u3000-\u303f\uff01-\uff60]")  # with the marks and full-width letters of CJK


@dataclass(slots=True)
class _Token:
    """A word, or the range row of a multiword token, with the old places of its first and last word."""

    row: list[str]
    first: int
    last: int


def reorder_treebank(
    path: FilePath, order_of: Callable[[Draft], Order], file_format: Format | None = None
) -> Iterator[str]:
    """Stream each sentence as CoNLL-U, in the order that `order_of` gives for the attested sentence."""
    dropped: Counter[str] = Counter()
    for number, read in enumerate(read_sentences(path, file_format), 1):
        sentence = read.as_written
        if sentence.format != "ud" or sentence.attested is None:
            raise sentence.error("this is a shared-task file, but only a UD treebank can be reordered")
        if columns := sentence.parsed.block.columns:
            dropped.update({f"cells of the column {name}": len(sentence.words) for name in columns.extra})
        yield reordered(sentence, order_of(sentence.attested.gold), number, dropped)
    if dropped:
        counts = ", ".join(f"{count:,} {what}" for what, count in sorted(dropped.items()))
        logger.info("Dropped, as no longer true in the new order: %s.", counts)


def reordered(sentence: Sentence, order: Sequence[int], number: int, dropped: Counter[str]) -> str:
    """One sentence with its words, numbered as in its tree, in `order`. `dropped` counts what could not be kept."""
    parsed = sentence.parsed
    row_of = {word: row for row, word in enumerate(sentence.numbered[1])}
    words = [list(parsed.rows[row_of[word]]) for word in order]
    old_ids = [row[ID] for row in words]
    place_of = {old: place for place, old in enumerate(sorted(old_ids, key=lambda old: (len(old), old)))}
    places = [place_of[old] for old in old_ids]
    moved = places != sorted(places)

    new_ids = {"0": "0"} | {old: str(new) for new, old in enumerate(old_ids, 1)}
    following = empty_nodes(parsed.block, new_ids)
    ranges = [
        _Token(list(row), *(place_of[parsed.rows[end][ID]] for end in (first, after - 1)))
        for first, after, row in parsed.ranges
    ]
    tokens = _tokens(words, places, ranges, dropped)
    if moved:
        _respace(tokens, len(words))

    lines = list(following.get("0", ()))
    for token in tokens:
        start = int(new_ids[token.row[ID].partition("-")[0].lstrip("0")]) - 1
        end = start + token.last - token.first + 1
        if token.last > token.first:
            token.row[ID] = f"{start + 1}-{end}"
            lines.append(token.row)
        for row in words[start:end]:
            lines += [row, *following.get(row[ID], ())]
    for row in lines:
        if "-" not in row[ID]:
            row[ID], row[HEAD] = new_ids[row[ID]], new_ids.get(row[HEAD], "_")
            row[DEPS] = _enhanced(sentence, row[DEPS], new_ids)
        if moved:
            row[MISC] = _misc(row[MISC], new_ids, dropped)

    comments = _comments(sentence, _text(tokens), moved, number, dropped)
    return "\n".join([*comments, *("\t".join(row) for row in lines)]) + "\n\n"


def _tokens(words: list[list[str]], places: list[int], ranges: list[_Token], dropped: Counter[str]) -> list[_Token]:
    """The new sentence's tokens. A multiword token survives if its words are still together and in order."""
    starting = {token.first: token for token in ranges}
    tokens, index = [], 0
    while index < len(words):
        token = _Token(words[index], places[index], places[index])
        if whole := starting.get(places[index]):
            inside = list(range(whole.first, whole.last + 1))
            if places[index : index + len(inside)] == inside:
                token = whole
            else:
                dropped["multiword tokens"] += 1
        tokens.append(token)
        index += token.last - token.first + 1
    return tokens


def _respace(tokens: list[_Token], size: int) -> None:
    """Old neighbours keep their spacing. New ones get a space, except in scripts that are written without."""
    sparse = any(_NO_SPACE in attributes(token.row[MISC]) for token in tokens)
    start, end = _Token([""] * 10, -1, -1), _Token([""] * 10, size, size)
    for left, right in pairwise([start, *tokens, end]):
        if left.last + 1 == right.first:
            continue
        for token, names in ((left, ABOUT_NEXT), (right, ABOUT_PREVIOUS)):
            kept = [pair for pair in attributes(token.row[MISC]) if name_of(pair) not in names]
            token.row[MISC] = "|".join(kept) or "_"
        touching = left.row[FORM][-1:] + right.row[FORM][:1]
        if sparse and _UNSPACED.search(touching) and right is not end:
            left.row[MISC] = "|".join([*attributes(left.row[MISC]), _NO_SPACE])


def _text(tokens: list[_Token]) -> str:
    return "".join(token.row[FORM] + _space_after(token) for token in tokens).rstrip()


def _space_after(token: _Token) -> str:
    return "" if _NO_SPACE in attributes(token.row[MISC]) else " "


def _enhanced(sentence: Sentence, column: str, new_ids: Ids) -> str:
    for arc in attributes(column):
        if arc.partition(":")[0] not in new_ids:
            raise sentence.error(f"the enhanced dependency {arc!r} has a head that is not in this sentence")
    return renumbered_deps(column, new_ids)


def _misc(column: str, new_ids: Ids, dropped: Counter[str]) -> str:
    pairs = attributes(column)
    dropped.update(f"{name}= attributes" for name in map(name_of, pairs) if name in ABOUT_SPANS)
    return "|".join(renumbered_attribute(pair, new_ids) for pair in pairs if name_of(pair) not in ABOUT_SPANS) or "_"


def _comments(sentence: Sentence, text: str, moved: bool, number: int, dropped: Counter[str]) -> list[str]:
    block, comments = sentence.parsed.block, []
    for line in block.comments:
        key = line[1:].partition("=")[0].strip()
        if key == "global.columns" and block.columns:  # the output has the usual columns
            continue
        if moved and key in _COMMENTS_IN_OLD_ORDER:
            dropped[f"{key} comments"] += 1
        else:
            comments.append(f"# text = {text}" if moved and key == "text" else line)
    required = {"sent_id": str(number), "text": text}
    return comments + [f"# {key} = {value}" for key, value in required.items() if block.comment(key) is None]
