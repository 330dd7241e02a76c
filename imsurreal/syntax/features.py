"""UD's features in their three shapes: the FEATS column, sorted `Name=Value` pairs, and a mapping."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

Features = tuple[str, ...]


@lru_cache(maxsize=4096)
def split_features(column: str) -> Features:
    """The pairs of a FEATS column, sorted, without repeats and without stray spaces."""
    pairs = [[part.strip() for part in pair.partition("=")] for pair in column.split("|")]
    return tuple(sorted({f"{name}={value}" if value else name for name, _, value in pairs if name not in ("", "_")}))


@lru_cache(maxsize=4096)
def by_name(features: Features) -> dict[str, str]:
    """Features as a mapping, which is shared between callers: read only."""
    return {name: value for name, _, value in (pair.partition("=") for pair in features)}


def as_features(values: Mapping[str, str]) -> Features:
    return _as_pairs(tuple(values.items()))


@lru_cache(maxsize=4096)
def _as_pairs(values: tuple[tuple[str, str], ...]) -> Features:
    return tuple(sorted([f"{name}={value}" if value else name for name, value in values]))


def feats_column(features: Iterable[str]) -> str:
    """In UD's order, which ignores case."""
    return "|".join(sorted(features, key=str.lower)) or "_"
