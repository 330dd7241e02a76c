"""An edited sentence as CoNLL-U, with those of its input's columns that still hold, under the new IDs."""

from collections.abc import Collection
from itertools import pairwise
from typing import TYPE_CHECKING

from imsurreal.formats.columns import DEPS, FORM, ID, MISC, NAMES
from imsurreal.formats.renumbering import (
    ABOUT_NEXT,
    ABOUT_SPANS,
    Ids,
    attributes,
    empty_nodes,
    name_of,
    renumbered_attribute,
    renumbered_deps,
)
from imsurreal.formats.writer import to_token_list
from imsurreal.grammar.punctuation.hanging import rehung_marks
from imsurreal.inputs.changes import EDITED
from imsurreal.inputs.edit import FREE, Edit
from imsurreal.syntax.draft import Draft

if TYPE_CHECKING:
    from conllu import Token, TokenList

_OF_THE_FORM = frozenset(["CorrectForm", "Gloss", "LTranslit", "MGloss", "MSeg", "Translit"])
_END = -1  # what follows the last word


def edited_token_list(edit: Edit, draft: Draft, number: int) -> "TokenList":
    from conllu import Token

    tokens, order = to_token_list(draft, number), draft.sequence
    ids = {"0": "0"} | {edit.rows[word][ID]: str(place) for place, word in enumerate(order, 1) if word in edit.rows}
    following_nodes = empty_nodes(edit.sentence.parsed.block, ids)
    is_enhanced = any(attributes(row[DEPS]) for row in edit.rows.values())
    has_moved = [word for word in order if word in edit.rows] != [word for word in edit.row_order if word in order]
    stale = ABOUT_SPANS if has_moved else frozenset[str]()
    gaps, following = _gaps(edit), dict(pairwise((*order, _END)))
    inside = {place for start, end, _ in draft.contractions or () for place in range(start + 1, end + 1)}
    rehung = {} if draft.tree.pins.places or not has_moved else _rehung(tokens)
    for token in tokens:
        token["head"] = rehung.get(token["id"], token["head"])
        first, last = (token["id"], token["id"]) if isinstance(token["id"], int) else token["id"][::2]
        row = edit.rows.get(order[first - 1]) if first == last else edit.tokens.get(order[first - 1 : last])
        if first == last and is_enhanced:
            deps = renumbered_deps(row[DEPS] if row and first not in rehung else "_", ids)
            token["deps"] = f"{token['head']}:{token['deprel']}" if deps == "_" else deps
        word = order[last - 1]
        gap = gaps.get(_END if following[word] == _END else (word, following[word]), [])
        is_same_gap = following[word] == _END or ("SpaceAfter=No" in gap) == ("SpaceAfter" in token["misc"])
        _set_misc(token, row, gap if is_same_gap and not (first == last and first in inside) else [], stale, ids)
    for anchor, rows in following_nodes.items():
        present = [str(token["id"]) for token in tokens]
        place = present.index(ids[anchor]) + 1 if anchor != "0" else 0
        tokens[place:place] = [Token(zip(map(str.lower, NAMES), _empty_node(row, stale, ids))) for row in rows]
    return tokens


def _rehung(tokens: "TokenList") -> dict[int, int]:
    words = [token for token in tokens if isinstance(token["id"], int)]
    heads = {word["id"]: word["head"] for word in words}
    return rehung_marks(heads, sorted({word["id"] for word in words if word["deprel"] == "punct"} - {*heads.values()}))


def _empty_node(row: list[str], stale: Collection[str], ids: Ids) -> list[str]:
    misc = "|".join(_still_true(row, stale, ids)) or "_"
    return [ids[row[ID]], *row[FORM:DEPS], renumbered_deps(row[DEPS], ids), misc]


def _gaps(edit: Edit) -> dict[tuple[int, int] | int, list[str]]:
    """What MISC said of the gap between two words, and of that after the sentence."""
    rows = edit.rows | {words[-1]: row for words, row in edit.tokens.items()}
    return {
        _END if right == _END else (left, right): [
            pair for pair in attributes(rows[left][MISC]) if name_of(pair) in ABOUT_NEXT
        ]
        for left, right in pairwise((*edit.row_order, _END))
    }


def _still_true(row: list[str], stale: Collection[str], ids: Ids) -> list[str]:
    pairs = [pair for pair in attributes(row[MISC]) if pair != FREE and name_of(pair) not in (*stale, EDITED)]
    return [renumbered_attribute(pair, ids) for pair in pairs]


def _set_misc(token: "Token", row: list[str] | None, gap: list[str], stale: frozenset[str], ids: Ids) -> None:
    pairs = _still_true(row, stale if token["form"] == row[FORM] else stale | _OF_THE_FORM, ids) if row else []
    kept = [pair for pair in pairs if pair in gap or name_of(pair) not in ABOUT_NEXT]
    own = [f"{name}={value}" for name, value in token["misc"].items()]
    token["misc"] = "|".join(dict.fromkeys([*kept, *gap, *own])) or None
