"""Other orders of an attested sentence (dissertation, chapter 5; reconstructed).

FREE, VAL and SIDE keep more and more of the attested order. Each draws evenly from the projective orders that keep it.
"""

from collections.abc import Callable
from random import Random

from imsurreal.analysis.treebank import sides
from imsurreal.syntax.domains import combine, domains
from imsurreal.syntax.draft import Draft

Order = tuple[int, ...]


def observed(gold: Draft, rng: Random) -> Order:
    return gold.sequence


def any_permutation(gold: Draft, rng: Random) -> Order:
    order = list(range(len(gold.tree)))
    rng.shuffle(order)
    return tuple(order)


def any_projective(gold: Draft, rng: Random) -> Order:
    orders = {domain[0]: domain for domain in domains(gold.tree)}
    for domain in orders.values():
        rng.shuffle(domain)
    return combine(gold.tree, orders)


def same_valency(gold: Draft, rng: Random) -> Order:
    """Each head keeps its number of dependents on the left and on the right."""
    orders = {}
    for head, (left, right) in sides(gold).items():
        orders[head] = domain = left + right
        rng.shuffle(domain)
        domain.insert(len(left), head)
    return combine(gold.tree, orders)


def same_side(gold: Draft, rng: Random) -> Order:
    """Each dependent keeps its side of the head."""
    orders = {}
    for head, (left, right) in sides(gold).items():
        rng.shuffle(left)
        rng.shuffle(right)
        orders[head] = [*left, head, *right]
    return combine(gold.tree, orders)


def shortest_projective(gold: Draft, rng: Random) -> Order:
    """Subtrees alternate between the sides, shrinking toward the head. O(n log n).

    An arc grows by the size of every subtree that it passes over, so big subtrees belong outside. The head's own arc
    passes over one whole side, so the biggest subtree goes on the other.
    """
    tree, sizes = gold.tree, gold.tree.sizes()
    before_head: set[int] = set()
    orders = {}
    for head, dependents in enumerate(tree.dependents):  # a head comes before its dependents
        if dependents:
            by_size = sorted(dependents, key=lambda word: -sizes[word])
            away, toward = by_size[::2], by_size[1::2]
            left, right = (away, toward) if head in before_head else (toward, away)
            before_head.update(left)
            orders[head] = [*left, head, *reversed(right)]
    return combine(tree, orders)


BASELINES: dict[str, Callable[[Draft, Random], Order]] = {
    "OBS": observed,
    "RAND": any_permutation,
    "FREE": any_projective,
    "VAL": same_valency,
    "SIDE": same_side,
    "OPT": shortest_projective,
}
RANDOM_BASELINES = ("RAND", "FREE", "VAL", "SIDE")


def baseline(name: str, seed: int) -> Callable[[Draft], Order]:
    """One of `BASELINES` with a random stream of its own, so that `reorder` writes what `analyze length` measures."""
    rng = Random(f"{name} {seed}")
    return lambda gold: BASELINES[name](gold, rng)
