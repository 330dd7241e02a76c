"""The best results of several stages in a row, where each may offer alternatives."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count as count_up

from imsurreal.stages.base import Stage
from imsurreal.syntax.draft import Draft

Scored = Iterator[tuple[float, Draft]]


def chained_alternatives(drafts: Scored, stages: Sequence[Stage], count: int) -> Scored:
    """What the stages make of ranked drafts, best first. A result loses what each stage's choice is behind its best.

    A stage is asked for its next alternative only once the one before has been taken.
    """
    agenda: list[tuple[float, int, int, int, Draft, float, Scored]] = []
    arrivals = count_up()

    def offer(results: Scored, done: int, offset: float) -> None:
        if (result := next(results, None)) is not None:
            score, draft = result
            heapq.heappush(agenda, (-offset - score, -done, next(arrivals), done, draft, offset, results))

    offer(drafts, 0, 0.0)
    while agenda:
        cost, _, _, done, draft, offset, rivals = heapq.heappop(agenda)
        if done == len(stages):
            yield -cost, draft
        else:
            offer(_behind_best(stages[done].alternatives(draft, count)), done + 1, -cost)
        offer(rivals, done, offset)


def _behind_best(results: Scored) -> Scored:
    best = None
    for score, draft in results:
        best = score if best is None else best
        yield score - best, draft
