"""The input of every stage: an unordered dependency tree, which holds no position that its user has not pinned."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal, Self

from imsurreal.errors import InputError
from imsurreal.syntax.pins import NO_PINS, Pins
from imsurreal.syntax.subtrees import subtree_kinds
from imsurreal.syntax.walks import breadth_first, dependents_of, renumbered, subtree_sizes
from imsurreal.syntax.word import ADDED, Word, checked_words

Track = Literal["shallow", "deep", "sketch"]

DEEP_RELATIONS = frozenset(
    [f"A{number}{inverse}" for number in range(1, 7) for inverse in ("", "INV")] + ["AM", "AMINV", "LIST", "NAME"]
)


class Tree:
    """Words and their heads. Word 0 is the root, and every other word comes after its head.

    A word's number is its identity: no stage changes it, and added function words get the numbers after the last.
    `build_tree` numbers rows by content alone, so any shuffle of the same rows builds an equal tree.

    Whatever depends on the order of siblings must follow `dependents` or `walk`, and not the numbers: these two are
    sorted anew when a word changes, so that a tree does not betray what it once held.

    `pins` go with the tree through every stage, and are no part of its equality.
    """

    __slots__ = ("dependents", "heads", "levels", "pins", "sent_id", "walk", "words")

    def __init__(self, words: Sequence[Word], heads: Sequence[int], sent_id: str | None = None) -> None:
        words, heads = _checked_rows(words, heads)
        if heads[0] != -1 or not all(0 <= head < word for word, head in enumerate(heads) if word):
            raise InputError(
                "Tree takes the root first and each word after its head: for rows in any order, use build_tree"
            )
        if any(earlier.added > later.added for earlier, later in pairwise(words)):
            raise InputError(f"Tree takes {ADDED} words last: for rows in any order, use build_tree")
        self._link(words, heads, sent_id, by_content=False)

    def _link(self, words: Sequence[Word], heads: Sequence[int], sent_id: str | None, *, by_content: bool) -> "Tree":
        self.words = tuple(words)
        self.heads = tuple(heads)  # -1 for the root
        self.sent_id = sent_id
        self.pins = NO_PINS
        self.dependents = dependents_of(heads)[:-1]
        if by_content:
            _sort_siblings(self.dependents, words, heads)
        # `walk` lists the words level by level: those at depth d are walk[levels[d] : levels[d + 1]].
        self.walk, self.levels = breadth_first([0], self.dependents)
        return self

    def __len__(self) -> int:
        return len(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.words == other.words and self.heads == other.heads

    def __hash__(self) -> int:
        return hash((self.words, self.heads))

    def __repr__(self) -> str:
        return f"Tree({[word.lemma for word in self.words]}, heads={list(self.heads)})"

    @property
    def track(self) -> Track | None:
        """The track that the relations belong to, or None if they do not tell, as in a tree of one word."""
        if self.pins.domains:  # a sketch, expanded
            return "sketch"
        relations = {word.relation for word in self.words[1:]}
        if not relations.isdisjoint(DEEP_RELATIONS):
            return "deep"
        return "shallow" if any(relation.islower() for relation in relations) else None

    def sizes(self) -> list[int]:
        """The number of words in each word's subtree."""
        return subtree_sizes(self.heads)

    def ranks(self) -> list[int]:
        """For each word, its binding rank outward from its head, by a pin or a `lin=` mark; 0 if it is free."""
        ranks = [word.lin for word in self.words]
        for word, rank in self.pins.ranks.items():
            ranks[word] = rank
        return ranks

    def with_pins(self, pins: Pins) -> Self:
        pinned = object.__new__(type(self))
        pinned.words, pinned.heads, pinned.dependents = self.words, self.heads, self.dependents
        pinned.walk, pinned.levels, pinned.sent_id, pinned.pins = self.walk, self.levels, self.sent_id, pins
        return pinned

    def with_lemmas(self, lemmas: Mapping[int, str], sent_id: str | None) -> Self:
        """Another sentence of the same shape: by number, these words have other lemmas, and no sibling moves."""
        tree, words = self.with_pins(self.pins), list(self.words)
        for number, lemma in lemmas.items():
            words[number] = Word(lemma, *words[number][1:])
        tree.words, tree.sent_id = tuple(words), sent_id
        return tree

    def subtree(self, top: int) -> set[int]:
        words = [top]
        for word in words:
            words += self.dependents[word]
        return set(words)

    def with_words(self, words: Iterable[Word]) -> "Tree":
        """The same arcs and numbers over other words."""
        return self._derived(*_checked_rows(list(words), self.heads))

    def without_marks(self) -> "Tree":
        return self._derived([word._replace(lin=0) if word.lin else word for word in self.words], self.heads)

    def with_added(self, words: Sequence[Word], heads: Sequence[int]) -> "Tree":
        """The tree with further leaves, which get the next numbers."""
        return self._derived([*self.words, *words], [*self.heads, *heads])

    def without_added(self) -> "Tree":
        """The deep tree, as it was before function words were added."""
        if not self.words[-1].added:
            return self
        given = sum(not word.added for word in self.words)
        return self._derived(self.words[:given], self.heads[:given])

    def as_walked(self) -> tuple["Tree", list[int]]:
        """A copy numbered in the order of `walk`, and each word's number there."""
        numbers, heads = renumbered(self.walk, self.heads)
        words = [self.words[word] for word in self.walk]
        return Tree.__new__(Tree)._link(words, heads, self.sent_id, by_content=False), numbers

    def _derived(self, words: Sequence[Word], heads: Sequence[int]) -> "Tree":
        derived = Tree.__new__(Tree)._link(words, heads, self.sent_id, by_content=True)
        derived.pins = self.pins
        return derived


def build_tree(words: Sequence[Word], heads: Sequence[int], sent_id: str | None = None) -> tuple[Tree, list[int]]:
    """Build a tree from rows in any order. Also return, for each row, its word's number in the tree.

    `heads` holds row indices, -1 for a root. Further roots become dependents of the first in content order.
    """
    words, heads = _checked_rows(words, heads)
    *dependents, roots = dependents_of(heads)
    if len(breadth_first(roots, dependents)[0]) < len(words):
        raise InputError("the heads form a cycle; they are indices counted from 0, with -1 for the root")
    root, *others = roots
    if others:
        root = min(roots, key=subtree_kinds(words, heads).__getitem__)
        words = [word._replace(lin=0) if head < 0 else word for word, head in zip(words, heads)]
        heads = [root if head < 0 and row != root else head for row, head in enumerate(heads)]
        dependents[root] += [row for row in roots if row != root]
    _sort_siblings(dependents, words, heads)
    added = [row for row, word in enumerate(words) if word.relation == ADDED]
    if added:
        if any(row == root or dependents[row] for row in added):
            raise InputError(f"a {ADDED} word must hang from a word of the deep tree, and be a leaf")
        # The given words are numbered as if they were alone, or their numbers would hint at the answer.
        added = [row for row in breadth_first([root], dependents)[0] if words[row].added]
        dependents = [[row for row in below if not words[row].added] for below in dependents]
        _sort_siblings(dependents, [None if word.added else word for word in words], heads)
    rows = breadth_first([root], dependents)[0] + added
    numbers, heads = renumbered(rows, heads)
    return Tree.__new__(Tree)._link([words[row] for row in rows], heads, sent_id, by_content=bool(added)), numbers


def _checked_rows(words: Iterable[Word], heads: Iterable[int]) -> tuple[list[Word], list[int]]:
    """Every tree's words and heads pass through here, whether a reader or a program gives them."""
    advice = "a tree needs words, and for each a head: a word's index, counted from 0, or -1 for the root"
    try:
        words, heads = list(words), list(map(operator.index, heads))
    except TypeError:
        raise InputError(advice) from None
    if len(heads) != len(words) or not words or min(heads) < -1 or max(heads) >= len(words):
        raise InputError(advice)
    return checked_words(words), heads


def _sort_siblings(dependents: list[list[int]], words: Sequence[Word | None], heads: Sequence[int]) -> None:
    """By their words, and where these are equal, by what hangs below them."""
    keys: Sequence[object] = words
    for siblings in dependents:
        if len(siblings) > 1:
            if keys is words and len(set(map(words.__getitem__, siblings))) < len(siblings):
                keys = subtree_kinds(words, heads)
            siblings.sort(key=keys.__getitem__)  # type: ignore[arg-type]
