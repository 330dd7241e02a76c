"""Words that their writer split by mistake, as in *foot path*.

Current UD gives the first piece the whole word's lemma and features, and hangs the others from it by `goeswith`,
with no lemma. To a realizer they are one word. Pieces with lemmas of their own, as in UD 2.3, are words like any other.
"""

from typing import NamedTuple

from imsurreal.formats.columns import DEPREL, FEATS, FORM, ID, LEMMA, MISC, XPOS
from imsurreal.formats.rows import ParsedBlock, without_rows

TYPO = "Typo=Yes"
_PIECE_TAGS = ("GW", "AFX", "_")  # XPOS values that tell nothing of the whole word
_NO_SPACE = "SpaceAfter=No"


class Joined(NamedTuple):
    parsed: ParsedBlock  # a joined word's form is as attested, with its spaces
    words: dict[str, bool]  # by ID, for each joined word: whether its pieces had to stand for its lemma


def join_pieces(parsed: ParsedBlock) -> Joined:
    """The block with one row for each split word."""
    groups = _split_words(parsed)
    if not groups:
        return Joined(parsed, {})
    rows = [list(row) for row in parsed.rows]
    touched = {row for group in groups.values() for row in group}
    ranges = []
    for first, end, token in parsed.ranges:
        if touched.isdisjoint(range(first, end)):
            ranges.append((first, end, token))
        elif first < end:  # the multiword token falls apart, and its words take over its spacing
            if "".join(row[FORM] for row in rows[first:end]) == token[FORM]:
                for row in rows[first:end]:
                    row[MISC] = _NO_SPACE
            rows[end - 1][MISC] = token[MISC]
    words = {}
    for head, group in groups.items():
        word, pieces = rows[head], [rows[row] for row in group]
        lacks_whole_lemma = words[word[ID]] = word[LEMMA].casefold() in ("_", word[FORM].casefold())
        if lacks_whole_lemma:
            word[LEMMA] = "".join(piece[FORM] for piece in pieces)
        if word[XPOS] in _PIECE_TAGS:
            word[XPOS] = min((piece[XPOS] for piece in pieces if piece[XPOS] not in _PIECE_TAGS), default="_")
        spaced = [piece[FORM] if _NO_SPACE in piece[MISC] else piece[FORM] + " " for piece in pieces]
        word[FORM], word[MISC] = "".join(spaced).rstrip(), pieces[-1][MISC]
    joined = ParsedBlock(parsed.block, rows, parsed.line_numbers, parsed.heads, ranges)
    return Joined(without_rows(joined, touched - groups.keys()), words)


def _split_words(parsed: ParsedBlock) -> dict[int, list[int]]:
    """For each head that stands for a whole word, the rows of all its pieces, left to right."""
    rows = parsed.rows
    pieces = {index for index, row in enumerate(rows) if row[DEPREL] == "goeswith" and row[LEMMA] == "_"}
    groups: dict[int, list[int]] = {}
    for piece in pieces:
        head = parsed.heads[piece]
        while head in pieces:
            head = parsed.heads[head]
        if head >= 0:
            groups.setdefault(head, [head]).append(piece)
    for head, group in list(groups.items()):
        group.sort(key=lambda row: int(rows[row][ID]))
        whole = "".join(rows[row][FORM] for row in group).casefold()
        if TYPO not in rows[head][FEATS] and rows[head][LEMMA].casefold() not in ("_", whole):
            del groups[head]
    return groups
