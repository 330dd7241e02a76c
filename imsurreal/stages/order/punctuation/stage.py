"""Orders the words alone, and then places the marks. A mark's head is evidence for both, and binds neither."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, pairwise
from operator import getitem
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from imsurreal.grammar.punctuation.roles import COMMAS, Role, roles
from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.layers import BLOCKED, as_array, with_gradient
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.search.gaps import Gaps
from imsurreal.search.tsp import Tours
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Tables, Treebanks
from imsurreal.stages.order.lifting import Lifts, lift_table
from imsurreal.stages.order.punctuation.lone_commas import LoneCommas, avoids_lone_commas
from imsurreal.stages.order.punctuation.marks import (
    allowed_gaps,
    cannot_open,
    clash,
    gaps_in,
    loose_marks,
    may_be_left_out,
    neighbour_table,
    only_full_stop,
    without,
)
from imsurreal.stages.order.punctuation.placement import LEFT_OUT, Placement, Placing
from imsurreal.stages.order.punctuation.scorer import GapScorer
from imsurreal.stages.order.repair import FAULT_COST
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.decisions import Decisions, Draw
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.tree import Tree

_LEAVING_COST = 1.0  # in log-probability: a comma that was given is more likely wanted than training makes it
_MOST_RIVALS = 3  # other gaps that are offered for a mark
_LEAST_ERROR = 0.01  # summed over a sentence's probabilities, for it to teach anything

_Beside = tuple[int, ...]  # the words on either side of a gap, which name it in any order; none if left out


class PunctuatingOrder(TspOrder):
    """Without the setting `punctuates` no mark is loose, and it orders as its base does."""

    merges: ClassVar = TspOrder.merges | {
        "neighbours": merging.by_key(merging.extended),
        "lifts": merging.tallied,
    }

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._lifts = Lifts(tables["lifts"]) if settings.order_rules else None
        if settings.punctuates:
            self._scorer = GapScorer(weights, self.encoder.size)
            self._clash = lru_cache(4096)(partial(clash, neighbours=tables["neighbours"]))
            self._avoids_lone_commas: bool = tables["avoids_lone_commas"]
            self._stop_ends, self._word_opens = "ending" in self.faults, "opening" in self.faults
            self.faults = [kind for kind in self.faults if kind == "name"]

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = super().build_tables(treebanks, settings)
        if settings.order_rules:
            tables["lifts"] = lift_table(map(cls.attested, treebanks[0]))
        if settings.punctuates:
            tables["neighbours"] = neighbour_table(map(cls.attested, treebanks[0]))
            tables["avoids_lone_commas"] = avoids_lone_commas(map(cls.attested, treebanks[0]))
        return tables

    def _is_bound(self, tree: Tree) -> bool:
        """Whether `lin=` gives every mark its side of its head, as in the shared task. Tours then do better."""
        if not (self.settings.punctuates and self.settings.bound_marks):
            return False
        ranks = [word.lin for word in tree.words if word.relation == "punct"]
        return bool(ranks) and all(ranks)

    def _loose(self, tree: Tree) -> list[int]:
        return loose_marks(tree) if self.settings.punctuates and not self._is_bound(tree) else []

    def layout(self, tree: Tree) -> TourLayout:
        return TourLayout(tree, whole=False, loose=self._loose(tree), lifted=self._lifts(tree) if self._lifts else {})

    def shown(self, attested: Draft, training: TrainingMode) -> Draft:
        """A tree with all its `lin=` marks comes from the treebank itself, and not from other annotators."""
        return attested if self._is_bound(attested.tree) else super().shown(attested, training)

    def own_scores(self, layout: TourLayout, tours: Tours) -> NDArray[np.float32]:
        """As the partner of a model that has marks in its tours, it has no say in their cells."""
        scores = super().own_scores(layout, tours)
        if not layout.loose and (marks := set(self._loose(layout.tree))):
            scores *= np.equal(tours.cell_indices([int(word in marks) for word in layout.words], 0, 2, 1), 0)
        return scores

    def _is_plain_stop(self, layout: TourLayout) -> bool:
        """Whether the only mark is a stop that ends the sentence, which takes no network to place."""
        tree, (mark, *others) = layout.tree, layout.loose
        if others or tree.heads[mark] or not self._stop_ends or roles([tree.words[mark].lemma]) != [Role.STOP]:
            return False
        ranks = tree.ranks()
        return not ranks[mark] or ranks[mark] > max([0, *(ranks[each] for each in tree.dependents[0] if each != mark)])

    def _scores(
        self, encoded: dy.Expression, words: Draft, marks: list[int]
    ) -> tuple[Gaps, list[range], dy.Expression, NDArray[np.float32], NDArray[np.float32]]:
        """The gaps, each mark's range of them, the network's output, that as (cells, 2), and each mark's score for
        being left out. The scores in the array are log-probabilities."""
        tree, ranks = words.tree, words.tree.ranks()
        gaps, ranges = Gaps(tree.heads, words.sequence), allowed_gaps(words, marks, ranks)
        output = self._scorer(tree, encoded, gaps, marks, ranges)
        cells, sizes = as_array(output).reshape(-1, 2), list(map(len, ranges))
        leaving = np.array([0 if may_be_left_out(tree, mark, ranks[mark]) else BLOCKED for mark in marks], np.float32)
        totals = np.logaddexp(np.logaddexp.reduceat(cells[:, 0], [0, *accumulate(sizes[:-1])]), leaving)
        cells[:, 0] -= totals.repeat(sizes)
        return gaps, ranges, output, cells, leaving - totals

    def losses(self, layout: TourLayout, encoded: dy.Expression, attested: Draft) -> list[dy.Expression]:
        """A loose mark that `attested` lacks is one that should be left out."""
        losses = super().losses(layout, encoded, attested)
        if not layout.loose or self._is_plain_stop(layout):
            return losses
        marks, gold = list(layout.loose), gaps_in(attested, layout.loose)
        _, ranges, output, cells, _ = self._scores(encoded, without(attested, marks), marks)
        gradient, rights = np.zeros_like(cells), {}
        gradient[:, 0] = np.exp(cells[:, 0])
        for mark, span, first in zip(marks, ranges, accumulate(map(len, ranges), initial=0)):
            if gold.get(mark) in span:
                rights[mark] = first + gold[mark] - span.start
                gradient[rights[mark], 0] -= 1
            elif mark in gold:  # it breaks its own rank
                gradient[first : first + len(span)] = 0
        for earlier, later in pairwise(mark for mark in gold if mark in rights):
            if gold[earlier] == gold[later]:
                error = 0.5 + 0.5 * np.tanh((cells[rights[earlier], 1] - cells[rights[later], 1]) / 2)
                gradient[rights[earlier], 1] += error
                gradient[rights[later], 1] -= error
        return [*losses, with_gradient(output, gradient)] if np.abs(gradient).sum() > _LEAST_ERROR else losses

    def _placing(self, layout: TourLayout, words: Draft) -> Placing:
        marks = list(layout.loose)
        gaps, ranges, _, cells, leaving = self._scores(self.encoded(layout.tree), words, marks)
        full_stop = only_full_stop(layout.tree, marks) if self._stop_ends else None
        scores, options, offsets = cells[:, 0].tolist(), {}, {}
        for mark, span, first, own in zip(marks, ranges, accumulate(map(len, ranges), initial=0), leaving.tolist()):
            scored = list(zip(scores[first : first + len(span)], span))
            if self._word_opens and not span.start and cannot_open(layout.tree.words[mark].lemma):
                scored[0] = scored[0][0] - 2 * FAULT_COST, 0
            if mark == full_stop:
                scored = [(score - FAULT_COST * (gap < gaps.count - 1), gap) for score, gap in scored]
            if own > BLOCKED / 2:
                scored.append((own - _LEAVING_COST, LEFT_OUT))
            options[mark] = {gap: score for score, gap in sorted(scored, reverse=True)}
            offsets[mark] = first - span.start

        def lateness(mark: int, gap: int) -> float:
            return float(cells[offsets[mark] + gap, 1]) if gap in options[mark] else 0.0

        has_comma = self._avoids_lone_commas and any(layout.tree.words[mark].lemma in COMMAS for mark in marks)
        return Placing(words, gaps, options, lateness, self._clash, LoneCommas(words) if has_comma else None)

    def _placing_anew(self, layout: TourLayout, words: Draft) -> Placing:
        """For a caller that may have used the graph since."""
        with GRAPH_LOCK:
            dy.renew_cg()
            return self._placing(layout, words)

    def completed(self, layout: TourLayout, words: Draft) -> Draft:
        if not layout.loose:
            return words
        if self._is_plain_stop(layout):
            return Draft(words.tree, (*words.sequence, *layout.loose))
        return self._placing(layout, words).best_draft()

    def tour_decisions(self, layout: TourLayout, count: int) -> Decisions:
        """Those of the tours, and then one for each mark. A mark's other gaps hold while their words stay together."""
        tours = super().tour_decisions(layout, count)
        if not layout.loose or self._is_plain_stop(layout):
            return tours.then(partial(self.completed, layout))
        placings, split = cache(partial(self._placing_anew, layout)), len(tours.scores)
        placing = placings(tours.best)
        best, marks = placing.best(), list(layout.loose)
        rivals = [placing.rivals(best, mark, min(count - 1, _MOST_RIVALS), self.sure_margin) for mark in marks]
        scores = [[0.0, *(score for score, _ in each)] for each in rivals]
        names = [[_beside(tours.best, gap) for _, gap in each] for each in rivals]

        @cache
        def placed(options: tuple[int, ...]) -> tuple[Placing, Placement]:
            own = placings(tours.draft(options[:split]))
            wanted = {mark: each[option - 1] for mark, each, option in zip(marks, names, options[split:]) if option}
            return own, own.best(_gaps_named(own.words, wanted))

        def draft(options: Sequence[int]) -> Draft:
            own, placement = placed(tuple(options))
            return own.draft(placement.gaps)

        def cost(options: Sequence[int]) -> float:
            of_words = tours.cost(options[:split]) if tours.cost else 0.0
            return of_words + sum(map(getitem, scores, options[split:])) - placed(tuple(options))[1].score

        draws = tours.at_temperature and partial(self._draws_with_marks, layout, tours)
        return Decisions([*tours.scores, *scores], draft, tours.total + best.score, cost, draws)

    def _draws_with_marks(self, layout: TourLayout, tours: Decisions, temperature: float) -> Draw:
        """Only the words' order is drawn. The marks take their best places in it."""
        completed = lru_cache(1024)(lambda words: self._placing_anew(layout, words).best_draft())
        changed = tours.then(completed).at_temperature
        assert changed
        return changed(temperature)

    def score_of(self, layout: TourLayout, draft: Draft) -> float:
        words = without(draft, layout.loose)
        total = super().score_of(layout, words)
        if not layout.loose or self._is_plain_stop(layout):
            return total
        return total + self._placing_anew(layout, words).score(gaps_in(draft, layout.loose))


def _beside(words: Draft, gap: int) -> _Beside:
    return () if gap == LEFT_OUT else (-1, *words.sequence, -1)[gap : gap + 2]


def _gaps_named(words: Draft, wanted: Mapping[int, _Beside]) -> dict[int, int]:
    gaps: dict[_Beside, int] = {pair: gap for gap, pair in enumerate(pairwise(chain([-1], words.sequence, [-1])))}
    gaps[()] = LEFT_OUT
    return {mark: gaps[beside] for mark, beside in wanted.items() if beside in gaps}
