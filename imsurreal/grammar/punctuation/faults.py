"""The faults of an order that any reader sees, whatever the language: marks out of place, and names out of order."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from imsurreal.grammar.counts import Evidence
from imsurreal.grammar.punctuation.roles import BRACKETS, Role, roles
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tree import Tree

KINDS = ("opening", "ending", "clash", "nesting", "name")
_AVOIDED = Evidence(share=0.85)  # of the sentences that could have a fault, for it to be one in their treebank
NAME_RELATIONS = ("flat", "fixed")
_RELATION = attrgetter("relation")
_SPOKEN = re.compile(r"\w")


class Fault(NamedTuple):
    kind: str
    words: tuple[int, ...]


def find_faults(draft: Draft, kinds: Collection[str] = KINDS) -> list[Fault]:
    found = [*_mark_faults(draft), *_name_faults(draft)]
    return [fault for fault in found if fault.kind in kinds]


def rare_faults(golds: Iterable[Draft]) -> list[str]:
    """The kinds that a treebank's own sentences avoid. Some put the head of a name last, for example."""
    shown, possible = Counter[str](), Counter[str]()
    for gold in golds:
        shown.update({fault.kind for fault in find_faults(gold)})
        has_name = any(word.base_relation in NAME_RELATIONS for word in gold.tree.words)
        possible.update(kind for kind in KINDS if kind != "name" or has_name)
    return [kind for kind in KINDS if _AVOIDED.shows(possible[kind] - shown[kind], possible[kind])]


def has_names(tree: Tree) -> bool:
    return any(map(_is_name_relation, set(map(_RELATION, tree.words))))


@lru_cache(maxsize=1024)
def _is_name_relation(relation: str) -> bool:
    return relation.startswith(NAME_RELATIONS)


def _mark_faults(draft: Draft) -> Iterator[Fault]:
    order, lemmas = draft.sequence, draft.lemmas
    found, word = roles(lemmas), Role.WORD
    marks = [place for place, role in enumerate(found) if role is not word]
    if not marks or len(marks) == len(order) or (marks == [len(order) - 1] and lemmas[-1] in ".!?"):
        return
    if found[0] in (Role.PAUSE, Role.STOP, Role.CLOSING):
        yield Fault("opening", (order[0],))
    stops = [order[place] for place in marks if found[place] is Role.STOP]
    if found[-1] is Role.OPENING or (found[-1] is Role.PAUSE and stops):
        yield Fault("ending", (order[-1], *stops))
    elif found[-1] is Role.WORD and len(stops) == 1 and draft.tree.words[stops[0]].lemma == ".":
        yield Fault("ending", (*stops, order[-1]))
    for left, right in pairwise(marks):
        if right == left + 1:
            ends_inside = found[left] is Role.PAUSE or (lemmas[left] == "." and lemmas[right] not in ")]")
            if found[right] is Role.CLOSING and ends_inside and found[right + 1 : right + 2] in _ENDS:
                yield Fault("clash", tuple(order[left : right + 2]))
            elif _clash(found[left], found[right], lemmas[left], lemmas[right]):
                yield Fault("clash", (order[left], order[right]))
    if Role.CLOSING in found:
        yield from _crossings(draft, found, marks)


_ENDS = ([Role.PAUSE], [Role.STOP])


@lru_cache(maxsize=1024)
def _clash(left: Role, right: Role, left_mark: str, right_mark: str) -> bool:
    if left is Role.PAUSE:
        return right in (Role.PAUSE, Role.STOP) or right_mark in BRACKETS.values()
    if left is Role.OPENING:
        return right in (Role.PAUSE, Role.CLOSING) or right_mark == "."
    if left is Role.CLOSING:
        return right is Role.OPENING and left_mark == right_mark
    return left is Role.STOP and right is Role.PAUSE


def _crossings(draft: Draft, found: Sequence[Role], marks: Sequence[int]) -> Iterator[Fault]:
    """Pairs that close before they open, or across each other. A mark without a fellow has the role OTHER."""
    order, lemmas, unclosed = draft.sequence, draft.lemmas, list[int]()
    for place in marks:
        if found[place] is Role.OPENING:
            unclosed.append(place)
        elif found[place] is Role.CLOSING:
            fellows = [each for each in unclosed if BRACKETS.get(lemmas[each], lemmas[each]) == lemmas[place]]
            if not fellows:
                later = [each for each in marks if each > place and BRACKETS.get(lemmas[each]) == lemmas[place]]
                yield Fault("nesting", (order[place], *(order[each] for each in later[:1])))
                continue
            if fellows[-1] != unclosed[-1]:
                yield Fault("nesting", (order[fellows[-1]], order[unclosed[-1]], order[place]))
            elif (clause := _clause_left_out(draft, fellows[-1], place)) is not None:
                yield Fault("nesting", (order[fellows[-1]], order[place], clause))
            unclosed.remove(fellows[-1])


def _clause_left_out(draft: Draft, opening: int, closing: int) -> int | None:
    """What was said, if these quotes hang on the verb of saying and enclose that verb instead."""
    tree, order = draft.tree, draft.sequence
    inside, verb = order[opening:closing], tree.heads[order[opening]]
    if verb not in inside or draft.lemmas[opening] in "([{":
        return None
    clauses = (each for each in tree.dependents[verb] if tree.words[each].base_relation == "ccomp")
    return next((each for each in clauses if each not in inside), None)


def _name_faults(draft: Draft) -> Iterator[Fault]:
    """A part of a name or a fixed phrase that stands before its head, apart from it, or dangling."""
    tree, order = draft.tree, draft.sequence
    if not has_names(tree):
        return
    parts = [word for word in order if word and tree.words[word].relation.startswith(NAME_RELATIONS)]
    places = {word: place for place, word in enumerate(order)}
    for part in parts:
        head = tree.heads[part]
        if head in places:
            between = [each for each in tree.dependents[head] if places[head] < places.get(each, -1) < places[part]]
            strangers = [each for each in between if each not in parts and _SPOKEN.search(tree.words[each].lemma)]
            if places[part] < places[head] or strangers or _dangles(draft, part, parts):
                yield Fault("name", (part,))


def _dangles(draft: Draft, part: int, parts: Collection[int]) -> bool:
    """Whether a name ends with a word in lower case, such as *de*, although a part with a capital could follow it."""
    tree = draft.tree
    if not tree.words[part].lemma.islower() or tree.words[part].base_relation != "flat":
        return False
    siblings = [word for word in draft.sequence if word in parts and tree.heads[word] == tree.heads[part]]
    return siblings[-1] == part and any(tree.words[each].lemma.istitle() for each in siblings)
