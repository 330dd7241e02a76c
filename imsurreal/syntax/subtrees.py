"""Telling identical subtrees, and pairing off those that are only alike."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any

from imsurreal.syntax.walks import breadth_first, dependents_of


def levels_of(heads: Sequence[int]) -> tuple[list[list[int]], list[list[int]]]:
    """The words at each depth, and each word's dependents. A word in a cycle is at no depth."""
    *dependents, roots = dependents_of(heads)
    walk, bounds = breadth_first(roots, dependents)
    return [walk[start:end] for start, end in pairwise(bounds)], dependents


def subtree_kinds(labels: Sequence[Any], heads: Sequence[int], known: dict[Hashable, int] | None = None) -> list[int]:
    """A number for each word, equal for identical subtrees (Aho, Hopcroft and Ullman's algorithm).

    `labels` holds what is compared of each word, in a form that can be sorted; a word labelled None does not count in
    its head's subtree, and gets -1. With `known`, numbers are comparable among all trees that share it. Without it,
    they are comparable among the words of one depth, and rise with the subtrees' content.
    """
    levels, dependents = levels_of(heads)
    kinds = [-1] * len(heads)
    for level in reversed(levels):
        contents = {
            word: (labels[word], tuple(sorted(kinds[below] for below in dependents[word] if kinds[below] >= 0)))
            for word in level
            if labels[word] is not None
        }
        numbers = {} if known is None else known
        for content in sorted(set(contents.values())):
            numbers.setdefault(content, len(numbers))
        for word, content in contents.items():
            kinds[word] = numbers[content]
    return kinds


def pair_greedily(candidates: Iterable[tuple[Any, int, int]]) -> dict[int, int]:
    """From (cost, left, right) triples, the cheapest pair again and again, while both its members are free."""
    pairs: dict[int, int] = {}
    taken = set()
    for _, left, right in sorted(candidates):
        if left not in pairs and right not in taken:
            pairs[left] = right
            taken.add(right)
    return pairs
