"""The orders that a treebank never has, such as a preposition after its noun. The orderer may not choose them."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from imsurreal.grammar.counts import Evidence
from imsurreal.nn.features import CACHED_WORDS
from imsurreal.search.tsp import Tours
from imsurreal.syntax.domains import combine, ordered_domains
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.word import Word

RULE_COST = 30.0  # in log-probability: far more than the network's scores differ by
_NEVER_BROKEN = Evidence(share=0.996, misses=0.25)  # so about sixty uses with no exception, and one slip in 300
# UD's function words. The relations of other words differ too much among annotators to bear a rule.
_FUNCTIONS = frozenset(["aux", "case", "cc", "clf", "cop", "det", "mark"])


def _kind(word: Word) -> str:
    return f"{word.base_relation} {word.upos}"


def _own_kind(word: Word) -> str:
    return f"{_kind(word)} {word.lemma.lower()}" if word.base_relation in _FUNCTIONS else _kind(word)


def _head_kind(word: Word) -> str:
    return f"head {word.upos}"


def rule_table(golds: Iterable[Draft]) -> dict[str, list[str]]:
    """For each kind of word, the kinds that never come before it in a domain. One of the two is a function word.

    Sentences with crossing arcs do not count: made projective, a stranded preposition would follow its noun.
    """
    domains = []
    for gold in golds:
        words, ordered = gold.tree.words, ordered_domains(gold.tree, gold.sequence)
        if combine(gold.tree, ordered) == gold.order:
            for head, domain in ordered.items():
                domains.append([_head_kind(words[each]) if each == head else _own_kind(words[each]) for each in domain])
    pairs = Counter(pair for domain in domains for pair in combinations(domain, 2))
    table: dict[str, list[str]] = {}
    for (first, second), count in sorted(pairs.items()):
        of_function = not _FUNCTIONS.isdisjoint((first.split()[0], second.split()[0]))
        is_rule = first != second and _NEVER_BROKEN.shows(count, count + pairs[second, first])
        if of_function and is_rule and not (first.startswith("punct") or second.startswith("punct")):
            table.setdefault(first, []).append(second)
    return table


class Rules:
    def __init__(self, table: dict[str, list[str]]) -> None:
        kinds = sorted({*table, *(kind for later in table.values() for kind in later)})
        self._numbers = numbers = {kind: number for number, kind in enumerate(kinds)}
        self._free = free = len(kinds)  # the number of any other kind
        self._costs = np.zeros((free + 1, free + 1), np.float32)  # of the row's kind anywhere before the column's
        for first, later in table.items():
            self._costs[[numbers[kind] for kind in later], numbers[first]] = RULE_COST
        self._number = lru_cache(CACHED_WORDS)(
            lambda relation, upos, lemma: numbers.get(_own_kind(Word(lemma, upos, relation=relation)), free)
        )

    def costs(self, layout: TourLayout, tours: Tours) -> NDArray[np.float32]:
        """For each cell of the tours' precedence matrices."""
        words = layout.tree.words
        kinds = [self._number(word.relation, word.upos, word.lemma) for word in map(words.__getitem__, layout.words)]
        first = 0
        for tour in layout.tours:
            kinds[first] = self._numbers.get(_head_kind(words[tour[0]]), self._free)
            first += len(tour)
        return tours.cells_from(self._costs, kinds, self._free)
