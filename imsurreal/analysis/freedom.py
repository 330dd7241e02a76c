"""Word-order freedom (paper, section 5.2): the entropy of head direction and of sibling order, in bits."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from math import log2
from typing import Literal, TypedDict

from imsurreal.analysis.treebank import counted_words, sides, universal
from imsurreal.syntax.draft import Draft

Kind = Literal["head_direction", "sibling_order"]
KINDS: tuple[Kind, ...] = ("head_direction", "sibling_order")


class RelationFreedom(TypedDict):
    dependents: int
    left: float  # the share of them that precede their head
    head_direction: float
    sibling_pairs: int
    sibling_order: float | None


class Freedom(TypedDict):
    treebank: str
    sentences: int
    words: int
    head_direction: float | None  # None where there is nothing to count
    sibling_order: float | None
    relations: dict[str, RelationFreedom]  # the commonest first


def entropy(one: int, other: int) -> float:
    """The entropy of a choice that went `one` times one way and `other` times the other."""
    total = one + other
    return sum(count / total * log2(total / count) for count in (one, other) if count)


def ratio(part: float, whole: int) -> float | None:
    return part / whole if whole else None


class FreedomCounter:
    def __init__(self, *, punctuation: bool = True, subtypes: bool = False) -> None:
        self._punctuation, self._subtypes = punctuation, subtypes
        self._sentences = self._words = 0
        self._directions: Counter[tuple[str, int]] = Counter()  # relation, side
        self._pairs: Counter[tuple[int, str, str]] = Counter()  # side, relation of the inner sibling, of the outer

    def add(self, gold: Draft) -> None:
        gold = counted_words(gold, self._punctuation)
        self._sentences += 1
        self._words += len(gold.tree)
        relations = [word.relation if self._subtypes else universal(word.relation) for word in gold.tree.words]
        for both in sides(gold).values():
            for side, dependents in enumerate(both):
                for word in dependents:
                    self._directions[relations[word], side] += 1
                for inner, outer in combinations(dependents, 2):
                    if relations[inner] != relations[outer]:  # two of a kind read the same in either order
                        self._pairs[side, relations[inner], relations[outer]] += 1

    def result(self, treebank: str) -> Freedom:
        pairs: Counter[str] = Counter()
        pair_bits: dict[str, float] = {}
        for (side, inner, outer), count in sorted(self._pairs.items()):
            bits = count * entropy(count, self._pairs[side, outer, inner])
            for relation in (inner, outer):
                pairs[relation] += count
                pair_bits[relation] = pair_bits.get(relation, 0) + bits

        counts = {name: (self._directions[name, 0], self._directions[name, 1]) for name, _ in self._directions}
        relations = {
            name: RelationFreedom(
                dependents=left + right,
                left=left / (left + right),
                head_direction=entropy(left, right),
                sibling_pairs=pairs[name],
                sibling_order=ratio(pair_bits.get(name, 0), pairs[name]),
            )
            for name, (left, right) in sorted(counts.items(), key=lambda item: (-sum(item[1]), item[0]))
        }
        direction_bits = sum(row["dependents"] * row["head_direction"] for row in relations.values())
        return Freedom(
            treebank=treebank,
            sentences=self._sentences,
            words=self._words,
            head_direction=ratio(direction_bits, self._directions.total()),
            sibling_order=ratio(sum(pair_bits.values()), pairs.total()),
            relations=relations,
        )


def measure_freedom(
    treebank: str, sentences: Iterable[Draft], *, punctuation: bool = True, subtypes: bool = False
) -> Freedom:
    counter = FreedomCounter(punctuation=punctuation, subtypes=subtypes)
    for gold in sentences:
        counter.add(gold)
    return counter.result(treebank)
