"""EMS and EMF: the shares of domains and of whole trees that stand in exactly the gold order.

Words are compared by what they and their subtrees hold. So identical siblings may trade places, and the two trees
need not agree in `lin=` marks or in the numbering of their words.
"""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from imsurreal.syntax.domains import ordered_domains
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.subtrees import subtree_kinds
from imsurreal.syntax.tree import Tree

_HEAD = -1
_ROOT_RELATIONS = ("root", "parataxis")  # UD output writes a second root as parataxis


class OrderMatch(NamedTuple):
    same_tree: bool
    domains: int  # in gold, of two words or more
    right_domains: int
    right_sentence: bool


def match_order(gold: Draft, predicted: Draft | None) -> OrderMatch:
    """Compare two orders of a tree, without the function words that the deep track adds."""
    contents: dict[Hashable, int] = {}
    gold_tree, gold_domains, gold_sentence = _describe(gold.without_added(), contents)
    if predicted is None:
        return OrderMatch(False, gold_domains.total(), 0, False)
    tree, domains, sentence = _describe(predicted.without_added(), contents)
    right = (domains & gold_domains).total()
    return OrderMatch(tree == gold_tree, gold_domains.total(), right, sentence == gold_sentence)


def _describe(draft: Draft, contents: dict[Hashable, int]) -> tuple[int, Counter[Hashable], Hashable]:
    """The tree, its ordered domains and its whole order, in terms of content."""
    tree, order = draft.tree, draft.sequence
    kinds = _subtree_kinds(tree, contents)
    domains: Counter[Hashable] = Counter(
        (kinds[head], *(_HEAD if word == head else kinds[word] for word in domain))
        for head, domain in ordered_domains(tree, order).items()
    )
    places = {word: place for place, word in enumerate(order)}
    return kinds[0], domains, tuple((kinds[word], places.get(tree.heads[word])) for word in order)


def _subtree_kinds(tree: Tree, contents: dict[Hashable, int]) -> list[int]:
    """A number for each word, equal for identical subtrees among all trees that share `contents`."""
    labels = []
    for number, word in enumerate(tree.words):
        relation = "" if number == 0 or word.relation.lower() in _ROOT_RELATIONS else word.relation
        labels.append((" ".join(word.lemma.lower().split()), word.upos, word.features, relation))
    return subtree_kinds(labels, tree.heads, contents)
