"""Token sequences packed so that a language model reads each shared prefix once."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray


class PrefixTree:
    """A node is a token after a prefix, and comes after its parent. A sequence's last token needs no node."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self.paths: dict[int, list[int]] = {}  # by a sequence's number, the nodes that predict its tokens but the first
        self._nodes: dict[tuple[int, int], int] = {}  # by parent and token

    def add(self, number: int, sequence: Sequence[int]) -> None:
        path, node = [], -1
        for depth, token in enumerate(sequence[:-1]):
            node = self._nodes.setdefault((node, token), len(self._nodes))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.depths.append(depth)
            path.append(node)
        self.paths[number] = path

    def pad(self, size: int) -> None:
        """Add roots that no sequence uses, up to `size` nodes. No sequence may be added after them."""
        spare = [0] * (size - len(self.tokens))
        self.tokens += spare
        self.depths += spare

    def visible(self) -> NDArray[np.bool_]:
        """(nodes, nodes): each row marks a node and its ancestors."""
        seen = np.eye(len(self.tokens), dtype=bool)
        for (parent, _), node in self._nodes.items():
            if parent >= 0:
                seen[node] |= seen[parent]
        return seen


def prefix_trees(sequences: Sequence[Sequence[int]], most_nodes: int) -> Iterator[PrefixTree]:
    """Trees that hold the sequences between them. Only a tree of one sequence may have more than `most_nodes`."""
    tree = PrefixTree()
    for number in sorted(range(len(sequences)), key=lambda number: tuple(sequences[number])):
        if tree.paths and len(tree.tokens) + len(sequences[number]) > most_nodes:
            yield tree
            tree = PrefixTree()
        tree.add(number, sequences[number])
    if tree.paths:
        yield tree
