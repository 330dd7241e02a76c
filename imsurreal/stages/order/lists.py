"""Long lists whose commas all hang on the first item. The solver may heap them up, and no near order cures that."""

from itertools import pairwise

from imsurreal.grammar.punctuation.roles import Role, roles
from imsurreal.syntax.tours import TourLayout
from imsurreal.syntax.word import Word

_ITEMS = ("conj", "flat", "appos", "list", "parataxis")


def with_commas_spread(layout: TourLayout, orders: list[list[int]]) -> list[list[int]]:
    """The orders, in which each pause that follows another has moved between two items that have none."""
    words = [word._replace(lin=rank) for word, rank in zip(layout.tree.words, layout.tree.ranks())]
    return [_spread([words[word] for word in tour], order) for tour, order in zip(layout.tours, orders)]


def _spread(words: list[Word], order: list[int]) -> list[int]:
    """`words` starts with the head, which counts as an item."""
    is_pause = [role is Role.PAUSE for role in roles([word.lemma for word in words])]
    is_item = [member == 0 or word.base_relation in _ITEMS for member, word in enumerate(words)]
    if any((word.lin and pause) or word.added for word, pause in zip(words[1:], is_pause[1:])):
        return order
    spare = [member for before, member in pairwise(order) if is_pause[before] and is_pause[member] and member != 0]
    rest = [member for member in order if member not in spare]
    gaps = [place for place in range(1, len(rest)) if is_item[rest[place - 1]] and is_item[rest[place]]]
    last = max(place for place, member in enumerate(rest) if is_item[member])
    if last + 1 == len(rest) or not is_pause[rest[last + 1]]:
        gaps.append(last + 1)  # the list may have a mark after it too
    if len(gaps) < len(spare):
        return order
    for place, member in reversed(list(zip(gaps, spare))):
        rest.insert(place, member)
    return rest
