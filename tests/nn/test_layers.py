"""The fast forms of DyNet's operations against NumPy and against its plain ones, in value and in gradient."""

import numpy as np
import pytest

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import (
    LSTM,
    State,
    as_array,
    as_factor,
    attend,
    inner_products,
    membership,
    recut,
    take,
    transposed,
)
from imsurreal.nn.weights import Weights


def matrix(array):
    return recut(dy.inputVector(array.T.ravel().tolist()), len(array))


def value_and_gradients(function, *shapes):
    weights = Weights(1)
    inputs = [weights.matrix(f"input{number}", *shape) for number, shape in enumerate(shapes)]
    dy.renew_cg()
    result = function(*(recut(each, rows) for each, (rows, _) in zip(inputs, shapes)))
    values = as_array(result)
    slopes = np.random.default_rng(2).normal(size=values.size)
    dy.dot_product(dy.reshape(result, (values.size,)), dy.inputVector(slopes.tolist())).backward()
    return np.concatenate([values, *(np.ravel(each.grad_as_array()) for each in inputs)])


@pytest.mark.parametrize(("shape", "picks"), [((5, 4), [3, 0, 3, 1, 3]), ((1, 6), [5]), ((3, 1), [0, 0])])
def test_take_is_select_cols(shape, picks):
    expected = value_and_gradients(lambda columns: dy.select_cols(as_factor(columns), picks), shape)
    assert value_and_gradients(lambda columns: take(columns, picks), shape) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("counts", [(1, 1), (1, 4), (4, 1), (5, 7), (3, 120)])
def test_inner_products_is_a_transposed_product(counts):
    shapes = [(6, count) for count in counts]
    expected = value_and_gradients(lambda left, right: dy.transpose(as_factor(left)) * as_factor(right), *shapes)
    assert value_and_gradients(inner_products, *shapes) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("shape", [(1, 1), (5, 1), (4, 3), (2, 70)])
def test_transposed_is_transpose(shape):
    expected = value_and_gradients(lambda columns: dy.transpose(as_factor(columns)), shape)
    assert value_and_gradients(transposed, shape) == pytest.approx(expected)


@pytest.mark.parametrize("owners", [[0], [2, 0, 2, 2]])
def test_attention_averages_each_owners_columns(owners):
    random = np.random.default_rng(3)
    values, energies = random.normal(size=(3, len(owners))), random.normal(size=(1, len(owners)))
    shares = np.exp(8 * np.tanh(energies.T / 8)) * np.eye(3)[owners]
    dy.renew_cg()
    pooled = attend(matrix(values), matrix(energies), membership(owners, 3))
    assert pooled.npvalue() == pytest.approx(values @ shares / np.maximum(shares.sum(axis=0), 1e-9), abs=1e-5)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_an_lstm_step_follows_the_equations(count):
    weights = Weights(4)
    lstm = LSTM(weights, "lstm", 4, 3)
    arrays, random = weights.arrays(), np.random.default_rng(5)
    inputs, output, memory = (random.normal(size=(rows, count)) for rows in (4, 3, 3))
    gates = arrays["lstm.input.matrix"] @ inputs + arrays["lstm.recurrent.matrix"] @ output
    *opened, update = np.split(gates + arrays["lstm.bias"][:, None], 4)
    admit, keep, show = (1 / (1 + np.exp(-gate)) for gate in opened)
    new = admit * np.tanh(update) + keep * memory
    dy.renew_cg()
    state = lstm.step(lstm.project(matrix(inputs)), State(matrix(output), matrix(memory)))
    assert as_array(state.memory) == pytest.approx(new.T.ravel(), abs=1e-5)
    assert as_array(state.output) == pytest.approx((show * np.tanh(new)).T.ravel(), abs=1e-5)


def test_branching_is_a_step_from_the_parents_states():
    weights, random, parents = Weights(6), np.random.default_rng(7), [2, 0, 2, 2]
    lstm = LSTM(weights, "lstm", 4, 3)
    dy.renew_cg()
    inputs = lstm.project(matrix(random.normal(size=(4, 4))))
    states = State(*(matrix(random.normal(size=(3, 3))) for _ in range(2)))
    for found, expected in zip(lstm.branch(inputs, states, parents), lstm.step(inputs, states.select(parents))):
        assert as_array(found) == pytest.approx(as_array(expected), abs=1e-6)
