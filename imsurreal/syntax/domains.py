"""Divide and conquer (dissertation, section 3.2): a domain is a head with its dependents, ordered on its own."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from imsurreal.syntax.tree import Tree
from imsurreal.syntax.walks import unfolded

_IS_SILENT = attrgetter("silent")


def spoken(tree: Tree) -> list[int]:
    return [word for word in tree.walk if not tree.words[word].silent]


def domains(tree: Tree) -> list[list[int]]:
    """Each domain of two words or more, head first. A silent word takes part only if a spoken one hangs below it."""
    if not any(map(_IS_SILENT, tree.words)):
        return [[head, *tree.dependents[head]] for head in tree.walk if tree.dependents[head]]
    heard = [not word.silent for word in tree.words]
    for word in range(len(tree) - 1, 0, -1):
        heard[tree.heads[word]] |= heard[word]
    found = [[head, *(word for word in tree.dependents[head] if heard[word])] for head in tree.walk]
    return [domain for domain in found if len(domain) > 1]


def positions(tree: Tree, order: Sequence[int]) -> list[float]:
    """Each word's place in `order`. A silent word stands just before its first dependent, or at infinity."""
    places = [float("inf")] * len(tree)
    for place, word in enumerate(order):
        places[word] = place
    if len(order) < len(tree):
        for word in range(len(tree) - 1, -1, -1):
            if tree.words[word].silent and tree.dependents[word]:
                places[word] = min(places[below] for below in tree.dependents[word]) - 1 / len(tree)
    return places


def ordered_domains(tree: Tree, order: Sequence[int]) -> dict[int, list[int]]:
    """Each head's domain as it stands in `order`."""
    places = positions(tree, order)
    return {domain[0]: sorted(domain, key=places.__getitem__) for domain in domains(tree)}


def combine(tree: Tree, orders: Mapping[int, Sequence[int]]) -> tuple[int, ...]:
    """The one projective sentence that keeps the order of each head's domain."""
    words = tree.words
    return tuple([word for word in unfolded(dict(orders)) if not words[word].silent])


def projective_order(tree: Tree, order: Sequence[int]) -> tuple[int, ...]:
    """`order` made projective; it comes back unchanged if it is so already."""
    return combine(tree, ordered_domains(tree, order))


def is_projective(tree: Tree, order: Sequence[int]) -> bool:
    return tuple(order) == projective_order(tree, order)
