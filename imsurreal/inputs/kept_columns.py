"""An edited sentence as CoNLL-U, with those of its input's columns that still hold."""

from typing import TYPE_CHECKING

from imsurreal.formats.columns import DEPS, FORM, ID, MISC, NAMES
from imsurreal.formats.writer import to_token_list
from imsurreal.inputs.edit import FREE, Edit
from imsurreal.syntax.draft import Draft

if TYPE_CHECKING:
    from conllu import Token, TokenList

_OF_THE_GAP = ("SpaceAfter", "SpacesAfter")
_OF_THE_FORM = ("CorrectForm", "Gloss", "LTranslit", "MGloss", "MSeg", "Translit")


def edited_token_list(edit: Edit, draft: Draft, number: int) -> "TokenList":
    from conllu import Token

    tokens, order = to_token_list(draft, number), draft.sequence
    # Enhanced dependencies and empty nodes name words by their IDs.
    has_same_ids = [edit.rows[word][ID] for word in order] == [str(place + 1) for place in range(len(edit.rows))]
    has_same_ids = has_same_ids and edit.sentence.format == "ud" and edit.sentence is edit.sentence.as_written
    for token in tokens:
        if isinstance(token["id"], int):
            row = edit.rows[order[token["id"] - 1]]
            token["deps"] = row[DEPS] or None if has_same_ids else None
            _add_misc(token, row)
        elif old := edit.tokens.get(order[token["id"][0] - 1 : token["id"][2]]):
            _add_misc(token, old)
    block = edit.sentence.parsed.block
    for cells in reversed([block.cells(*line) for line in block.lines]) if has_same_ids else ():
        if "." in cells[ID]:
            ids = [str(token["id"]) for token in tokens]
            word = cells[ID].partition(".")[0]
            tokens.insert(ids.index(word) + 1 if word in ids else 0, Token(zip(map(str.lower, NAMES), cells)))
    return tokens


def _add_misc(token: "Token", row: list[str]) -> None:
    stale = _OF_THE_GAP if token["form"] == row[FORM] else _OF_THE_GAP + _OF_THE_FORM
    pairs = [pair for pair in row[MISC].split("|") if pair not in ("_", FREE) and pair.partition("=")[0] not in stale]
    own = [f"{name}={value}" for name, value in token["misc"].items()]
    token["misc"] = "|".join([*pairs, *own]) or None
