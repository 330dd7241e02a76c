"""In the deep track the marks and function words are ours, so one that is out of place can simply go."""

from itertools import pairwise

from imsurreal.grammar.punctuation.faults import find_faults
from imsurreal.grammar.punctuation.roles import BRACKETS, Role, roles
from imsurreal.syntax.draft import Draft

_PAIRED = frozenset([*BRACKETS, *BRACKETS.values(), '"', "''"])
_NEVER_DOUBLED = ("ADP", "CCONJ", "DET", "SCONJ")  # an auxiliary may be, as in *had had*


def without_stray_marks(draft: Draft) -> Draft:
    """The ordered draft without the added marks that are at fault or have no fellow."""
    while (stray := _stray_mark(draft)) is not None:
        draft = _without(draft, stray)
    return draft


def without_echoes(draft: Draft) -> Draft:
    """The ordered draft without an added word that repeats its neighbour, as in *the the*."""
    while (echo := _echo(draft)) is not None:
        draft = _without(draft, echo)
    return draft


def _echo(draft: Draft) -> int | None:
    words = draft.tree.words
    for pair in pairwise(draft.sequence):
        one, other = words[pair[0]], words[pair[1]]
        is_double = one.upos == other.upos and one.upos in _NEVER_DOUBLED and one.lemma.lower() == other.lemma.lower()
        if is_double and (one.added or other.added):
            return max(pair)  # added words have the highest numbers
    return None


def _stray_mark(draft: Draft) -> int | None:
    words = draft.tree.words
    ours = {word: role for word, role in zip(draft.sequence, roles(draft.lemmas)) if words[word].added}
    ours = {word: role for word, role in ours.items() if words[word].upos == "PUNCT"}
    for word, role in ours.items():
        if role is Role.OTHER and words[word].lemma in _PAIRED:
            return word
    for fault in find_faults(draft):
        if suspects := [word for word in fault.words if word in ours]:
            return min(suspects, key=lambda word: (ours[word] is not Role.PAUSE, words[word].lemma != ","))
    return None


def _without(draft: Draft, gone: int) -> Draft:
    tree, given = draft.tree, draft.tree.without_added()
    kept = [word for word in range(len(given), len(tree)) if word != gone]
    smaller = given.with_added([tree.words[word] for word in kept], [tree.heads[word] for word in kept])
    return Draft(smaller, tuple(word - (word > gone) for word in draft.sequence if word != gone))
