"""The compiled loops around the search, against their definitions."""

import random

import numpy as np
import pytest
from support import random_heads

from imsurreal.nn import indices
from imsurreal.search.tsp import Tours
from imsurreal.stages.inflect.whole_words.endings import Examples, count_strange_runs, longest_shared, pooled_scripts
from imsurreal.syntax import walks
from imsurreal.syntax.spelling import shared_length

SEEDS = range(25)


def word(rng, longest=6):
    return "".join(rng.choices("abç한", k=rng.randint(1, longest)))


def ancestors(heads, word):
    line = [word]
    while heads[line[-1]] >= 0:
        line.append(heads[line[-1]])
    return line


@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk_goes_level_by_level_and_sizes_count_descendants(seed):
    heads = random_heads(rng := random.Random(seed), rng.randint(1, 30))
    *dependents, roots = walks.dependents_of(heads)
    walk, bounds = walks.breadth_first(roots, dependents)
    assert sorted(walk) == list(range(len(heads)))
    for place, row in enumerate(walk):
        depth = len(ancestors(heads, row)) - 1
        assert bounds[depth] <= place < bounds[depth + 1]
    numbers, new_heads = walks.renumbered(walk, heads)
    sizes = walks.subtree_sizes(tuple(new_heads))
    for row in walk:
        assert sizes[numbers[row]] == sum(row in ancestors(heads, other) for other in walk)
    levels, owners = indices.level_owners(bounds, tuple(new_heads))
    for above, level, places in zip(levels, levels[1:], owners):
        assert [above[place] for place in places] == [new_heads[each] for each in level]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_trie_finds_the_examples_with_an_ending(seed):
    rng = random.Random(seed)
    groups = [[(rng.randrange(12), word(rng)) for _ in range(40)] for _ in range(2)]
    sources = [(weight, Examples([f"{n}\t{end}" for n, end in group])) for weight, group in zip((1.0, 0.25), groups)]
    for ending in ["", *(word(rng, 4) for _ in range(30))]:
        expected = {}
        for (weight, _), group in zip(sources, groups):
            for script, end in group:
                if end.endswith(ending):
                    expected[script] = expected.get(script, 0) + weight
        assert pooled_scripts(sources, ending, 100) == expected
        assert list(pooled_scripts(sources, ending, 3).values()) == sorted(expected.values(), reverse=True)[:3]


@pytest.mark.parametrize("seed", SEEDS)
def test_strange_runs_and_shared_beginnings(seed):
    rng = random.Random(seed)
    form, lemma, hidden = (word(rng, 12) for _ in range(3))
    once, often = (frozenset(word(rng, 3) for _ in range(15)) for _ in range(2))

    def runs(text, length):
        return {text[start : start + length] for start in range(len(text) - length + 1)}

    expected = [len(runs(form, n) - runs(lemma, n) - often - (once - runs(hidden, n))) for n in (2, 3)]
    assert count_strange_runs(form, lemma, hidden, (2, 3), once, often) == expected
    assert longest_shared(form, [lemma, hidden]) == max(shared_length(form, lemma), shared_length(form, hidden))


def test_what_a_window_is_told_of_its_tokens():
    heads = indices.head_places([2, 0, 1], (-1, 0, 1))
    assert heads == [2, 1, 1]
    assert indices.distances([5, 0, 2, 0, 0, 0], 10, 3) == [13, 9, 10, 7, 7, 7]
    assert indices.repeats(['"', "a", '"'], 10) == [11, 13, 12]
    assert indices.windows([0, 2], heads) == [3, 0, 1, 2, 2, 2, 1, 2, 3, 3, 1, 2]


@pytest.mark.parametrize(
    "call",
    [
        lambda: indices.slot_columns([(1, 2), (3,)]),
        lambda: indices.newly_marked([2], bytearray(2)),
        lambda: indices.owner_cells([0, 2], 2),
        lambda: indices.level_owners([0, 1, 3], (-1, 0)),
        lambda: indices.head_places([0, 2], (-1, 0)),
        lambda: indices.windows([2], [0, 0]),
        lambda: walks.dependents_of([-1, 7]),
        lambda: walks.subtree_sizes((-1, 5)),
    ],
)
def test_a_number_out_of_range_is_refused(call):
    with pytest.raises((ValueError, IndexError)):
        call()


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_are_summed_by_runs_or_by_turns(seed):
    rng = np.random.default_rng(seed)
    table, rows = rng.integers(-9, 9, (7, 5)).astype(np.float32), rng.integers(0, 7, (3, 4))
    assert indices.summed_rows(table, rows.ravel().tolist(), 3, True).tolist() == table[rows].sum(1).ravel().tolist()
    assert indices.summed_rows(table, rows.ravel().tolist(), 4, False).tolist() == table[rows].sum(0).ravel().tolist()
    with pytest.raises(ValueError, match="no such row"):
        indices.summed_rows(table, [7], 1, True)


@pytest.mark.parametrize("seed", SEEDS)
def test_cells_are_taken_from_where_their_indices_point(seed):
    rng = np.random.default_rng(seed)
    sizes, pairs = rng.integers(1, 5, 3).tolist(), rng.random((6, 6), np.float32)
    tours, nodes = Tours(sizes, [-1] * sum(sizes), [0] * sum(sizes)), rng.integers(0, 5, sum(sizes)).tolist()
    assert tours.cells_from(pairs, nodes, 5).tolist() == pairs.T.take(tours.cell_indices(nodes, 5, 6, 1)).tolist()
    with pytest.raises(ValueError, match="each node"):
        tours.cells_from(pairs, nodes, 6)
