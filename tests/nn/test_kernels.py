"""The kernels of csrc/kernels/ against DyNet's own arithmetic: values, gradients and Adam's steps.

The shortcuts that go with them must change no number at all.
"""

import itertools
import math
import os
import platform
import subprocess
import sys
import weakref
from random import Random

import numpy as np
import pytest

from imsurreal.errors import SettingError
from imsurreal.nn import crossing
from imsurreal.nn.draws import choices, hide_words
from imsurreal.nn.engine import KERNELS, available_kernels, dy, kernels_in_use, use_kernels
from imsurreal.nn.layers import LSTM, BiLSTM, as_array, cross_entropy, join, take, with_gradient
from imsurreal.nn.memo import Memo
from imsurreal.nn.optimizer import Optimizer
from imsurreal.nn.processor import processor_kind
from imsurreal.nn.weights import Weights


@pytest.fixture(autouse=True)
def _restore_kernels():
    before = kernels_in_use()
    yield
    use_kernels(before)


@pytest.fixture(params=KERNELS[:-1])
def kernels(request):
    if request.param not in available_kernels():
        pytest.skip(f"{request.param} cannot run here")
    return request.param


def assert_as_stock(kernels, measure, tolerance=1e-5):
    """`measure` gives a list of arrays. The tolerance is a share of each array's largest number, or of 1."""
    use_kernels("stock")
    expected = measure()
    use_kernels(kernels)
    for ours, theirs in zip(measure(), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * max(1, np.abs(theirs).max()))


def assert_operation(kernels, operation, *shapes):
    """A shape is (extents, batch). One with a batch of None is given to the operation as a bare weight."""
    weights = Weights(1)
    inputs = [
        weights.vector(f"{number}", math.prod(extents) * batch, 1.0) if batch else weights.matrix(f"{number}", *extents)
        for number, (extents, batch) in enumerate(shapes)
    ]

    def measure():
        # The factor makes each argument a node like any other, whose slope is not a weight's gradient.
        arguments = [dy.reshape(each, *shape) * 1.0 if shape[1] else each for each, shape in zip(inputs, shapes)]
        result = operation(*arguments)
        values = as_array(result)
        with_gradient(result, np.random.default_rng(2).normal(size=values.size).astype(np.float32)).backward()
        gradients = [np.array(each.grad_as_array()) for each in inputs]
        for each in inputs:
            each.scale_gradient(0)
        return [values, *gradients]

    assert_as_stock(kernels, measure)


def python(code, kernels):
    environment = os.environ | {"IMSURREAL_KERNELS": kernels}
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="they are for x86-64 Linux")
def test_the_kernels_are_built_and_know_the_pinned_dynet():
    assert "avx2" in available_kernels()
    assert python("from imsurreal.nn import crossing; print(crossing.IN_BLOCKS)", "avx2").stdout.strip() == "True"


# Around the edges of a vector, of a tile, and of the depth that is summed at a time.
@pytest.mark.parametrize("rows", [1, 3, 8, 17, 48, 64, 151])
def test_a_weight_times_columns(kernels, rows):
    for depth, count in itertools.product([1, 5, 16, 37, 261], [1, 2, 3, 4, 5, 6, 7, 13, 131]):
        assert_operation(kernels, lambda left, right: left * right, ((rows, depth), None), ((depth,), count))


@pytest.mark.parametrize("batches", [(1, 1), (1, 3), (3, 1), (3, 3)])
@pytest.mark.parametrize("sizes", list(itertools.product([1, 19], [1, 21], [1, 9])))
def test_products_of_batches(kernels, sizes, batches):
    rows, depth, columns = sizes
    shapes = zip([(rows, depth), (depth, columns)], batches)
    # Twice, so that a slope is both begun and added to.
    assert_operation(kernels, lambda left, right: left * right + dy.tanh(left * right), *shapes)


COLUMNS, ONE, MATRICES, WEIGHT = ((21,), 5), ((21,), 1), ((21, 2), 5), ((21, 21), None)
OPERATIONS = {
    "affine": (lambda *each: dy.affine_transform(list(each)), ONE, WEIGHT, COLUMNS),
    "affine of one column": (lambda *each: dy.affine_transform(list(each)), ONE, WEIGHT, ONE),
    "affine of matrices": (lambda *each: dy.affine_transform(list(each)), ONE, WEIGHT, MATRICES),
    "affine with many biases": (lambda *each: dy.affine_transform(list(each)), COLUMNS, WEIGHT, COLUMNS),
    "affine of two products": (lambda b, w, x: dy.affine_transform([b, w, x, w, x]), ONE, WEIGHT, COLUMNS),
    "a weight used often": (lambda w, x: w * dy.tanh(w * take(w * x, [1, 0])), WEIGHT, COLUMNS),
    "a weight on both sides": (lambda w: w * w + w, WEIGHT),
    "a weight reshaped": (lambda w, x: dy.reshape(dy.reshape(w, (441,)), (21, 21)) * (w * x), WEIGHT, COLUMNS),
    "sum": (lambda x, y: x + y, COLUMNS, COLUMNS),
    "sum with itself": (lambda x: x + x, COLUMNS),
    "sum with one column": (lambda x, y: dy.tanh(x + y) + (y + x), COLUMNS, ONE),
    "sum with a number": (lambda x, y: x + y, COLUMNS, ((1,), 5)),
    "sum whose term is used earlier": (lambda x, y: dy.cmult(dy.tanh(x), x + y), COLUMNS, COLUMNS),
    "sum of many": (lambda *each: dy.esum(list(each)), COLUMNS, ONE, COLUMNS),
    "multiply": (dy.cmult, MATRICES, MATRICES),
    "square": (lambda x: dy.cmult(x, x), COLUMNS),
    "multiply by one column": (dy.cmult, COLUMNS, ONE),
    "multiply by a number": (dy.cmult, COLUMNS, ((1,), 5)),
    "tanh": (lambda x: dy.tanh(x * 4), COLUMNS),
    "logistic": (lambda x: dy.logistic(x * 9), COLUMNS),
    "softmax": (lambda x: dy.softmax(x * 9) + x, COLUMNS),
    "softmax of matrices": (dy.softmax, MATRICES),
    "cross-entropy": (lambda x: cross_entropy(x * 9, [0, 20, 3, 3, 7]), COLUMNS),
    "take": (lambda x: take(x, [4, 0, 4, 2]), MATRICES),
    "take numbers": (lambda x: take(x, [4, 0, 4, 2]), ((1,), 5)),
    "take one": (lambda x: dy.pick_batch_elem(x, 3), COLUMNS),
    "join": (lambda x, y: join([x, y, x]), COLUMNS, ONE),
    "stack": (lambda *each: dy.concatenate(list(each)), COLUMNS, ((3,), 5), ONE),
    "stack single columns": (lambda *each: dy.concatenate(list(each)), ONE, ((3,), 1)),
    "stack matrices": (lambda x: dy.concatenate([x, x]), MATRICES),
    "stack sideways": (lambda x, y: dy.concatenate([x, y], 1), COLUMNS, COLUMNS),
    "an unused branch": (lambda x, y: [dy.tanh(x + y), dy.tanh(x)][1], COLUMNS, COLUMNS),
    "a cut gradient": (lambda x, y: dy.cmult(dy.nobackprop(x), y), COLUMNS, COLUMNS),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_operations(kernels, name):
    assert_operation(kernels, *OPERATIONS[name])


@pytest.mark.parametrize(("function", "exact"), [(dy.tanh, np.tanh), (dy.logistic, lambda x: 1 / (1 + np.exp(-x)))])
def test_squashing_is_as_exact_as_a_float(kernels, function, exact):
    use_kernels(kernels)
    sizes = np.geomspace(1e-20, 79, 4_000, dtype=np.float32)
    inputs = np.concatenate([-sizes, [0], sizes])
    assert as_array(function(dy.inputVector(inputs.tolist()))) == pytest.approx(exact(inputs), rel=5e-7, abs=0)
    extremes = as_array(function(dy.inputVector([-math.inf, -1e30, 1e30, math.inf, math.nan])))
    assert extremes == pytest.approx(exact(np.array([-99, -99, 99, 99, math.nan])), abs=1e-30, nan_ok=True)


def trained_weights(clip=1.0, sentences_per_update=1):
    """Twelve updates of a small tagger, with one table row that the loss ignores and one weight that is frozen."""
    weights, random = Weights(3), np.random.default_rng(4)
    table = weights.embeddings("words", 30, 20)
    reader, writer = BiLSTM(weights, "reader", 20, 24), LSTM(weights, "writer", 24, 7)
    optimizer = Optimizer(weights, clip)
    weights.parameters["writer.bias"].set_updated(False)
    for step in range(1, 12 * sentences_per_update + 1):
        dy.renew_cg()
        dy.lookup_batch(table, [0])
        words = dy.lookup_batch(table, random.integers(30, size=9).tolist()) + table[1]
        outputs, _ = writer.read(reader(words, [range(4), range(4, 9)]), [range(9)])
        dy.sum_batches(cross_entropy(outputs, random.integers(7, size=9).tolist())).backward()
        if step % sentences_per_update == 0:
            optimizer.update(0.01)
    return list(weights.arrays().values())


@pytest.mark.parametrize(("clip", "sentences_per_update"), [(0.0, 1), (0.1, 1), (5.0, 3)])
def test_training_follows_dynet(kernels, clip, sentences_per_update):
    assert_as_stock(kernels, lambda: trained_weights(clip, sentences_per_update), tolerance=5e-4)


def test_training_repeats_exactly(kernels):
    use_kernels(kernels)
    first = trained_weights()
    Weights(1).vector("shifts the next weights in memory", 8)
    assert all(map(np.array_equal, first, trained_weights()))


def test_a_graph_can_grow_after_it_has_run(kernels):
    def measure():
        weight = Weights(1).matrix("weight", 5, 5)
        first = dy.tanh(weight * dy.ones(5))
        early = as_array(first)
        loss = dy.sum_elems(weight * first)
        loss.backward()
        loss.backward()
        return [early, as_array(first), as_array(loss), weight.grad_as_array()]

    assert_as_stock(kernels, measure)


def test_a_full_backward_pass_keeps_every_gradient(kernels):
    def measure():
        given = dy.inputVector([0.5, -1.0])
        loss = dy.sum_elems(dy.tanh(dy.concatenate([given, given])))
        loss.value()
        loss.backward(full=True)
        return [given.gradient()]

    assert_as_stock(kernels, measure)


@pytest.mark.parametrize("kernels", available_kernels())
def test_faults_are_reported_as_dynet_reports_them(kernels):
    use_kernels(kernels)
    weights = Weights(1)
    table, vector = weights.embeddings("table", 3, 4), weights.vector("vector", 4, 1.0)
    optimizer = Optimizer(weights)
    faults = {
        "Out-of-bounds": lambda: dy.lookup_batch(table, [0, 3]).value(),
        "requested element 2": lambda: take(dy.lookup_batch(table, [0, 1]), [2]).value(),
        "scalar": lambda: dy.tanh(vector).backward(),
        "Magnitude of gradient": lambda: (dy.sum_elems(vector * math.nan).backward(), optimizer.update(0.1)),
    }
    for message, fault in faults.items():
        dy.renew_cg()
        with pytest.raises((ValueError, RuntimeError), match=message):
            fault()


@pytest.fixture(params=[False, True], ids=["through DyNet", "directly"])
def _either_way(request, monkeypatch):
    if request.param and not crossing.IN_BLOCKS:
        pytest.skip("numbers cannot cross directly here")
    monkeypatch.setattr(crossing, "IN_BLOCKS", request.param)
    dy.renew_cg()


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_numbers_cross_unchanged(kind):
    numbers = np.random.default_rng(5).normal(size=(4, 3)).astype(kind)
    expected, collection = numbers.astype(np.float32), dy.ParameterCollection()
    for given in (numbers, np.asfortranarray(numbers), numbers.ravel().tolist()):
        columns = crossing.constant(given, 3)
        assert columns.dim() == ((3,), 4)
        assert columns.vec_value() == as_array(columns).tolist() == expected.ravel().tolist()

    matrix = collection.add_parameters((4, 3))
    crossing.write_weight(matrix, numbers)
    copy = crossing.read_weight(matrix)
    assert np.array_equal(matrix.as_array(), expected)
    assert np.array_equal(as_array(matrix), expected.T.ravel())
    matrix.zero()
    assert np.array_equal(copy, expected)

    table = collection.add_lookup_parameters((4, 3), init=0)
    crossing.write_rows(table, [3, 1], numbers)
    assert np.array_equal(crossing.read_weight(table), expected * [[0], [1], [0], [1]])
    rows = crossing.look_up(table, [1, 3]) + crossing.look_up(table, [3, 3], trained=False)
    assert np.array_equal(as_array(rows), (expected[[1, 3]] + expected[3]).ravel())
    dy.sum_batches(dy.sum_elems(rows)).backward()
    assert np.array(table.grad_as_array()).sum(axis=1).tolist() == [0, 3, 0, 3]


@pytest.mark.usefixtures("_either_way")
def test_what_cannot_cross_is_refused():
    stale, table = dy.ones(2), Weights(1).embeddings("table", 3, 4)
    dy.renew_cg()
    with pytest.raises(RuntimeError, match="Stale"):
        as_array(stale)
    with pytest.raises(ValueError):
        crossing.constant([1.0, 2.0, 3.0], 2)
    with pytest.raises(ValueError, match="Out-of-bounds"):
        as_array(crossing.look_up(table, [3]))
    with pytest.raises(OverflowError):
        crossing.look_up(table, [-1])
    with pytest.raises(TypeError):
        crossing.look_up(dy.ones(2), [0])


def test_compiled_draws_are_pythons():
    assert choices(Random(1).random, 1024, 500) == Random(1).choices(range(1024), k=500)
    words, counts, chance = [0, 1, 2] * 100, [0, 1, 30], Random(2).random
    expected = [9 if chance() < 0.1 + 2 / (2 + (counts[word] or 1)) else word for word in words]
    assert hide_words(Random(2).random, words, 9, counts, 0.1, 2.0) == expected
    with pytest.raises(ValueError, match="no such word"):
        hide_words(chance, [3], 9, counts, 0.1, 2.0)


def test_a_memo_keeps_only_what_is_held_elsewhere():
    kept, dropped = {1}, {2}
    memo, witness = Memo(list), weakref.ref(dropped)
    first = memo(kept)
    memo(dropped)
    del dropped
    assert all(memo({number}) == [number] for number in range(500))
    assert memo(kept) is first
    assert witness() is None


@pytest.mark.parametrize("wanted", ["", *available_kernels()])
def test_the_environment_chooses_the_kernels(wanted):
    shown = python("from imsurreal.nn.engine import kernels_in_use; print(kernels_in_use())", wanted)
    assert shown.stdout.strip() == (wanted or available_kernels()[0])


def test_dynet_serves_where_the_kernels_were_not_built():
    code = """
import sys
sys.modules["imsurreal.nn.native"] = None
from imsurreal.nn.engine import dy, kernels_in_use
from imsurreal.nn.layers import as_array
print(kernels_in_use(), as_array(dy.ones(2) + dy.ones(2)).tolist())
"""
    assert python(code, "avx512").stdout.strip() == "stock [2.0, 2.0]"


def test_unknown_kernels_are_refused():
    with pytest.raises(SettingError, match="IMSURREAL_KERNELS to one of avx512, avx2, stock"):
        use_kernels("fast")


def test_the_processor_has_a_name():
    assert processor_kind().startswith(platform.machine())
