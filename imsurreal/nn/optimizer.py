"""Adam, in a form that can be resumed exactly.

DyNet cannot save Adam's moments, so they start afresh at every checkpoint, in an unbroken run as well. With
`keep_moments` they start afresh only when a run is resumed, which then differs from an unbroken one.
"""

import math

from imsurreal.nn.engine import dy
from imsurreal.nn.weights import Weights

_BETA_2 = 0.999
_ROWS_AT_ONCE = 2_000


class Optimizer:
    def __init__(self, weights: Weights, clip: float = 5.0) -> None:
        weights.load_all()
        self._adam = dy.AdamTrainer(weights.collection, beta_2=_BETA_2)
        # DyNet's bias correction counts updates from the very start and ignores restarts. Run it out on no
        # parameters, which is quick, and correct by the updates since the last restart instead.
        self._adam.set_clip_threshold(0)
        for parameter in weights.parameters.values():
            parameter.set_updated(False)
        for _ in range(20_000):
            self._adam.update()
        for parameter in weights.parameters.values():
            parameter.set_updated(True)
        # The norm for clipping is summed in the order of a hash set of the rows in use, and that order changes as
        # the set grows. Grow it fully now, or a resumed run would round differently from an unbroken one.
        for table in weights.parameters.values():
            if isinstance(table, dy.LookupParameters):
                for start in range(0, rows := table.shape()[0], _ROWS_AT_ONCE):
                    dy.renew_cg()
                    every_row = dy.lookup_batch(table, list(range(start, min(start + _ROWS_AT_ONCE, rows))))
                    (dy.sum_batches(dy.sum_elems(every_row)) * 0).backward()
        self._adam.update()
        self._adam.set_clip_threshold(clip)
        self._updates = 0

    def restart(self) -> None:
        self._adam.restart()
        self._updates = 0

    def update(self, learning_rate: float) -> None:
        self._updates += 1
        self._adam.learning_rate = learning_rate * math.sqrt(1 - _BETA_2**self._updates)
        self._adam.update()
