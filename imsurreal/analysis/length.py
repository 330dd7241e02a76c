"""Dependency length (dissertation, chapter 5; reconstructed): attested orders against the alternatives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, combinations
from typing import TypedDict

from imsurreal.analysis.baselines import BASELINES, RANDOM_BASELINES, baseline
from imsurreal.analysis.freedom import ratio
from imsurreal.analysis.treebank import counted_words, sides
from imsurreal.errors import SettingError
from imsurreal.syntax.domains import projective_order
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree

Linearizer = Callable[[Tree], Draft]


class Comparison(TypedDict):
    """The shares of cases in which the attested order is shorter than an alternative, as long, and longer."""

    cases: int
    shorter: float | None
    equal: float | None
    longer: float | None


class LengthAtSize(TypedDict):
    words: int
    sentences: int
    mean_length: dict[str, float]


class Length(TypedDict):
    treebank: str
    sentences: int
    words: int
    punctuation: bool
    seed: int
    samples: int
    mean_length: dict[str, float]  # per sentence, for each order
    by_sentence_length: list[LengthAtSize]
    tests: dict[str, Comparison]  # flip, swap, projectivity


def dependency_length(tree: Tree, order: Sequence[int]) -> int:
    """The summed distance between heads and dependents. The root has no arc."""
    places = [0] * len(order)
    for place, word in enumerate(order):
        places[word] = place
    return sum([abs(place - places[head]) for place, head in zip(places[1:], tree.heads[1:])])


def swap_changes(draft: Draft) -> Iterator[int]:
    """How much longer a projective sentence gets when two subtrees on one side of a head change places, per pair."""
    sizes = draft.tree.sizes()
    for both in sides(draft).values():
        for dependents in both:
            for (near, inner), (far, outer) in combinations(enumerate(dependents), 2):
                yield (sizes[outer] - sizes[inner]) * (far - near)


def flip_changes(draft: Draft) -> Iterator[int]:
    """How much longer a projective sentence gets when a subtree crosses its head, per dependent.

    The subtree keeps its inner order and its rank counted from the head, or goes outermost on a side with too few.
    """
    sizes, by_head = draft.tree.sizes(), sides(draft)
    side_of = {word: side for both in by_head.values() for side in (0, 1) for word in both[side]}
    # passed[head][side][rank]: the words between a head and the subtree of that rank
    passed = {
        head: [[0, *accumulate([sizes[word] for word in dependents])] for dependents in both]
        for head, both in by_head.items()
    }
    for head, both in by_head.items():
        for old, new in ((0, 1), (1, 0)):
            for rank, word in enumerate(both[old]):
                new_rank = min(rank, len(both[new]))
                own_arc = passed[head][new][new_rank] - passed[head][old][rank]
                if word in passed:  # the arc now leaves the subtree by its other edge
                    own_arc += passed[word][old][-1] - passed[word][new][-1]
                arcs_over = (len(both[new]) - new_rank) - (len(both[old]) - rank - 1)
                if head:  # the head's own arc passes over the side that faces its head
                    arcs_over += 1 if side_of[head] == old else -1
                yield own_arc + arcs_over * sizes[word]


def _comparison(changes: Counter[int]) -> Comparison:
    cases = changes.total()
    shorter = sum(count for change, count in changes.items() if change > 0)
    longer = cases - shorter - changes[0]
    return Comparison(
        cases=cases, shorter=ratio(shorter, cases), equal=ratio(changes[0], cases), longer=ratio(longer, cases)
    )


class LengthCounter:
    """`samples` is the number of draws per sentence of each random order. `models` add orders under their names."""

    def __init__(
        self,
        *,
        punctuation: bool = True,
        seed: int = 1,
        samples: int = 1,
        models: Mapping[str, Linearizer] | None = None,
    ) -> None:
        self._punctuation, self._seed, self._samples = punctuation, seed, samples
        self._baselines = {name: baseline(name, seed) for name in BASELINES}
        self._models = dict(models or {})
        for name in self._models:
            if name in BASELINES:
                raise SettingError(f"{name} is the name of a built-in order; name the model as in NAME=MODEL")
        self._sentences: Counter[int] = Counter()  # by their number of words, as are the totals
        self._totals: dict[int, dict[str, float]] = defaultdict(lambda: dict.fromkeys([*BASELINES, *self._models], 0))
        self._changes: dict[str, Counter[int]] = {test: Counter() for test in ("flip", "swap", "projectivity")}

    def add(self, attested: Draft) -> None:
        gold = counted_words(attested, self._punctuation)
        tree = gold.tree
        self._sentences[len(tree)] += 1
        totals = self._totals[len(tree)]
        for name, order_of in self._baselines.items():
            draws = self._samples if name in RANDOM_BASELINES else 1
            totals[name] += sum(dependency_length(tree, order_of(gold)) for _ in range(draws)) / draws
        for name, linearize in self._models.items():
            predicted = counted_words(linearize(attested.tree), self._punctuation)  # a model expects punctuation
            totals[name] += dependency_length(predicted.tree, predicted.sequence)

        projective = Draft(tree, projective_order(tree, gold.sequence))
        self._changes["flip"].update(flip_changes(projective))
        self._changes["swap"].update(swap_changes(projective))
        if projective.order != gold.order:
            change = dependency_length(tree, projective.sequence) - dependency_length(tree, gold.sequence)
            self._changes["projectivity"][change] += 1

    def _means(self, sizes: Sequence[int]) -> dict[str, float]:
        sentences = sum(self._sentences[size] for size in sizes)
        names = [*BASELINES, *self._models] if sentences else []
        return {name: sum(self._totals[size][name] for size in sizes) / sentences for name in names}

    def result(self, treebank: str) -> Length:
        sizes = sorted(self._sentences)
        return Length(
            treebank=treebank,
            sentences=self._sentences.total(),
            words=sum(size * count for size, count in self._sentences.items()),
            punctuation=self._punctuation,
            seed=self._seed,
            samples=self._samples,
            mean_length=self._means(sizes),
            by_sentence_length=[
                LengthAtSize(words=size, sentences=self._sentences[size], mean_length=self._means([size]))
                for size in sizes
            ],
            tests={test: _comparison(changes) for test, changes in self._changes.items()},
        )


def measure_length(
    treebank: str,
    sentences: Iterable[Draft],
    *,
    punctuation: bool = True,
    seed: int = 1,
    samples: int = 1,
    models: Mapping[str, Linearizer] | None = None,
) -> Length:
    counter = LengthCounter(punctuation=punctuation, seed=seed, samples=samples, models=models)
    for gold in sentences:
        counter.add(gold)
    return counter.result(treebank)
