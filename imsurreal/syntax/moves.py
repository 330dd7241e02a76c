"""Moving phrases out of a projective order: where one may land, where the attested order has it, and the result."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from imsurreal.syntax.draft import Draft

LEFT, RIGHT = -1, 1
MOST_LIFTS = 5
MOST_LANDINGS = 14  # on each side of a head; the nearest


class Landing(NamedTuple):
    """A gap beside a member of a higher domain. Gap g lies just before the word at place g."""

    gap: int
    host: int  # the head of that domain
    lifts: int  # arcs from the phrase's own head up to the host
    passed: int  # the member that the phrase jumps last
    beyond: int | None  # the next one, if there is any


class Phrases:
    """The phrases of an ordered draft. A silent word has no place, and neither moves nor receives."""

    def __init__(self, draft: Draft) -> None:
        self.draft, tree, order = draft, draft.tree, draft.sequence
        self.places = dict(zip(order, range(len(order))))
        self._starts = [self.places.get(word, len(order)) for word in range(len(tree))]
        self._ends = [self.places.get(word, -1) + 1 for word in range(len(tree))]
        for word in range(len(tree) - 1, 0, -1):
            head = tree.heads[word]
            self._starts[head] = min(self._starts[head], self._starts[word])
            self._ends[head] = max(self._ends[head], self._ends[word])
        self._domains: dict[int, list[int]] = {}
        self._landings: dict[tuple[int, int], list[Landing]] = {}

    def side(self, word: int) -> int:
        return LEFT if self.places[word] < self.places[self.draft.tree.heads[word]] else RIGHT

    def is_outermost(self, word: int) -> bool:
        edges = self._starts if self.side(word) == LEFT else self._ends
        return edges[word] == edges[self.draft.tree.heads[word]]

    def landings(self, word: int) -> list[Landing]:
        """Where the word's phrase may go, nearest first: away from its head, and past a word of another phrase."""
        head = self.draft.tree.heads[word]
        if word not in self.places or head not in self.places:
            return []
        key = head, self.side(word)
        if key not in self._landings:
            self._landings[key] = list(islice(self._outward(*key), MOST_LANDINGS))
        return self._landings[key]

    def _outward(self, head: int, side: int) -> Iterator[Landing]:
        edges = self._starts if side == LEFT else self._ends
        for lifts in range(1, MOST_LIFTS + 1):
            host = self.draft.tree.heads[head]
            if host not in self.places:
                return
            if host not in self._domains:
                spoken = [each for each in (host, *self.draft.tree.dependents[host]) if each in self.places]
                self._domains[host] = sorted(spoken, key=self.places.__getitem__)
            members = self._domains[host][::side]
            ahead = members[members.index(head) + 1 :]
            for passed, beyond in zip(ahead, [*ahead[1:], None]):
                gap = self.places[host] + (side == RIGHT) if passed == host else edges[passed]
                yield Landing(gap, host, lifts, passed, beyond)
            head = host

    def moved(self, moves: Mapping[int, Landing]) -> Draft:
        """Each of these words takes its phrase to its landing, and from there goes wherever the host goes."""
        tree = self.draft.tree
        ways: list[tuple[float, ...]] = [()] * len(tree)
        for word in range(1, len(tree)):
            landing = moves.get(word)
            ways[word] = ways[tree.heads[word]] if landing is None else (*ways[landing.host], landing.gap - 0.5)
        return Draft(tree, tuple(sorted(self.places, key=lambda word: (*ways[word], self.places[word]))))

    def attested_moves(self, gold: Sequence[int]) -> dict[int, Landing]:
        """For each word that `gold` parts from its head, the landing that leaves fewest words on its wrong side."""
        order, gold_places = self.draft.sequence, dict(zip(gold, range(len(gold))))
        parted = [word for word in order if self.landings(word) and self._is_parted(word, gold, gold_places)]
        moves = {}
        for word in parted:
            leaving = [each for each in parted if each == word or not self._covers(each, word)]
            gone = {place for each in leaving for place in range(self._starts[each], self._ends[each])}
            sides = [1 if gold_places[other] < gold_places[word] else -1 for other in order]
            gains = [0 if place in gone else side for place, side in enumerate(sides)]
            fits = [0, *accumulate(gains)]  # by gap
            best = max(self.landings(word), key=lambda landing: fits[landing.gap])
            if fits[best.gap] > fits[self.places[word]]:
                moves[word] = best
        return moves

    def _covers(self, head: int, word: int) -> bool:
        return self._starts[head] <= self.places[word] < self._ends[head]

    def _is_parted(self, word: int, gold: Sequence[int], gold_places: Mapping[int, int]) -> bool:
        head = self.draft.tree.heads[word]
        first, last = sorted((gold_places[word], gold_places[head]))
        return not all(self._covers(head, each) for each in gold[first + 1 : last])
