"""What each mark of a sentence does there."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from imsurreal.syntax.word import Word

BRACKETS = dict(zip("([{«“（「『《【", ")]}»”）」』》】"))
COMMAS = frozenset(",，、،")
ESCAPED_QUOTE = "&quot;"  # some treebanks have this for a lemma
STRAIGHT_QUOTES = ('"', "''", "'", ESCAPED_QUOTE)
_PAIRED = frozenset([*BRACKETS, *BRACKETS.values(), *STRAIGHT_QUOTES])
_OUTSIDE_CLAUSE = ("punct", "discourse", "dep", "list", "cc", "case", "parataxis", "nummod")
_PAUSE = re.compile(r"[,;:，、；：،؛]")
_STOP = re.compile(r"[.。।۔]|[!?！？؟]+")


class Role(Enum):
    WORD = auto()
    PAUSE = auto()
    STOP = auto()
    OPENING = auto()
    CLOSING = auto()
    OTHER = auto()  # a dash, an ellipsis, or a bracket or quote that has no fellow


@lru_cache(maxsize=20_000)
def _own_role(token: str) -> Role:
    if token == ESCAPED_QUOTE:
        return Role.OTHER
    if token in BRACKETS:
        return Role.OPENING
    if token in BRACKETS.values():
        return Role.CLOSING
    if _PAUSE.fullmatch(token):
        return Role.PAUSE
    if _STOP.fullmatch(token):
        return Role.STOP
    return Role.WORD if any(map(str.isalnum, token)) or token in "$€£%&" else Role.OTHER


def roles(tokens: Sequence[str]) -> list[Role]:
    """Straight quotes open and close by turns."""
    word = Role.WORD
    found = [word if token.isalnum() else _own_role(token) for token in tokens]
    if not (present := _PAIRED.intersection(tokens)):
        return found
    for pair in BRACKETS.items():
        if not present.isdisjoint(pair) and tokens.count(pair[0]) != tokens.count(pair[1]):
            found = [Role.OTHER if token in pair else role for token, role in zip(tokens, found)]
    for quote in present.intersection(STRAIGHT_QUOTES):
        places = [place for place, token in enumerate(tokens) if token == quote]
        if len(places) % 2 == 0:
            for turn, place in enumerate(places):
                found[place] = Role.CLOSING if turn % 2 else Role.OPENING
    return found


def ends_sentence(text: str) -> bool:
    """Whether a text brings its own stop, as *Inc.* and *"Hello!"* do, so that a full stop would be a second."""
    last = text.rstrip("\"'”’»")[-1:]
    return last == "…" or _STOP.fullmatch(last) is not None


def is_spoken(word: Word, form: str) -> bool:
    """Whether it is more than a mark. A sign is, where it stands for a word of the clause."""
    return any(map(str.isalnum, form)) or (word.upos != "PUNCT" and word.base_relation not in _OUTSIDE_CLAUSE)
