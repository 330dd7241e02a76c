"""Layers over matrices whose columns are words, letters or hypotheses.

DyNet spends its time on each operation rather than on each number, so a sentence is always handled as one matrix.
A (size, count) matrix is held as a batch of `count` vectors. Both lie alike in memory and are multiplied alike, but
DyNet copies a batch's members whole, while `select_cols`, `colwise_add` and `transpose` work out each number's place.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imsurreal.nn.crossing import as_array as as_array
from imsurreal.nn.crossing import constant
from imsurreal.nn.engine import dy, kernels_in_use
from imsurreal.nn.indices import distinct, owner_cells
from imsurreal.nn.training_mode import TrainingMode, drop
from imsurreal.nn.weights import Weights

BLOCKED = -1e9  # added to a score, so that a softmax gives it nothing

take = dy.pick_batch_elems  # some columns of a matrix, by a list of their numbers
join = dy.concatenate_to_batch  # a list of matrices, side by side


def column_count(columns: dy.Expression) -> int:
    return columns.dim()[1]


def recut(values: dy.Expression, size: int) -> dy.Expression:
    """The same numbers, in columns of `size` rows."""
    shape, count = values.dim()
    return dy.reshape(values, (size,), math.prod(shape) * count // size)


def as_factor(columns: dy.Expression) -> dy.Expression:
    """The matrix in the form that can stand on the left of a product, or be transposed."""
    (size,), count = columns.dim()
    return dy.reshape(columns, (size, count))


@lru_cache(maxsize=64)
def _row_by_row(size: int, count: int) -> list[int]:
    return np.arange(size * count).reshape(count, size).T.ravel().tolist()


def transposed(columns: dy.Expression) -> dy.Expression:
    """(count, size), as a factor. Picking the numbers is three times as fast, where their list is worth keeping."""
    (size,), count = columns.dim()
    if count > 64:
        return dy.transpose(as_factor(columns))
    return dy.reshape(take(recut(columns, 1), _row_by_row(size, count)), (count, size))


def inner_products(left: dy.Expression, right: dy.Expression) -> dy.Expression:
    """transpose(left) * right: a row for each column of `left`, and a column for each of `right`."""
    (size,), count = right.dim()
    if count > 100:  # one product for each column is now slower than transposing
        return transposed(left) * right
    return dy.reshape(dy.reshape(right, (1, size), count) * as_factor(left), (column_count(left),), count)


def with_gradient(values: dy.Expression, gradient: NDArray[np.float32]) -> dy.Expression:
    """A stand-in for a loss that compiled code has worked out: it has the same gradient with respect to `values`."""
    return dy.dot_product(dy.reshape(values, (gradient.size,)), constant(gradient, gradient.size))


def grouped_softmax(scores: NDArray[np.float32], firsts: list[int], sizes: list[int]) -> NDArray[np.float32]:
    """The softmax of each run of scores. The runs lie end to end, and none is empty."""
    weights = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
    weights /= np.add.reduceat(weights, firsts).repeat(sizes)
    return weights


def cross_entropy(logits: dy.Expression, classes: list[int]) -> dy.Expression:
    """The negative log-probability of one class for each column, as a batch."""
    return dy.pickneglogsoftmax_batch(logits, classes)


def best_classes(logits: dy.Expression) -> list[int]:
    """The row of each column's highest value."""
    return np.ravel(logits.tensor_value().argmax().as_numpy()).astype(int).tolist()


def side_by_side(columns: dy.Expression, picks: list[int], group: int) -> dy.Expression:
    """Stack each run of `group` picked columns into one column."""
    return recut(take(columns, picks), columns.dim()[0][0] * group)


def membership(owners: list[int], count: int) -> dy.Expression:
    """A 0/1 matrix (len(owners), count): `as_factor(columns) * membership` sums the columns that share an owner."""
    return constant(owner_cells(owners, count), len(owners))


def attend(values: dy.Expression, energies: dy.Expression, members: dy.Expression) -> dy.Expression:
    """Average each owner's columns of `values` by the softmax of `energies` (1, columns); zero if it has none."""
    weights = dy.exp(dy.tanh(energies * 0.125) * 8)  # bounded, so that no sum overflows
    count = column_count(weights)
    totals = as_factor(members) * recut(as_factor(weights) * members, column_count(members))
    shares = dy.cdiv(recut(weights, count), totals)
    return as_factor(values) * dy.cmult(members, take(shares, [0] * column_count(members)))


class Linear:
    def __init__(
        self,
        weights: Weights,
        name: str,
        inputs: int,
        outputs: int,
        *,
        bias: bool = True,
        gain: float = 1.0,
        orthonormal: bool = False,
    ) -> None:
        if orthonormal:
            self.matrix = weights.orthonormal(f"{name}.matrix", outputs, inputs)
        else:
            self.matrix = weights.matrix(f"{name}.matrix", outputs, inputs, gain)
        self.bias = weights.vector(f"{name}.bias", outputs) if bias else None
        # With such heights, DyNet's product with one or two columns thrashes the cache and is slower than with three.
        self._pad = outputs % 256 == 0 and inputs > 64 and kernels_in_use() == "stock"

    def __call__(self, columns: dy.Expression) -> dy.Expression:
        if self._pad and (count := column_count(columns)) < 3:
            return take(self(take(columns, [0, count - 1, 0])), list(range(count)))
        return self.matrix * columns if self.bias is None else dy.affine_transform([self.bias, self.matrix, columns])


class MLP:
    def __init__(self, weights: Weights, name: str, inputs: int, hidden: int, outputs: int) -> None:
        self._hidden = Linear(weights, f"{name}.hidden", inputs, hidden)
        self._output = Linear(weights, f"{name}.output", hidden, outputs)

    def __call__(self, columns: dy.Expression, training: TrainingMode | None) -> dy.Expression:
        return self._output(drop(dy.tanh(self._hidden(columns)), training))


class State(NamedTuple):
    output: dy.Expression
    memory: dy.Expression

    def select(self, columns: list[int]) -> "State":
        return State(take(self.output, columns), take(self.memory, columns))


FORGET = 1  # the gates are those of input, forgetting, output and update


@lru_cache(maxsize=256)
def gate_columns(count: int) -> list[list[int]]:
    """Where each gate lies once (4 * size, count) is recut to (size, 4 * count)."""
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

    def branch(self, projected: dy.Expression, states: State, parents: list[int]) -> State:
        """A step from each of the `parents` among `states`. One that is named often is multiplied once."""
        named, places = distinct(parents)
        heard = self.recurrent(take(states.output, named))
        if len(named) < len(parents):
            heard = take(heard, places)
        return self.cell(projected + heard, take(states.memory, parents))

    def cell(self, gates: dy.Expression, memory: dy.Expression | None = None, *, forgotten: bool = False) -> State:
        """Open the gates. `forgotten` says that `memory` has been through forget gates already."""
        _, count = gates.dim()
        inputs, forgets, outputs, updates = gate_columns(count)
        gates = dy.reshape(gates, (self.size,), 4 * count)
        opened = dy.logistic(gates)
        new = dy.cmult(take(opened, inputs), dy.tanh(take(gates, updates)))
        if memory is not None:
            new = new + (memory if forgotten else dy.cmult(take(opened, forgets), memory))
        return State(dy.cmult(take(opened, outputs), dy.tanh(new)), new)

    def read(
        self, columns: dy.Expression, sequences: Sequence[Sequence[int]], starts: State | None = None
    ) -> tuple[dy.Expression, list[list[int]]]:
        """Run over sequences of column numbers. Return all outputs, and each sequence's columns among them.

        `starts` may give a state for each sequence to go on from.
        """
        projected = self.project(columns)
        live = sorted(range(len(sequences)), key=lambda index: -len(sequences[index]))
        where: list[list[int]] = [[] for _ in sequences]
        outputs, state, filled = [], starts and starts.select(live), 0
        for time in range(len(sequences[live[0]])):
            if len(sequences[live[-1]]) <= time:
                live = [index for index in live if len(sequences[index]) > time]
                state = state and state.select(list(range(len(live))))
            state = self.step(take(projected, [sequences[index][time] for index in live]), state)
            outputs.append(state.output)
            for column, index in enumerate(live, filled):
                where[index].append(column)
            filled += len(live)
        return join(outputs), where

    def read_forest(self, projected: dy.Expression, items: Sequence[int], parents: Sequence[int]) -> dy.Expression:
        """Run over sequences that share their beginnings, and return one output for each node.

        A node reads its item's column of `projected` after its parent, an earlier node or -1.
        """
        levels: list[list[int]] = []
        depths, ranks = [0] * len(items), [0] * len(items)
        for node, parent in enumerate(parents):
            depth = depths[node] = depths[parent] + 1 if parent >= 0 else 0
            if depth == len(levels):
                levels.append([])
            ranks[node] = len(levels[depth])
            levels[depth].append(node)
        outputs, state, above = [], None, []
        for level in levels:
            inputs = take(projected, [items[node] for node in level])
            if state is not None and len(above) + len(level) > 2:
                state = self.branch(inputs, state, [ranks[parents[node]] for node in level])
            else:
                state = self.step(inputs, state)
            above = level
            outputs.append(state.output)
        starts = [0, *accumulate(map(len, levels))]
        return take(join(outputs), [starts[d] + rank for d, rank in zip(depths, ranks)])

    def summarize(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> dy.Expression:
        """The last output of each sequence; none may be empty."""
        outputs, where = self.read(columns, sequences)
        return take(outputs, [places[-1] for places in where])


class BiLSTM:
    """The two directions' outputs are summed, as in the dissertation, or are half as large and `joined` end to end."""

    def __init__(self, weights: Weights, name: str, inputs: int, size: int, *, joined: bool = False) -> None:
        self._forward = LSTM(weights, f"{name}.forward", inputs, size // 2 if joined else size)
        self._backward = LSTM(weights, f"{name}.backward", inputs, size - size // 2 if joined else size)
        self._joined = joined

    def _merged(self, ahead: dy.Expression, back: dy.Expression) -> dy.Expression:
        return dy.concatenate([ahead, back]) if self._joined else ahead + back

    def __call__(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> dy.Expression:
        """One column for each item of each sequence, end to end."""
        ahead, where_ahead = self._forward.read(columns, sequences)
        back, where_back = self._backward.read(columns, [sequence[::-1] for sequence in sequences])
        ahead = take(ahead, [column for places in where_ahead for column in places])
        return self._merged(ahead, take(back, [column for places in where_back for column in reversed(places)]))

    def summarize(self, columns: dy.Expression, sequences: Sequence[Sequence[int]]) -> dy.Expression:
        backwards = [sequence[::-1] for sequence in sequences]
        return self._merged(self._forward.summarize(columns, sequences), self._backward.summarize(columns, backwards))
