"""An edited sentence as CoNLL-U, with those of its input's columns that still hold, under the new IDs."""

import re
from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

from imsurreal.formats.columns import DEPS, FORM, ID, MISC, NAMES
from imsurreal.formats.writer import to_token_list
from imsurreal.inputs.edit import FREE, Edit
from imsurreal.syntax.draft import Draft

if TYPE_CHECKING:
    from conllu import Token, TokenList

_OF_THE_GAP = ("SpaceAfter", "SpacesAfter")
_OF_THE_FORM = ("CorrectForm", "Gloss", "LTranslit", "MGloss", "MSeg", "Translit")
_NAMES_WORDS = ("CopyOf", "CxnElt")  # in MISC, by their IDs
_ID_IN_MISC = re.compile(r"(?<=[=,])[0-9]+(\.[0-9]+)?(?=$|:)")
_END = -1  # what follows the last word


def edited_token_list(edit: Edit, draft: Draft, number: int) -> "TokenList":
    from conllu import Token

    tokens, order = to_token_list(draft, number), draft.sequence
    ids = {"0": "0"} | {edit.rows[word][ID]: str(place) for place, word in enumerate(order, 1) if word in edit.rows}
    empty_nodes = _empty_nodes(edit, ids)
    is_enhanced = any(row[DEPS] not in ("", "_") for row in edit.rows.values())
    gaps, following = _gaps(edit), dict(pairwise((*order, _END)))
    inside = {place for start, end, _ in draft.contractions or () for place in range(start + 1, end + 1)}
    for token in tokens:
        first, last = (token["id"], token["id"]) if isinstance(token["id"], int) else token["id"][::2]
        row = edit.rows.get(order[first - 1]) if first == last else edit.tokens.get(order[first - 1 : last])
        if first == last and is_enhanced:
            token["deps"] = _edges(row[DEPS] if row else "_", ids) or f"{token['head']}:{token['deprel']}"
        word = order[last - 1]
        gap = gaps.get(_END if following[word] == _END else (word, following[word]), [])
        is_same_gap = following[word] == _END or ("SpaceAfter=No" in gap) == ("SpaceAfter" in token["misc"])
        _set_misc(token, row, gap if is_same_gap and not (first == last and first in inside) else [], ids)
    for cells in reversed(empty_nodes):
        cells[DEPS], cells[MISC] = _edges(cells[DEPS], ids) or "0:root", "|".join(_renumbered(cells[MISC], ids)) or "_"
        anchor, present = cells[ID].partition(".")[0], [str(token["id"]) for token in tokens]
        tokens.insert(present.index(anchor) + 1 if anchor in present else 0, Token(zip(map(str.lower, NAMES), cells)))
    return tokens


def _empty_nodes(edit: Edit, ids: dict[str, str]) -> list[list[str]]:
    """Their rows, each with the ID that puts it after the word that it followed. `ids` gains these."""
    block, nodes, counts, anchor = edit.sentence.parsed.block, [], Counter[str](), "0"
    for cells in (block.cells(*line) for line in block.lines):
        if "." in cells[ID]:
            counts[anchor] += 1
            ids[cells[ID]] = f"{anchor}.{counts[anchor]}"
            nodes.append([ids[cells[ID]], *cells[1:], *["_"] * len(NAMES)][: len(NAMES)])
        else:
            anchor = ids.get(cells[ID], anchor)
    return nodes


def _edges(deps: str, ids: dict[str, str]) -> str:
    """Without those from a word that is gone."""
    pairs = (edge.partition(":")[::2] for edge in deps.split("|"))
    edges = [(ids[head], relation) for head, relation in pairs if head in ids]
    edges.sort(key=lambda edge: [int(part) for part in edge[0].split(".")])
    return "|".join(f"{head}:{relation}" for head, relation in edges)


def _gaps(edit: Edit) -> dict[tuple[int, int] | int, list[str]]:
    """What MISC said of the gap between two words, and of that after the sentence."""
    rows = edit.rows | {words[-1]: row for words, row in edit.tokens.items()}
    return {
        _END if right == _END else (left, right): [pair for pair in rows[left][MISC].split("|") if _is_of_gap(pair)]
        for left, right in pairwise((*edit.row_order, _END))
    }


def _is_of_gap(pair: str) -> bool:
    return pair.partition("=")[0] in _OF_THE_GAP


def _renumbered(misc: str, ids: dict[str, str]) -> list[str]:
    return [
        _ID_IN_MISC.sub(lambda old: ids.get(old[0], old[0]), pair) if pair.startswith(_NAMES_WORDS) else pair
        for pair in misc.split("|")
        if pair not in ("_", FREE)
    ]


def _set_misc(token: "Token", row: list[str] | None, gap: list[str], ids: dict[str, str]) -> None:
    stale = () if row and token["form"] == row[FORM] else _OF_THE_FORM
    pairs = [pair for pair in _renumbered(row[MISC] if row else "_", ids) if pair.partition("=")[0] not in stale]
    own = [f"{name}={value}" for name, value in token["misc"].items()]
    kept = [pair for pair in pairs if pair in gap or not _is_of_gap(pair)]
    token["misc"] = "|".join(dict.fromkeys([*kept, *gap, *own])) or None
