"""Putting the free words among those that keep their order."""

from collections.abc import Sequence

from imsurreal.syntax.tree import Tree


def with_free_words(tree: Tree, kept: Sequence[int], proposed: Sequence[int]) -> tuple[int, ...]:
    """`kept`, and each subtree that it lacks where that agrees best with the model's `proposed` order of all words."""
    order, ranks = list(kept), {word: place for place, word in enumerate(proposed)}
    if not order:
        return tuple(proposed)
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
