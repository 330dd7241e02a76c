"""The tree's vectors, brought back to the size of a word vector, as in the paper's code."""

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import Linear
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings


class Projection:
    """`inputs` is the size of the encoder, which is doubled if it concatenates a Tree-LSTM's two passes."""

    def __init__(self, weights: Weights, settings: Settings, inputs: int) -> None:
        doubled = settings.concatenate and settings.encoder.startswith("tree")
        self.size = inputs // 2 if doubled else inputs
        self._linear = Linear(weights, "projection", inputs, self.size, orthonormal=True)

    def __call__(self, encoded: dy.Expression) -> dy.Expression:
        return self._linear(encoded)
