"""Predeterminers, which some treebanks label as any other adjective or determiner: *such a day*, *all my books*."""

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.word import Word


def with_predeterminers_first(draft: Draft) -> tuple[int, ...]:
    """A word with a mark or a pinned place stays where it is."""
    tree, order = draft.tree, list(draft.sequence)
    for place, lemma in enumerate(draft.lemmas):
        if place and lemma in ("such", "all", "both") and not tree.pins.places:
            before, own = order[place - 1 : place + 1]
            is_free = not (tree.dependents[own] or tree.dependents[before] or tree.ranks()[own] or tree.ranks()[before])
            if is_free and tree.heads[before] == tree.heads[own] and _must_follow(tree.words[before], lemma):
                order[place - 1 : place + 1] = own, before
    return tuple(order)


def _must_follow(word: Word, predeterminer: str) -> bool:
    if predeterminer == "such":
        return word.relation == "det" and word.lemma == "a"
    return word.relation.endswith(":poss") or (word.relation == "det" and word.lemma in ("the", "this", "that"))
