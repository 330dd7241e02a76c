"""Function words and bundles of features, as the grammar's tables hold them."""

from collections.abc import Container, Mapping
from functools import lru_cache

from imsurreal.syntax.features import by_name, split_features
from imsurreal.syntax.phrase import Phrase

SLIPS = ("Typo", "Abbr", "Style", "Foreign")  # features that tell of one writer's spelling, and not of grammar


def function_word(entry: str) -> Phrase:
    lemma, upos, relation = entry.split("\t")
    return Phrase(lemma, upos, relation)


def bundle(features: Mapping[str, str], names: Container[str] | None = None) -> str:
    """Features, or those with these names, as an answer in the tables."""
    return "|".join(sorted([f"{name}={value}" for name, value in features.items() if names is None or name in names]))


@lru_cache(maxsize=4096)
def unbundled(answer: str) -> Mapping[str, str]:
    return by_name(split_features(answer))
