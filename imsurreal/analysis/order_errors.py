"""Head and sibling errors (paper, section 5.2) of one sentence, and whether the search or the model is to blame."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from imsurreal.analysis.treebank import sides
from imsurreal.errors import InputError
from imsurreal.syntax.domains import projective_order
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import with_marks, without_marks
from imsurreal.syntax.tree import Track

OrderScore = Callable[[Draft], float]
CAUSES = ("correct", "search", "model", "crossing")
_ROUNDING = 1e-4  # scores are sums of 32-bit floats; closer than this, they tie


class Decision(NamedTuple):
    words: tuple[int, ...]  # a dependent, for its side of the head; or two siblings on one side, for their order
    wrong: bool


def decisions(gold: Draft, order: Sequence[int]) -> Iterator[Decision]:
    """Judge `order` wherever it has the words in question. Siblings count as a pair if gold has them on one side."""
    places = {word: place for place, word in enumerate(order)}
    for head, both in sides(gold).items():
        for on_right, dependents in enumerate(both):
            present = [word for word in dependents if word in places]
            if head in places:
                for word in present:
                    yield Decision((word,), (places[word] > places[head]) != on_right)
            for inner, outer in combinations(present, 2):
                yield Decision((inner, outer), (places[outer] > places[inner]) != on_right)


def _cause(gold: Draft, order: Sequence[int], score: OrderScore) -> str:
    """One of `CAUSES`. The search erred if the model prefers gold to what was found, and else the model did.

    The model scores domains. If they are all right, what is wrong is only which arcs cross.
    """
    tree = gold.tree
    if tuple(order) == gold.order:
        return "correct"
    if projective_order(tree, order) == projective_order(tree, gold.sequence):
        return "crossing"
    return "search" if score(Draft(tree, gold.order)) > score(Draft(tree, tuple(order))) + _ROUNDING else "model"


@dataclass(frozen=True)
class Judge:
    """The model that made an output, and whether its input had the shared task's `lin=` marks."""

    score: OrderScore
    marks: bool = False
    track: Track = "shallow"

    def cause(self, gold: Draft, order: Sequence[int]) -> str | None:
        """None if the output lacks a word of the model's input."""
        if gold.tree.track not in (None, self.track):
            raise InputError(
                f"the model is {self.track}, but the gold trees are {gold.tree.track}; "
                "as GOLD, give the file that `align` makes of the model's input"
            )
        present = set(order)
        if any(word not in present and not gold.tree.words[word].added for word in gold.sequence):
            return None
        seen = gold.without_added()
        if not self.marks:
            seen = without_marks(seen)
        elif self.track == "shallow" and not any(word.lin for word in seen.tree.words):
            seen = with_marks(seen)
        return _cause(seen, [word for word in order if word < len(seen.tree)], self.score)
