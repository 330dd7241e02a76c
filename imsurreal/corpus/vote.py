"""The papers' ensemble: a majority vote over whole sentences."""

from collections import Counter
from collections.abc import Hashable, Sequence


def majority(keys: Sequence[Hashable]) -> int:
    """The index of the first of the most frequent keys; the earliest wins a tie."""
    votes = Counter(keys)
    return max(range(len(keys)), key=lambda index: votes[keys[index]])
