"""The input of every stage: an unordered dependency tree, which holds no position and no form."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from imsurreal.errors import InputError

Track = Literal["shallow", "deep"]

DEEP_RELATIONS = frozenset(
    [f"A{number}{inverse}" for number in range(1, 7) for inverse in ("", "INV")] + ["AM", "AMINV", "LIST", "NAME"]
)
ADDED = "<LOST>"  # the relation of a function word that a deep tree leaves out


class Word(NamedTuple):
    lemma: str
    upos: str = "_"
    xpos: str = "_"
    features: tuple[str, ...] = ()  # sorted `Name=Value` pairs
    relation: str = "_"
    lin: int = 0  # the `lin=` mark: rank outward from the head, negative on the left; 0 if unmarked
    silent: bool = False  # encoded but not spoken, as a dropped subject is

    @property
    def added(self) -> bool:
        return self.relation == ADDED


class Tree:
    """Words and their heads, numbered by content alone.

    Word 0 is the root. Words follow level by level, and siblings are sorted by what they and their subtrees
    hold, so any shuffle of the same rows builds an equal tree. Build one with `build_tree`.
    """

    __slots__ = ("dependents", "heads", "levels", "sent_id", "words")

    def __init__(self, words: Sequence[Word], heads: Sequence[int], sent_id: str | None = None) -> None:
        self.words = tuple(words)
        self.heads = tuple(heads)  # -1 for the root
        self.sent_id = sent_id
        self.dependents: list[list[int]] = [[] for _ in words]
        self.levels = [0, 1]  # the words at depth d are levels[d] up to levels[d + 1]
        for word in range(1, len(heads)):
            head = heads[word]
            self.dependents[head].append(word)
            if head >= self.levels[-2]:
                self.levels.append(word + 1)
            else:
                self.levels[-1] = word + 1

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
        relations = {word.relation for word in self.words[1:]}
        if not relations.isdisjoint(DEEP_RELATIONS):
            return "deep"
        return "shallow" if any(relation.islower() for relation in relations) else None

    def sizes(self) -> list[int]:
        """The number of words in each word's subtree."""
        sizes = [1] * len(self.words)
        for word in range(len(sizes) - 1, 0, -1):
            sizes[self.heads[word]] += sizes[word]
        return sizes


def build_tree(words: Sequence[Word], heads: Sequence[int], sent_id: str | None = None) -> tuple[Tree, list[int]]:
    """Build a tree from rows in any order. Also return, for each row, its word's number in the tree.

    `heads` holds row indices, -1 for a root. Further roots become dependents of the first in content order.
    """
    if len(heads) != len(words) or not words or min(heads) < -1 or max(heads) >= len(words):
        raise InputError("a tree needs words, and for each a head: a word's index, counted from 0, or -1 for the root")
    dependents: list[list[int]] = [[] for _ in range(len(words) + 1)]  # the last entry lists the roots
    for row, head in enumerate(heads):
        dependents[head].append(row)
    roots = dependents[-1]
    if len(roots) > 1:
        root = min(roots, key=_content_keys(words, dependents).__getitem__)
        words = [word._replace(lin=0) if head < 0 else word for word, head in zip(words, heads)]
        dependents[root] += [row for row in roots if row != root]
        roots[:] = [root]

    keys: Sequence[Word] | Sequence[tuple[Word, int]] = words
    rows, new_heads = list(roots), [-1]
    for number, row in enumerate(rows):
        siblings = dependents[row]
        if len(siblings) > 1:
            if keys is words and len({words[sibling] for sibling in siblings}) < len(siblings):
                keys = _content_keys(words, dependents)
            siblings.sort(key=keys.__getitem__)
        rows += siblings
        new_heads += [number] * len(siblings)
    if len(rows) < len(words):
        raise InputError("the heads form a cycle; they are indices counted from 0, with -1 for the root")
    numbers = [0] * len(rows)
    for number, row in enumerate(rows):
        numbers[row] = number
    return Tree([words[row] for row in rows], new_heads, sent_id), numbers


def _content_keys(words: Sequence[Word], dependents: list[list[int]]) -> list[tuple[Word, int]]:
    """Sort keys that are equal, within a level, only for identical subtrees (Aho, Hopcroft and Ullman's ranks)."""
    levels = [dependents[-1]]
    while levels[-1]:
        levels.append([dependent for row in levels[-1] for dependent in dependents[row]])
    ranks = [0] * len(words)
    for level in reversed(levels):
        contents = {row: (words[row], tuple(sorted(ranks[below] for below in dependents[row]))) for row in level}
        rank_of = {content: rank for rank, content in enumerate(sorted(set(contents.values())))}
        for row in level:
            ranks[row] = rank_of[contents[row]]
    return list(zip(words, ranks))


def with_words(tree: Tree, words: Iterable[Word]) -> tuple[Tree, list[int]]:
    """The same arcs over other words, and each old word's new number."""
    return build_tree(list(words), tree.heads, tree.sent_id)
