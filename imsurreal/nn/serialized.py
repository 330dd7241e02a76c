"""A BiLSTM over the tree written out as a sequence (dissertation, section 3.1.2)."""

import random

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import BiLSTM, join, recut, take
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.syntax.tree import Tree


def serialize(tree: Tree, style: str, rng: random.Random) -> list[int]:
    """Word numbers in a random depth-first order, or for the style "random" in any order.

    The style "brackets" wraps each head's dependents in the two symbols len(tree) and len(tree) + 1.
    """
    opening, closing = len(tree), len(tree) + 1
    if style == "random":
        return rng.sample(range(len(tree)), len(tree))
    sequence, stack = [], [0]
    while stack:
        item = stack.pop()
        sequence.append(item)
        if item < opening and (dependents := tree.dependents[item]):
            shuffled = rng.sample(dependents, len(dependents))
            stack += [closing, *shuffled, opening] if style == "brackets" else shuffled
    return sequence


class SerializedEncoder:
    def __init__(self, weights: Weights, size: int, style: str) -> None:
        self._style, self._size = style, size
        self._brackets = weights.matrix("brackets", size, 2, gain=0.1)
        self._lstm = BiLSTM(weights, "serialized", size, size)

    def __call__(self, words: dy.Expression, tree: Tree, training: TrainingMode | None) -> dy.Expression:
        # Training draws a new sequence each time. Prediction draws one that depends on the tree alone.
        sequence = serialize(tree, self._style, training.random if training else random.Random(len(tree)))
        outputs = self._lstm(join([words, recut(self._brackets, self._size)]), [sequence])
        places = {item: place for place, item in enumerate(sequence)}
        return take(outputs, [places[word] for word in range(len(tree))])
