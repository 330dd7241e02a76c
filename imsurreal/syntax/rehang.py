"""Hanging punctuation on other heads, as other annotators would. Training does so to be indifferent to their habits."""

import random

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import with_marks
from imsurreal.syntax.tree import Tree, build_tree


def legal_heads(tree: Tree, left: int, right: int) -> list[int]:
    """The heads that a mark between these two words can have with no crossing arc: those on the path between them."""
    path = {left, right}
    while left != right:
        if left > right:  # a head's number is below its dependents'
            left = tree.heads[left]
        else:
            right = tree.heads[right]
        path |= {left, right}
    return sorted(path)


def rehung(gold: Draft, chance: float, rng: random.Random) -> Draft:
    """The same sentence, in which each kind of mark between words has, by this chance, gone to other heads.

    Brackets and quotes stay, as one that moved alone would part from its fellow.
    """
    tree, order = gold.tree, gold.sequence
    is_mark = [word.relation == "punct" and not below for word, below in zip(tree.words, tree.dependents)]
    present = {word.lemma for word, mark in zip(tree.words, is_mark) if mark}
    moving = {lemma for lemma in sorted(present & _SEPARATORS) if rng.random() < chance}
    if not moving:
        return gold
    heads, left, waiting = list(tree.heads), -1, list[int]()
    for word in order:
        if not is_mark[word]:
            for mark in waiting:
                heads[mark] = rng.choice(legal_heads(tree, left, word))
            left, waiting = word, []
        elif left >= 0 and tree.words[word].lemma in moving:
            waiting.append(word)
    moved, numbers = build_tree(tree.words, heads, tree.sent_id)
    result = Draft(moved, tuple(numbers[word] for word in order))
    return with_marks(result) if any(word.lin for word in tree.words) else result


_SEPARATORS = frozenset([",", ";", ":", "-", "--", "–", "—", "/", "、", "，", "،"])
