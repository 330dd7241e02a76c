"""An order within the pins: free words go among those that keep their places, and runs stay whole."""

from collections.abc import Sequence

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree


def pinned_order(tree: Tree) -> tuple[int, ...]:
    """The order, if the pins leave no word free; else empty."""
    places = tree.pins.places
    return places if places and len(places) == sum(not word.silent for word in tree.words) else ()


def within_pins(proposed: Draft) -> Draft:
    tree, order = proposed.tree, proposed.sequence
    if tree.pins.places:
        return Draft(tree, _with_free_words(tree, tree.pins.places, order))
    for first, *rest in tree.pins.runs:
        others = [word for word in order if word not in rest]
        after = others.index(first) + 1
        order = (*others[:after], *rest, *others[after:])
    return Draft(tree, order) if tree.pins.runs else proposed


def _with_free_words(tree: Tree, kept: Sequence[int], proposed: Sequence[int]) -> tuple[int, ...]:
    """`kept`, and each subtree that it lacks where that agrees best with the model's `proposed` order of all words."""
    order, ranks = list(kept), {word: place for place, word in enumerate(proposed)}
    for top in [word for word in proposed if word not in kept and tree.heads[word] in kept]:
        head, inside = tree.heads[top], tree.subtree(top)
        members = [word for word in order if word == head or tree.heads[word] == head]
        # Each sibling on its proposed side counts one, and the head more than all of them.
        votes = [(len(members) if word == head else 1) * (1 if ranks[word] < ranks[top] else -1) for word in members]
        slot = max(range(len(members) + 1), key=lambda slot: sum(votes[:slot]))
        is_left = slot <= members.index(head)
        inner = members[slot if is_left else slot - 1]
        covered = {head} if inner == head else tree.subtree(inner)
        places = [place for place, word in enumerate(order) if word in covered]
        place = places[0] if is_left else places[-1] + 1
        order[place:place] = [word for word in proposed if word in inside]
    return tuple(order)
