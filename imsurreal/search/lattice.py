"""The probabilities of one tour's orders under a CRF, by forward and backward passes over subsets (Held and Karp).

A state is the set of words placed so far and the last of them, and layer k holds the states of k words. A layer that
would be too wide keeps its likeliest states. The distribution is then that over the orders which remain.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A layer holds this many states over the square of the tour's size. The widest layer of 12 free words has 5,544.
_MOST_CELLS = 2_000_000
_LEAST_WIDTH = 8
_DROPPED = -1


class _Layer(NamedTuple):
    """Both are (states, words)."""

    steps: Floats  # the score of placing each word next; after the backward pass, its log-probability
    children: NDArray[np.intp]  # the state in the next layer that it leads to, or _DROPPED


class OrderLattice:
    """`exact` tells whether every legal order is in it. `entropy` and all log-probabilities are in nats."""

    def __init__(
        self, bigram: Floats, precedence: Floats, must_precede: NDArray[np.bool_], kept: Sequence[Sequence[int]]
    ) -> None:
        """The scores are (size + 1, size + 1), as in csrc/tour.pxd, and `must_precede` is (size, size).

        The legal orders among `kept` are never dropped, and there must be one.
        """
        size = len(must_precede)
        # Each row and each pair counts once in every order, so these shifts change no probability. They make each
        # step's score a loss against the best conceivable one, so that states of different words can be compared.
        self._bigram = bigram - np.where(np.eye(size + 1, dtype=bool), -np.inf, bigram).max(axis=1, keepdims=True)
        self._precedence = (precedence - np.maximum(precedence, precedence.T))[:size, :size]
        self._must_precede = must_precede.astype(np.float64)
        self._layers: list[_Layer] = []
        self.exact = True
        legal = [order for order in kept if not np.tril(must_precede[np.ix_(order, order)]).any()]
        self.entropy = self._backward(self._forward(np.array(legal)))

    def _forward(self, kept: NDArray[np.intp]) -> Floats:
        """Build the layers, and return the last states' scores for ending the tour."""
        size = len(self._precedence)
        width = max(_LEAST_WIDTH, _MOST_CELLS // size**2)
        waiting, lasts, reached = np.ones((1, size), bool), np.array([size]), np.zeros(1)
        kept_states = np.zeros(len(kept), np.intp)
        for place in range(size):
            # A word earns its precedence over the words still to come as it is placed.
            steps = self._bigram[lasts, :size] + waiting @ self._precedence.T
            steps[~waiting | (waiting @ self._must_precede > 0)] = -np.inf

            # States of the same words lead to the same states.
            packed = np.packbits(waiting, axis=1)
            _, firsts, sets = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
            merged = np.full((len(firsts), size), -np.inf)
            np.logaddexp.at(merged, sets, reached[:, None] + steps)

            alive = merged > -np.inf
            if alive.sum() > width:
                self.exact = False
                alive.flat[np.argsort(-merged, axis=None, kind="stable")[width:]] = False
                alive[sets[kept_states], kept[:, place]] = True
            children = np.where(alive, alive.cumsum().reshape(alive.shape) - 1, _DROPPED)[sets]
            self._layers.append(_Layer(steps, children))

            parents, lasts = np.nonzero(alive)
            waiting, reached, kept_states = (
                waiting[firsts[parents]],
                merged[alive],
                children[kept_states, kept[:, place]],
            )
            waiting[np.arange(len(lasts)), lasts] = False
        return self._bigram[lasts, size]

    def _backward(self, ahead: Floats) -> float:
        """Turn the steps' scores into log-probabilities, and return the entropy."""
        entropies = np.zeros(len(ahead))
        for steps, children in reversed(self._layers):
            steps += np.where(children == _DROPPED, -np.inf, ahead[children])
            ahead = np.logaddexp.reduce(steps, axis=1)
            steps -= np.where(ahead > -np.inf, ahead, 0.0)[:, None]
            surprisals = np.where(steps > -np.inf, -steps, 0.0)
            entropies = (np.exp(steps) * (surprisals + entropies[children])).sum(axis=1)
        return float(entropies[0])

    def log_probability(self, order: Sequence[int]) -> float:
        """Minus infinity for an order that is illegal or was dropped."""
        total, state = 0.0, 0
        for (steps, children), word in zip(self._layers, order):
            total, state = total + float(steps[state, word]), children[state, word]
            if state == _DROPPED:
                return -np.inf
        return total

    def sample(self, random: "np.random.Generator") -> list[int]:
        order, state = [], 0
        for steps, children in self._layers:
            word = int((steps[state] + random.gumbel(size=steps.shape[1])).argmax())
            order.append(word)
            state = children[state, word]
        return order
