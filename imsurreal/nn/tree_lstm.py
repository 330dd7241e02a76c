"""The bidirectional Tree-LSTM (dissertation, section 3.1.3). Each pass takes one step for each level of the tree."""

from itertools import pairwise

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import (
    FORGET,
    LSTM,
    Linear,
    State,
    as_factor,
    attend,
    gate_columns,
    join,
    membership,
    recut,
    take,
)
from imsurreal.nn.weights import Weights
from imsurreal.syntax.tree import Tree


class TreeLSTM:
    def __init__(self, weights: Weights, size: int, *, attention: bool, chained: bool) -> None:
        """With `chained`, the top-down pass reads the bottom-up one's outputs, so that siblings hear of each other."""
        self._size, self._chained, self._attention = size, chained, attention
        self._up = LSTM(weights, "up", size, size)
        self._down = LSTM(weights, "down", size, size)
        if attention:
            self._query = Linear(weights, "attention.head", size, size)
            self._key = Linear(weights, "attention.dependent", size, size, bias=False)
            self._energy = Linear(weights, "attention.energy", size, 1, bias=False)

    def __call__(self, words: dy.Expression, tree: Tree) -> tuple[dy.Expression, dy.Expression]:
        """The bottom-up and the top-down vectors, each (size, words)."""
        bounds, heads = tree.levels, tree.heads
        levels = [list(range(bounds[depth], bounds[depth + 1])) for depth in range(len(bounds) - 1)]
        # For each level, the places of its words' heads within the level above.
        owners = [[heads[word] - above[0] for word in level] for above, level in pairwise(levels)]
        up = self._bottom_up(words, heads, levels, owners)
        projected = self._down.project(up if self._chained else words)
        state = self._down.step(take(projected, [0]), None)
        outputs = [state.output]
        for level, owner in zip(levels[1:], owners):
            state = self._down.branch(take(projected, level), state, owner)
            outputs.append(state.output)
        return up, join(outputs)

    def _bottom_up(
        self, words: dy.Expression, heads: tuple[int, ...], levels: list[list[int]], owners: list[list[int]]
    ) -> dy.Expression:
        """The child-sum Tree-LSTM (Tai et al. 2015), or with attention in place of the sum (Zhou et al. 2016)."""
        lstm, size = self._up, self._size
        projected = lstm.project(words)
        by_gate = recut(projected, size)
        queries = self._query(words) if self._attention else None
        state: State = lstm.cell(take(projected, levels[-1]))
        outputs = [state.output]
        for depth in range(len(levels) - 2, -1, -1):
            level, below = levels[depth], levels[depth + 1]
            members = membership(owners[depth], len(level))
            heard = lstm.recurrent(state.output)  # (4 * size, below)
            own_forget = take(recut(heard, size), gate_columns(len(below))[FORGET])
            forget = dy.logistic(own_forget + take(by_gate, [4 * heads[word] + FORGET for word in below]))
            if queries is None:
                pooled = as_factor(heard) * members
            else:
                asked = take(queries, [heads[word] for word in below])
                pooled = attend(heard, self._energy(dy.tanh(asked + self._key(state.output))), members)
            memory = as_factor(dy.cmult(forget, state.memory)) * members
            state = lstm.cell(take(projected, level) + pooled, memory, forgotten=True)
            outputs.append(state.output)
        return join(outputs[::-1])
