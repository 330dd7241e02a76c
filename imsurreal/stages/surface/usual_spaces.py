"""The gaps that need no network: the characters on either side tell, and neither token is a known exception."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from imsurreal.grammar.counts import Evidence
from imsurreal.nn.features import CACHED_WORDS, letter_kind
from imsurreal.syntax.draft import Draft

_USUAL = Evidence(0.985, uses=50)  # of the gaps between two kinds of character that are spaced alike
_EXCEPTIONAL = Evidence(0.1)  # of such gaps that go the other way, beside a token that is an exception


@lru_cache(CACHED_WORDS)
def _edge(character: str) -> str:
    return letter_kind(character) if character.isalnum() else character


def _kinds(left: str, right: str) -> str:
    return f"{_edge(left[-1])} {_edge(right[0])}"


def usual_space_tables(golds: Sequence[Draft]) -> dict[str, Any]:
    gaps = Counter(gap for gold in golds for gap in zip(gold.tokens, gold.tokens[1:], gold.spaces or ()))
    by_kinds: dict[str, Counter[bool]] = defaultdict(Counter)
    for (left, right, space), count in gaps.items():
        by_kinds[_kinds(left, right)][space] += count
    usual = {kinds: way for kinds, uses in sorted(by_kinds.items()) if (way := _USUAL.verdict(uses)) is not None}
    seen, against = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for (left, right, space), count in gaps.items():
        if (expected := usual.get(_kinds(left, right))) is not None:
            for side in (("left", left), ("right", right)):
                seen[side] += count
                against[side] += count * (space != expected)
    exceptions = sorted(side for side, count in seen.items() if _EXCEPTIONAL.shows(against[side], count))
    return {"kinds": usual} | {side: [token for own, token in exceptions if own == side] for side in ("left", "right")}


class UsualSpaces:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._kinds: dict[str, bool] = tables["kinds"]
        self._left, self._right = (frozenset(tables[side]) for side in ("left", "right"))

    def __call__(self, left: str, right: str) -> bool | None:
        """Whether a space stands between two tokens, or None if that is in doubt."""
        return None if left in self._left or right in self._right else self._kinds.get(_kinds(left, right))
