"""The organisers' `lin=` marks, which make a shallow input of a UD tree."""

from collections.abc import Sequence
from dataclasses import replace

from imsurreal.syntax.draft import Draft

MARKED_RELATIONS = frozenset(
    ["punct", "conj", "fixed", "compound", "compound:prt", "compound:svc", "flat", "flat:foreign", "flat:name"]
)


def outward_ranks(order: Sequence[int], ranked: Sequence[int], heads: Sequence[int]) -> dict[int, int]:
    """Each of these words' rank among them, outward from its head and negative on the left. Both lists are in order."""
    places = {word: place for place, word in enumerate(order)} if ranked else {}
    sides: dict[tuple[int, int], list[int]] = {}
    for word in ranked:
        if heads[word] in places:
            sides.setdefault((heads[word], 1 if places[word] > places[heads[word]] else -1), []).append(word)
    return {word: side * rank for (_, side), words in sides.items() for rank, word in enumerate(words[::side], 1)}


def lin_marks(relations: Sequence[str], heads: Sequence[int]) -> list[int]:
    """The mark of each word of a sentence, 0 for none. Words are in their attested order; the root's head is -1."""
    words = range(len(heads))
    ranks = outward_ranks(words, [word for word in words if relations[word] in MARKED_RELATIONS], heads)
    with_several = {heads[word] for word, rank in ranks.items() if rank == 2}
    lone = [word for word, rank in ranks.items() if rank == 1 and heads[word] not in with_several]
    ranks |= {word: 0 for word in lone if relations[word] == "conj"}
    return [ranks.get(word, 0) for word in words]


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
    """Whether each head and its marked or pinned dependents stand in the order of their ranks, the head's being 0."""
    tree, ranks, found = draft.tree, draft.tree.ranks(), dict[int, list[int]]()
    for word in draft.sequence:
        found.setdefault(word, []).append(0)
        if word and ranks[word]:
            found.setdefault(tree.heads[word], []).append(ranks[word])
    return all(marks == sorted(marks) for marks in found.values())
