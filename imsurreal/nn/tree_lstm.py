"""The bidirectional Tree-LSTM (dissertation, section 3.1.3). Each pass takes one step for each level of the tree."""

from imsurreal.nn.engine import dy
from imsurreal.nn.indices import level_owners
from imsurreal.nn.layers import (
    FORGET,
    LSTM,
    Linear,
    State,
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
        levels, owners = level_owners(tree.levels, tree.heads)
        up = self._bottom_up(words, tree.heads, levels, owners)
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
            count, members = len(below), membership(owners[depth], len(level))
            heard = lstm.recurrent(state.output)  # (4 * size, below)
            own_forget = take(dy.reshape(heard, (size,), 4 * count), gate_columns(count)[FORGET])
            forget = dy.logistic(own_forget + take(by_gate, [4 * heads[word] + FORGET for word in below]))
            if queries is None:
                pooled = dy.reshape(heard, (4 * size, count)) * members
            else:
                asked = take(queries, [heads[word] for word in below])
                pooled = attend(heard, self._energy(dy.tanh(asked + self._key(state.output))), members)
            memory = dy.reshape(dy.cmult(forget, state.memory), (size, count)) * members
            state = lstm.cell(take(projected, level) + pooled, memory, forgotten=True)
            outputs.append(state.output)
        return join(outputs[::-1])
