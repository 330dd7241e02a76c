"""A tag is a word's part of speech with its features: the cell of its paradigm."""

from functools import lru_cache
from typing import NamedTuple

from imsurreal.syntax.features import by_name
from imsurreal.syntax.word import Word

Tag = tuple[str, ...]  # sorted `Name=Value` pairs, with `UPOS=` among them

# They tell how a writer slipped, or how a word is used, and not which form it should have.
SLIPS = ("Typo=Yes", "Style=Expr")  # no other word should be spelt as one of these was
_IDLE = (*SLIPS, "ExtPos=", "NumForm=")
MARKED = ("Abbr=", "Style=")  # forms that have these are written only on request


class Difference(NamedTuple):
    conflicts: int  # features with other values
    missing: int  # features of the wanted tag that the other lacks
    extra: int


@lru_cache(maxsize=8192)
def make_tag(upos: str, features: tuple[str, ...]) -> Tag:
    kept = [feature for feature in features if not feature.startswith(_IDLE)]
    return tuple(sorted(kept if upos == "_" else [*kept, f"UPOS={upos}"]))


def tag_of(word: Word) -> Tag:
    return make_tag(word.upos, word.features)


@lru_cache(maxsize=8192)
def marked_features(tag: Tag) -> frozenset[str]:
    return frozenset(feature for feature in tag if feature.startswith(MARKED))


def upos_of(tag: Tag) -> str:
    return by_name(tag).get("UPOS", "_")


@lru_cache(maxsize=100_000)
def difference(wanted: Tag, other: Tag) -> Difference:
    """Values such as `Acc,Nom` conflict only if they share no part."""
    ours, theirs = by_name(wanted), by_name(other)
    shared = ours.keys() & theirs.keys()
    differing = [name for name in shared if ours[name] != theirs[name]]
    conflicts = sum(set(ours[name].split(",")).isdisjoint(theirs[name].split(",")) for name in differing)
    return Difference(conflicts, len(ours) - len(shared), len(theirs) - len(shared))


def differing_names(one: Tag, other: Tag) -> frozenset[str]:
    return frozenset([feature.partition("=")[0] for feature in set(one).symmetric_difference(other)])
