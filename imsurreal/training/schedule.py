"""Which sentence each step trains on, and how many steps there are."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from imsurreal.settings import Settings
from imsurreal.syntax.draft import Reference
from imsurreal.training.data import shuffled_forever
from imsurreal.training.extra import ExtraData

LEAST_OWN_SHARE = 0.2  # of the gold steps go to the first treebank, however large the others are
LEAST_STEPS = 8_000  # a small treebank needs more passes
MOST_EPOCHS = 100
CHECKS = 5  # in a run whose settings give no interval


def own_share(own: int, others: int) -> float:
    return max(own / (own + others), LEAST_OWN_SHARE)


def planned_steps(own: int, others: int, settings: Settings, extra_share: float = 0.0) -> int:
    """For so many sentences in the first treebank and in the others. An epoch is one pass over the first."""
    if settings.epochs is None:
        return settings.max_step
    epoch = own / own_share(own, others) / (1 - extra_share)
    return min(settings.max_step, round(max(settings.epochs * epoch, min(LEAST_STEPS, MOST_EPOCHS * epoch))))


class Schedule:
    def __init__(
        self,
        treebanks: Sequence[Sequence[Reference]],
        extra: ExtraData | None,
        usable: Callable[[Reference], bool],
        settings: Settings,
    ) -> None:
        self._own = [(0, reference) for reference in treebanks[0]]
        self._others = [(number, each) for number, treebank in enumerate(treebanks) if number for each in treebank]
        self._own_share = own_share(len(self._own), len(self._others))
        self._taken_over = settings.own_finish * (1 - self._own_share)
        self._extra, self._usable = extra if extra and extra.has(usable) else None, usable
        self._gold_finish, self._match_lengths = settings.gold_finish, settings.match_lengths
        self._extra_number = settings.treebanks - 1
        self._extra_share = self._extra.ratio / (1 + self._extra.ratio) if self._extra else 0.0
        self.steps = planned_steps(len(self._own), len(self._others), settings, self._extra_share)
        self.eval_every = settings.eval_every or math.ceil(self.steps / CHECKS)

    def _extra_steps(self, steps: int) -> int:
        """Among the first so many."""
        return int(steps * self._extra_share * (1 - self._gold_finish * (steps / self.steps) ** 4 / 5))

    def sentences(self, seed: int) -> Iterator[tuple[int, Reference]]:
        """Each step's treebank number and sentence, without end."""
        rng = random.Random(f"schedule {seed}")
        own, others = shuffled_forever(self._own, rng), shuffled_forever(self._others, rng)
        extra = self._extra.forever(self._usable, rng, match_lengths=self._match_lengths) if self._extra else iter(())
        for step in count():
            if self._extra_steps(step + 1) > self._extra_steps(step):
                yield self._extra_number, next(extra)
            else:
                share = self._own_share + self._taken_over * (step / self.steps) ** 2
                yield next(own if rng.random() < share else others)
