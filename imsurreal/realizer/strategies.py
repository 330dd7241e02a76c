"""The ways to take the runner's decisions: the best, the several best, or an order at random."""

import heapq
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count as count_up
from itertools import islice
from typing import NamedTuple

import numpy as np

from imsurreal.realizer.language_model.judge import RERANKED
from imsurreal.realizer.runner import Runner, Step
from imsurreal.syntax.decisions import Scored
from imsurreal.syntax.draft import Draft

_CANDIDATES_PER_RESULT = 20  # that are tried for each sentence asked for, as equal siblings give repeats


class Result(NamedTuple):
    trail: tuple[Draft, ...]  # the input, and the draft after each step of the route
    score: float = 0.0

    @property
    def sentence(self) -> Draft:
        return self.trail[-1]


def best(runner: Runner, route: Sequence[Step], drafts: Sequence[Draft]) -> list[Result]:
    """One result for each draft. A step takes them all in turn, while its weights are in the CPU's cache."""
    columns = [drafts]
    for step in route:
        columns.append([runner.choose(step, draft) for draft in columns[-1]])
    return list(map(Result, zip(*columns)))


def several_best(runner: Runner, route: Sequence[Step], draft: Draft, count: int) -> list[Result]:
    """Up to `count` different sentences. The first is that of `best`."""
    wanted = max(count, RERANKED) if runner.judge else count
    found: dict[tuple[str, ...], Result] = {}
    for result in islice(_by_falling_score(runner, route, draft, wanted), wanted * _CANDIDATES_PER_RESULT):
        if not found or _has_same_words(result.sentence):
            found.setdefault(tuple(result.sentence.tokens), result)
        if len(found) == wanted:
            break
    return _judged(runner, route, draft, found)[:count] if runner.judge else list(found.values())


def _by_falling_score(runner: Runner, route: Sequence[Step], draft: Draft, count: int) -> Iterator[Result]:
    """A result has the score of the stages' own, less what each of its options is behind.

    A step is asked for its next result only once the one before has been taken.
    """
    agenda: list[tuple[float, int, int, Result, Result, Iterator[Scored]]] = []
    arrivals, totals = count_up(), dict[int, float]()

    def go_on(parent: Result, ranked: Iterator[Scored]) -> None:
        for score, following in islice(ranked, 1):
            result = Result((*parent.trail, following), parent.score + score)
            heapq.heappush(agenda, (-result.score, -len(result.trail), next(arrivals), result, parent, ranked))

    go_on(Result(()), iter([(0.0, draft)]))
    while agenda:
        *_, result, parent, rivals = heapq.heappop(agenda)
        if (done := len(result.trail) - 1) == len(route):
            yield result._replace(score=result.score + sum(totals.values()))
        else:
            decisions = runner.offer(route[done], result.sentence, 1 if runner.is_redone(route[done]) else 2 * count)
            totals.setdefault(done, decisions.total)
            go_on(result, decisions.ranked())
        go_on(parent, rivals)


def _judged(runner: Runner, route: Sequence[Step], draft: Draft, found: dict[tuple[str, ...], Result]) -> list[Result]:
    """By their scores with the language model's share. The judge's own sentence leads, and has the highest."""
    assert runner.judge
    by_sentence = {result.sentence: result for result in found.values()}
    scored = runner.judge.rerank([(result.score, sentence) for sentence, result in by_sentence.items()])
    [own] = best(runner, route, [draft])
    others = [by_sentence[each]._replace(score=score) for score, each in scored if each.tokens != own.sentence.tokens]
    return [own._replace(score=scored[0][0]), *others]


def drawn(
    runner: Runner, route: Sequence[Step], draft: Draft, count: int, temperature: float, seed: int
) -> list[Result]:
    """Sentences whose orders are drawn independently, each with the log-probability of its draw."""
    place = next(place for place, step in enumerate(route) if step.stage and step.stage.ranks_orders)
    [(before, _)] = best(runner, route[:place], [draft])
    tree, decisions = before[-1].tree, runner.offer(route[place], before[-1], 2)
    draw = decisions.at_temperature(temperature) if decisions.at_temperature else lambda _: (0.0, decisions.best)
    # Trees draw apart from each other, and each draws the same wherever it stands in a file.
    random = np.random.default_rng([seed, zlib.crc32(ascii((tree.words, tree.heads)).encode())])
    trails: dict[Draft, tuple[Draft, ...]] = {}

    def result() -> Result:
        log_probability, ordered = draw(random)
        if ordered not in trails:
            trails[ordered] = _keeping_order(runner, route[place + 1 :], ordered)
        return Result(before + trails[ordered], log_probability)

    results = []
    for _ in range(count):
        attempts = (result() for _ in range(_CANDIDATES_PER_RESULT))
        results.append(next((each for each in attempts if _has_same_words(each.sentence)), None) or result())
    return results


def _keeping_order(runner: Runner, steps: Sequence[Step], draft: Draft) -> tuple[Draft, ...]:
    """The trail from a drawn order on. It is pinned for a step that would order the words anew."""
    trail = [draft]
    for step in steps:
        pins = draft.tree.pins
        if step.stage and step.stage.ranks_orders:
            draft = runner.choose(step, draft.with_pins(replace(pins, places=draft.sequence))).with_pins(pins)
        else:
            draft = runner.choose(step, draft)
        trail.append(draft)
    return tuple(trail)


def _has_same_words(sentence: Draft) -> bool:
    """False of an order that has made a word of an unedited wording change its spelling, as *a* does to *an*."""
    wording = sentence.tree.pins.wording
    if wording is None or wording.followers or not wording.forms.keys() == {*wording.order} >= {*sentence.sequence}:
        return True
    return all(wording.forms[word].lower() == form.lower() for word, form in zip(sentence.sequence, sentence.words))
