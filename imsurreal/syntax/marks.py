"""The organisers' `lin=` marks, which make a shallow input of a UD tree."""

from collections.abc import Sequence
from dataclasses import replace

from imsurreal.syntax.draft import Draft

MARKED_RELATIONS = frozenset(
    ["punct", "conj", "fixed", "compound", "compound:prt", "compound:svc", "flat", "flat:foreign", "flat:name"]
)


def lin_marks(relations: Sequence[str], heads: Sequence[int]) -> list[int]:
    """The mark of each word of a sentence, 0 for none. Words are in their attested order; the root's head is -1."""
    sides: dict[tuple[int, int], list[int]] = {}
    for word, (relation, head) in enumerate(zip(relations, heads)):
        if head >= 0 and relation in MARKED_RELATIONS:
            sides.setdefault((head, 1 if word > head else -1), []).append(word)
    marks = [0] * len(heads)
    for (_, side), words in sides.items():
        if side == 1 and len(words) == 1 and relations[words[0]] == "conj":
            continue
        for rank, word in enumerate(words[::side], 1):
            marks[word] = side * rank
    return marks


def with_marks(gold: Draft) -> Draft:
    """A UD sentence with the marks that the shared task would give it."""
    tree, order = gold.tree, gold.sequence
    places = {-1: -1} | {word: place for place, word in enumerate(order)}
    marks = lin_marks([tree.words[word].relation for word in order], [places[tree.heads[word]] for word in order])
    return gold.with_words([word._replace(lin=marks[places[number]]) for number, word in enumerate(tree.words)])


def without_marks(draft: Draft) -> Draft:
    if not any(word.lin for word in draft.tree.words):
        return draft
    return replace(draft, tree=draft.tree.without_marks())


def obeys_marks(draft: Draft) -> bool:
    """Whether each head and its marked dependents stand in the order of their marks, the head's being 0."""
    tree, ranks = draft.tree, dict[int, list[int]]()
    for word in draft.sequence:
        ranks.setdefault(word, []).append(0)
        if word and tree.words[word].lin:
            ranks.setdefault(tree.heads[word], []).append(tree.words[word].lin)
    return all(marks == sorted(marks) for marks in ranks.values())
