"""A graph attention network of three layers over the tree's arcs (dissertation, sections 2.4.7 and 3.1.4)."""

from imsurreal.nn.engine import dy
from imsurreal.nn.layers import Linear, attend, membership, take
from imsurreal.nn.weights import Weights
from imsurreal.syntax.tree import Tree

LAYERS = 3


class GraphAttention:
    def __init__(self, weights: Weights, size: int) -> None:
        self._layers = [
            (
                Linear(weights, f"gat{layer}.message", size, size),
                Linear(weights, f"gat{layer}.query", size, size, bias=False),
                Linear(weights, f"gat{layer}.energy", size, 1, bias=False),
            )
            for layer in range(LAYERS)
        ]

    def __call__(self, words: dy.Expression, tree: Tree) -> dy.Expression:
        everyone, heads = list(range(len(tree))), list(tree.heads[1:])
        senders, receivers = everyone + everyone[1:] + heads, everyone + heads + everyone[1:]
        members = membership(receivers, len(tree))
        for message, query, energy in self._layers:
            sent = take(message(words), senders)
            words = dy.tanh(attend(sent, energy(dy.tanh(sent + take(query(words), receivers))), members))
        return words
