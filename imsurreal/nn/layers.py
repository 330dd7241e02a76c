"""Layers over matrices whose columns are words, letters or hypotheses.

DyNet spends its time on each operation rather than on each number, so a sentence is always handled as one matrix.
Its operations on rows and columns (`select_cols`, `transpose`, `colwise_add`) work out the place of every number
anew, and take 5 to 100 times as long as a copy. Those on batches do not, and `reshape` makes a batch at no cost.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.engine import dy
from imsurreal.nn.weights import Weights


def column_count(columns: dy.Expression) -> int:
    shape = columns.dim()[0]
    return shape[1] if len(shape) > 1 else 1


def take(columns: dy.Expression, picks: list[int]) -> dy.Expression:
    """The picked columns, side by side."""
    shape = columns.dim()[0]
    batch = dy.reshape(columns, shape[:1], shape[1] if len(shape) > 1 else 1)
    return dy.reshape(dy.pick_batch_elems(batch, picks), (shape[0], len(picks)))


def inner_products(left: dy.Expression, right: dy.Expression) -> dy.Expression:
    """transpose(left) * right: a row for each column of `left`, and a column for each of `right`."""
    if (count := column_count(right)) > 100:  # one product for each column is now slower than transposing
        return dy.transpose(left) * right
    return dy.reshape(dy.reshape(right, (1, right.dim()[0][0]), count) * left, (column_count(left), count))


def as_array(expression: dy.Expression) -> NDArray[np.float32]:
    """The values, column after column, as a flat array."""
    return np.array(expression.vec_value(), np.float32)


def with_gradient(values: dy.Expression, gradient: NDArray[np.float32]) -> dy.Expression:
    """A stand-in for a loss that compiled code has worked out: it has the same gradient with respect to `values`."""
    return dy.dot_product(dy.reshape(values, (gradient.size,)), dy.inputVector(gradient.ravel().tolist()))


def cross_entropy(logits: dy.Expression, classes: list[int]) -> dy.Expression:
    """The negative log-probability of one class for each column, as a batch."""
    batch = dy.reshape(logits, (logits.dim()[0][0],), batch_size=len(classes))
    return dy.pickneglogsoftmax_batch(batch, classes)


def best_classes(logits: dy.Expression) -> list[int]:
    """The row of each column's highest value."""
    return [int(row) for row in np.ravel(logits.tensor_value().argmax().as_numpy())]


def embed(table: dy.LookupParameters, ids: list[int], size: int) -> dy.Expression:
    """The vectors `ids` end to end, cut into columns of `size` rows."""
    return dy.reshape(dy.lookup_batch(table, ids), (size, len(ids) * table.shape()[1] // size))


def side_by_side(columns: dy.Expression, picks: list[int], group: int) -> dy.Expression:
    """Stack each run of `group` picked columns into one column."""
    return dy.reshape(take(columns, picks), (columns.dim()[0][0] * group, len(picks) // group))


def membership(owners: list[int], count: int) -> dy.Expression:
    """A 0/1 matrix (len(owners), count): a product with it sums the columns that share an owner."""
    return dy.transpose(dy.reshape(dy.one_hot(count, owners), (count, len(owners))))


def attend(values: dy.Expression, energies: dy.Expression, members: dy.Expression) -> dy.Expression:
    """Average each owner's columns of `values` by the softmax of `energies` (1, columns); zero if it has none."""
    weights = dy.exp(dy.tanh(energies * 0.125) * 8)  # bounded, so that no sum overflows
    shares = dy.cdiv(dy.transpose(weights), members * dy.transpose(weights * members))
    return values * dy.cmult(members, shares * dy.ones((1, column_count(members))))


class Linear:
    def __init__(
        self, weights: Weights, name: str, inputs: int, outputs: int, *, bias: bool = True, gain: float = 1.0
    ) -> None:
        self.matrix = weights.matrix(f"{name}.matrix", outputs, inputs, gain)
        self.bias = weights.vector(f"{name}.bias", outputs) if bias else None
        # With such heights, DyNet's product with one or two columns thrashes the cache and is slower than with three.
        self._pad = outputs % 256 == 0 and inputs > 64

    def __call__(self, columns: dy.Expression) -> dy.Expression:
        if self._pad and (count := column_count(columns)) < 3:
            return take(self(take(columns, [0, count - 1, 0])), list(range(count)))
        return self.matrix * columns if self.bias is None else dy.affine_transform([self.bias, self.matrix, columns])


class State(NamedTuple):
    output: dy.Expression
    memory: dy.Expression

    def select(self, columns: list[int]) -> "State":
        return State(take(self.output, columns), take(self.memory, columns))


INPUT, FORGET, OUTPUT, UPDATE = range(4)


@lru_cache(maxsize=256)
def gate_columns(count: int) -> list[list[int]]:
    """Where each gate lies once (4 * size, count) is cut into 4 * count vectors."""
    return [list(range(gate, 4 * count, 4)) for gate in range(4)]


class LSTM:
    """Many independent sequences, one in each column."""

    def __init__(self, weights: Weights, name: str, inputs: int, size: int) -> None:
        self.size = size
        self._input = Linear(weights, f"{name}.input", inputs, 4 * size, bias=False)
        self.recurrent = Linear(weights, f"{name}.recurrent", size, 4 * size, bias=False, gain=0.5)
        self._input.bias = weights.vector(f"{name}.bias", 4 * size, centre=np.repeat(np.arange(4) == FORGET, size))

    def project(self, columns: dy.Expression) -> dy.Expression:
        """The inputs' share of the gates, (4 * size, count), computed once however often they are read."""
        return self._input(columns)

    def step(self, projected: dy.Expression, state: State | None) -> State:
        if state is None:
            return self.cell(projected)
        return self.cell(projected + self.recurrent(state.output), state.memory)

    def cell(self, gates: dy.Expression, memory: dy.Expression | None = None, *, forgotten: bool = False) -> State:
        """Open the gates. `forgotten` says that `memory` has been through forget gates already."""
        size, count, pick = self.size, column_count(gates), dy.pick_batch_elems
        where = gate_columns(count)
        gates = dy.reshape(gates, (size,), 4 * count)
        opened = dy.logistic(gates)
        new = dy.cmult(pick(opened, where[INPUT]), dy.tanh(pick(gates, where[UPDATE])))
        if memory is not None:
            memory = dy.reshape(memory, (size,), count)
            new = new + (memory if forgotten else dy.cmult(pick(opened, where[FORGET]), memory))
        output = dy.cmult(pick(opened, where[OUTPUT]), dy.tanh(new))
        return State(dy.reshape(output, (size, count)), dy.reshape(new, (size, count)))

    def read(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> tuple[dy.Expression, list[list[int]]]:
        """Run over sequences of column numbers. Return all outputs, and each sequence's columns among them."""
        projected = self.project(columns)
        live = sorted(range(len(sequences)), key=lambda index: -len(sequences[index]))
        where: list[list[int]] = [[] for _ in sequences]
        outputs, state, filled = [], None, 0
        for time in range(len(sequences[live[0]])):
            if len(sequences[live[-1]]) <= time:
                live = [index for index in live if len(sequences[index]) > time]
                state = state and state.select(list(range(len(live))))
            state = self.step(take(projected, [sequences[index][time] for index in live]), state)
            outputs.append(state.output)
            for column, index in enumerate(live, filled):
                where[index].append(column)
            filled += len(live)
        return dy.concatenate_cols(outputs), where

    def read_forest(self, projected: dy.Expression, items: Sequence[int], parents: Sequence[int]) -> dy.Expression:
        """Run over sequences that share their beginnings, and return one output for each node.

        A node reads its item's column of `projected` after its parent, an earlier node or -1.
        """
        levels: list[list[int]] = []
        depths, ranks = [0] * len(items), [0] * len(items)
        for node, parent in enumerate(parents):
            depth = depths[node] = depths[parent] + 1 if parent >= 0 else 0
            levels += [[]] * (depth == len(levels))
            ranks[node] = len(levels[depth])
            levels[depth].append(node)
        outputs, state, above = [], None, []
        for level in levels:
            if state is not None and len(above) + len(level) > 2:
                state = state.select([ranks[parents[node]] for node in level])
            state, above = self.step(take(projected, [items[node] for node in level]), state), level
            outputs.append(state.output)
        starts = [0, *accumulate(map(len, levels))]
        return take(dy.concatenate_cols(outputs), [starts[d] + rank for d, rank in zip(depths, ranks)])

    def summarize(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> dy.Expression:
        """The last output of each sequence; none may be empty."""
        outputs, where = self.read(columns, sequences)
        return take(outputs, [places[-1] for places in where])


class BiLSTM:
    """The two directions' outputs are summed, as in the dissertation."""

    def __init__(self, weights: Weights, name: str, inputs: int, size: int) -> None:
        self._forward = LSTM(weights, f"{name}.forward", inputs, size)
        self._backward = LSTM(weights, f"{name}.backward", inputs, size)

    def __call__(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> dy.Expression:
        """One column for each item of each sequence, end to end."""
        ahead, where_ahead = self._forward.read(columns, sequences)
        back, where_back = self._backward.read(columns, [sequence[::-1] for sequence in sequences])
        ahead = take(ahead, [column for places in where_ahead for column in places])
        return ahead + take(back, [column for places in where_back for column in reversed(places)])

    def summarize(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> dy.Expression:
        backwards = [sequence[::-1] for sequence in sequences]
        return self._forward.summarize(columns, sequences) + self._backward.summarize(columns, backwards)
