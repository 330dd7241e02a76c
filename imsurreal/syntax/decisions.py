"""A stage's work as decisions that can each go another way: a domain's order, a head's function words, a form."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import best_choices

if TYPE_CHECKING:
    from numpy.random import Generator

Scored = tuple[float, Draft]
Draw = Callable[["Generator"], Scored]  # a result at random, with its log-probability

_MOST_WAITING = 200  # results with a cost, which are held back while a better one may come


class Decisions(NamedTuple):
    """Option 0 of each decision is the one that the stage takes by itself. The others follow, best first."""

    scores: list[list[float]]  # for each decision, each option's score less that of option 0
    draft: Callable[[Sequence[int]], Draft]  # the stage's result, given an option for each decision
    total: float = 0.0  # the score of the stage's own result
    cost: Callable[[Sequence[int]], float] | None = None  # what options lose together, as by a clash of marks
    at_temperature: Callable[[float], Draw] | None = None  # if the scores are those of a distribution

    @classmethod
    def settled(cls, draft: Draft) -> "Decisions":
        """Where there is nothing to decide."""
        return cls([], lambda _: draft)

    @property
    def best(self) -> Draft:
        return self.draft([0] * len(self.scores))

    def then(self, change: Callable[[Draft], Draft]) -> "Decisions":
        """The same decisions, with a change to whatever results."""
        draft, at_temperature = self.draft, self.at_temperature

        def changed_draws(temperature: float) -> Draw:
            assert at_temperature
            draw = at_temperature(temperature)
            return lambda random: ((drawn := draw(random))[0], change(drawn[1]))

        draws = at_temperature and changed_draws
        return Decisions(self.scores, lambda options: change(draft(options)), self.total, self.cost, draws)

    def ranked(self) -> Iterator[Scored]:
        """The stage's own result, with the score 0, and then the others by falling score."""
        top = 0.0  # a greedy search may have passed a better option by. That one ties with the one before.
        yield top, self.best
        for score, options in self._rivals():
            top = min(top, score)
            yield top, self.draft(options)

    def _rivals(self) -> Iterator[tuple[float, list[int]]]:
        rankings = [sorted(((score, [n]) for n, score in enumerate(each)), key=_falling) for each in self.scores]
        cost = self.cost or (lambda _: 0.0)
        own_cost, waiting = cost([0] * len(rankings)), list[tuple[float, int, list[int]]]()
        for number, (score, ranks) in enumerate(best_choices(rankings)):
            options = [ranking[rank][1][0] for ranking, rank in zip(rankings, ranks)]
            if any(options):
                heapq.heappush(waiting, (cost(options) - score, number, options))
            while waiting and (-waiting[0][0] >= score or len(waiting) > _MOST_WAITING):
                loss, _, ready = heapq.heappop(waiting)
                yield own_cost - loss, ready
        yield from ((own_cost - loss, options) for loss, _, options in sorted(waiting))


def _falling(entry: tuple[float, list[int]]) -> float:
    return -entry[0]
