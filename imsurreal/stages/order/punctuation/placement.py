"""The search for the gaps of a sentence's marks. It takes their scores, and knows no network.

A placement scores the sum of its marks' log-probabilities, less the costs of marks that clash in one gap, of pairs
that cross or enclose no phrase, and of lone commas. Ranks are never broken.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from imsurreal.search.gaps import Gaps
from imsurreal.stages.order.punctuation.lone_commas import LoneCommas
from imsurreal.stages.order.punctuation.marks import fellows
from imsurreal.stages.order.repair import FAULT_COST
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.subjects import SUBJECTS

LEFT_OUT = -1  # in the place of a gap

_NO_PHRASE_COST = 3.0  # a writer may quote from the middle of one phrase to the middle of another
_SAME_PAIR_COST = 6.0  # of brackets or quotes inside others of their kind
_LONE_COMMA_COST = 8.0
_BEAM = 12
_GAPS_TRIED = 6  # for each mark, that cost nothing
_MANY_MARKS = 40  # with more, the search is greedy

Options = dict[int, float]  # a mark's log-probability by gap, best first


class Placement(NamedTuple):
    score: float
    gaps: dict[int, int]  # by mark


class Placing:
    """The marks of one sentence whose words are in order."""

    def __init__(
        self,
        words: Draft,
        gaps: Gaps,
        options: Mapping[int, Options],
        lateness: Callable[[int, int], float],
        clash: Callable[[str, str], bool],
        lone_commas: LoneCommas | None = None,
    ) -> None:
        """`lateness` orders the marks that share a gap, given a mark and the gap."""
        self.words, self.options = words, options
        self._gaps, self._lateness, self._clash = gaps, lateness, clash
        self._lone_commas = lone_commas
        self._ranks = ranks = words.tree.ranks()
        self._pairs = fellows(words.tree, list(options), ranks)
        self._first_of = {second: first for first, second in self._pairs}
        paired = [mark for pair in self._pairs for mark in pair]
        # Commas come last, as they can give way.
        others = sorted(options.keys() - paired, key=lambda mark: (LEFT_OUT in options[mark], ranks[mark]))
        self._turns = paired + others

    def best(self, fixed: Mapping[int, int] | None = None) -> Placement:
        """By beam search, a mark at a time. The marks in `fixed` go to those gaps, if their ranks allow."""
        if not fixed and (favourites := self._favourites()):
            return favourites
        fixed, beam = fixed or {}, [Placement(0.0, {})]
        for mark in self._turns:
            longer = (each for placed in beam for each in self._extended(placed, mark, fixed.get(mark)))
            beam = heapq.nlargest(_BEAM if len(self._turns) <= _MANY_MARKS else 1, longer, key=itemgetter(0))
        return max((Placement(score - self._last_cost(gaps), gaps) for score, gaps in beam), key=itemgetter(0))

    def _favourites(self) -> Placement | None:
        """Each mark in its own best gap, if that costs nothing."""
        score, gaps = 0.0, dict[int, int]()
        for mark in self._turns:
            gap, own = next(iter(self.options[mark].items()))
            if gaps and (gap not in self._legal(gaps, mark, [gap]) or self._cost(gaps, mark, gap)):
                return None
            score, gaps[mark] = score + own, gap
        return None if self._last_cost(gaps) else Placement(score, gaps)

    def _last_cost(self, gaps: Mapping[int, int]) -> float:
        """What can be told only once all marks are placed."""
        return _LONE_COMMA_COST * self._lone_commas.count(gaps) if self._lone_commas else 0.0

    def score(self, gaps: Mapping[int, int]) -> float:
        """Of a placement that obeys the ranks. A gap that a mark was not offered counts as a fault."""
        total, placed = 0.0, dict[int, int]()
        for mark in self._turns:
            gap = gaps.get(mark, LEFT_OUT)
            total += self.options[mark].get(gap, -FAULT_COST) - self._cost(placed, mark, gap)
            placed[mark] = gap
        return total - self._last_cost(placed)

    def _extended(self, placed: Placement, mark: int, fixed: int | None) -> Iterator[Placement]:
        options, tried = self.options[mark], 0
        legal = self._legal(placed.gaps, mark, options) or self._nearest_legal(placed.gaps, mark)
        for gap in [fixed] if fixed is not None and fixed in legal else legal:
            cost = self._cost(placed.gaps, mark, gap)
            yield Placement(placed.score + options.get(gap, -FAULT_COST) - cost, placed.gaps | {mark: gap})
            tried += not cost
            if tried == _GAPS_TRIED:
                return

    def _bounds(self, gaps: Mapping[int, int], mark: int) -> tuple[int, int]:
        """The first and the last gap that the placed marks of the same head leave to a ranked one."""
        tree, ranks, rank = self.words.tree, self._ranks, self._ranks[mark]
        placed = [each for each in tree.dependents[tree.heads[mark]] if ranks[each] and each in gaps]
        first = max((gaps[each] for each in placed if ranks[each] < rank), default=0)
        return first, min((gaps[each] for each in placed if ranks[each] > rank), default=self._gaps.count)

    def _legal(self, gaps: Mapping[int, int], mark: int, wanted: Iterable[int]) -> list[int]:
        if not self._ranks[mark]:
            return list(wanted)
        first, last = self._bounds(gaps, mark)
        return [gap for gap in wanted if first <= gap <= last]

    def _nearest_legal(self, gaps: Mapping[int, int], mark: int) -> list[int]:
        """In a sentence so long that each mark was offered only some gaps."""
        first, last = self._bounds(gaps, mark)
        return [first if first > max(self.options[mark]) else last]

    def _cost(self, gaps: Mapping[int, int], mark: int, gap: int) -> float:
        if gap == LEFT_OUT:
            return 0.0
        words, cost = self.words.tree.words, 0.0
        if gap in gaps.values():
            beside = (other for other, place in gaps.items() if place == gap)
            cost += FAULT_COST * any(self._clash(words[mark].lemma, words[other].lemma) for other in beside)
        if (first := self._first_of.get(mark)) is None:
            return cost
        start, end = sorted((gaps[first], gap)) if words[first].lemma == words[mark].lemma else (gaps[first], gap)
        if start >= end:
            return cost + 2 * FAULT_COST
        for one, other in self._pairs:
            if other in gaps:
                left, right = sorted((gaps[one], gaps[other]))
                crosses = start < left < end < right or left < start < right < end
                doubles = words[one].lemma == words[first].lemma and start < right and left < end
                cost += FAULT_COST if crosses else _SAME_PAIR_COST * doubles
        is_whole = self._gaps.is_phrase(start, end) and not self._parts_clause(first, mark, start, end)
        return cost + _NO_PHRASE_COST * (not is_whole)

    def _parts_clause(self, first: int, second: int, start: int, end: int) -> bool:
        """Whether a pair holds its head and not that word's subject, or lacks a head that it should hold.

        Some treebanks hang all marks on the root, so that tells least.
        """
        tree, inside = self.words.tree, self.words.sequence[start:end]
        head = tree.heads[second]
        if head not in inside:
            is_its_own = head != 0 and tree.heads[first] == head
            return is_its_own or (tree.words[first].lemma in "([{" and all(tree.heads[word] != head for word in inside))
        subjects = (word for word in tree.dependents[head] if tree.words[word].base_relation in SUBJECTS)
        return any(word not in inside for word in subjects)

    def draft(self, gaps: Mapping[int, int]) -> Draft:
        """The sentence with its marks. One that is left out becomes a silent word."""
        tree, order = self.words.tree, list(self.words.sequence)
        by_gap: dict[int, list[int]] = {}
        for mark in self.options:
            by_gap.setdefault(gaps[mark], []).append(mark)
        if gone := by_gap.pop(LEFT_OUT, None):
            tree = tree.with_words(
                word._replace(silent=True) if n in gone else word for n, word in enumerate(tree.words)
            )
        for gap, marks in sorted(by_gap.items(), reverse=True):
            order[gap:gap] = self._in_order(marks, gaps) if len(marks) > 1 else marks
        return replace(self.words, tree=tree, order=tuple(order))

    def best_draft(self) -> Draft:
        return self.draft(self.best().gaps)

    def _in_order(self, marks: list[int], gaps: Mapping[int, int]) -> list[int]:
        """The marks of one gap. Pairs open after all else, and nest; and ranks have the last word."""
        gap, heads = gaps[marks[0]], self.words.tree.heads
        far_ends = {mark: gaps[fellow] for pair in self._pairs for mark, fellow in (pair, pair[::-1]) if mark in marks}
        marks = sorted(marks, key=lambda mark: (far_ends.get(mark, 0) > gap, self._lateness(mark, gap)))
        turns = {mark: turn for turn, pair in enumerate(self._pairs) for mark in pair}

        def nesting(mark: int) -> tuple[bool, int, int]:
            opens = far_ends[mark] > gap
            return opens, -far_ends[mark], turns[mark] if opens else -turns[mark]

        marks = _with_some_in_turn(marks, sorted(far_ends, key=nesting))
        for head in {heads[mark] for mark in marks if self._ranks[mark]}:
            ranked = [mark for mark in marks if self._ranks[mark] and heads[mark] == head]
            marks = _with_some_in_turn(marks, sorted(ranked, key=self._ranks.__getitem__))
        return marks

    def rivals(self, best: Placement, mark: int, count: int, margin: float) -> list[tuple[float, int]]:
        """Other gaps for a mark, best first, each with what the best placement that has it there is behind."""
        words, options = self.words.tree.words, self.options[mark]
        taken = {gap for other, gap in best.gaps.items() if words[other].lemma == words[mark].lemma}
        taken = taken - {LEFT_OUT} | {best.gaps[mark]}
        near = (gap for gap, score in options.items() if gap not in taken and score > best.score - margin)
        found = ((self.best({mark: gap}), gap) for gap in islice(near, count))
        behind = [(placed.score - best.score, gap) for placed, gap in found if placed.gaps[mark] == gap]
        return sorted((entry for entry in behind if entry[0] > -margin), reverse=True)


def _with_some_in_turn(marks: Sequence[int], some: Sequence[int]) -> list[int]:
    """The places that `some` of the marks have, filled by them in this order."""
    waiting = iter(some)
    return [next(waiting) if mark in some else mark for mark in marks]
