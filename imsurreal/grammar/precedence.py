"""What the ordering network is not free to choose.

A sketch's lists, and the tiers and sides that expansion has set, are required. Where the treebank nearly always puts
one role before another, as a subject before its verb, the other order has a high cost: a network that swapped them
would change the meaning.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from imsurreal.grammar.counts import SEVERAL, Evidence, Habits, Tally
from imsurreal.grammar.questions import ARGUMENTS, has_question_mark, is_wh_phrase, is_wh_predicate
from imsurreal.grammar.verb_chain import is_negation, is_verb
from imsurreal.languages.base import Language
from imsurreal.syntax.phrase import Phrase
from imsurreal.syntax.pins import DomainOrder
from imsurreal.syntax.subjects import AUXILIARIES, SUBJECTS, is_finite

REQUIRED = 1e6  # the cost of breaking a requirement
_HABIT = Evidence(share=0.8)  # of one order, for it to be a rule
_HABIT_IN_QUESTIONS = Evidence(share=0.6)  # many a statement ends in a question mark
_COST_PER_ODDS = 30.0  # far more than the network's scores differ by
_LANGUAGE_RULE = 500.0  # more than any habit
_BY_LEMMA = ("advmod", "amod", "case", "mark", "det", "discourse", "obl:unmarked")
_OF_NOMINALS = ("det", "amod", "compound", "nummod", "case", "flat")
_MOST_CACHED = 12  # words of a domain


class Member(NamedTuple):
    role: str
    narrow_role: str  # with the lemma, where words of one role differ in their habits
    tier: int = 0
    side: int = 0
    group: str = ""  # the list that it is in
    rank: int = 0
    moves_with_head: bool = False  # as *what* does with *time*, to the front of *is it*


class Roles:
    def __init__(self, habits: Habits, language: Language) -> None:
        self._habits, self._language = habits, language
        self._copula = habits.usual("copula", "any").partition("\t")[0]

    def setting(self, head: Phrase) -> str:
        kind = "verb" if is_verb(head) else "predicate" if head.first(*AUXILIARIES, *SUBJECTS) else head.upos
        if kind == head.upos and head.is_filled_in:
            kind = "PROPN"
        return f"{kind} expl" if head.first("expl") else kind

    def of_head(self, head: Phrase) -> Member:
        role = "head"
        if is_verb(head) and is_finite(head):
            role = "finite" if head.lemma == self._copula else "finite head"
        elif head.first("cop") and is_wh_predicate(head, self._habits):
            role = "wh head"
        return Member(role, f"{role} {head.lemma}" if head.upos == "SYM" and not head.is_filled_in else role)

    def of_dependent(self, phrase: Phrase, head: Member, rank: int) -> Member:
        role = group = phrase.relation
        lemma = "" if phrase.is_filled_in else phrase.key
        is_inner = phrase.base in _OF_NOMINALS or (role in ("advmod", "nmod:poss") and is_wh_phrase(phrase))
        if head.role == "wh head" and is_inner:
            return Member(role, f"{role} {lemma}", phrase.tier, phrase.side, group, rank, moves_with_head=True)
        if phrase.base in AUXILIARIES:
            role = group = "finite" if is_finite(phrase) else role
        elif is_negation(phrase, self._language):
            role = group = f"negation {phrase.lemma}"
        elif phrase.base in ARGUMENTS and is_wh_phrase(phrase):
            role = group = "wh subject" if phrase.base in SUBJECTS else "wh"
        elif phrase.base in SUBJECTS:
            role = phrase.base
        elif phrase.base in ("obj", "iobj") and phrase.features.get("PronType") == "Prs":
            role += " pronoun"
        narrow = f"{role} {lemma}" if role in _BY_LEMMA else role
        if phrase.base == "obl" and role == phrase.relation and (case := phrase.lemmas("case")):
            narrow = f"{role} {case}"
        return Member(role, narrow, phrase.tier, phrase.side, group, rank)


def _contexts(setting: str, asked: bool, a: Member, b: Member) -> list[str]:
    """The two must be in the order of their roles."""
    narrow, wide = f"{a.narrow_role}<{b.narrow_role}", f"{a.role}<{b.role}"
    contexts = [f"{setting} {narrow}", f"{setting} {wide}"]
    if a.role.startswith("iobj") and b.role.startswith("obj"):
        return [*contexts, "iobj<obj"]
    if asked and {a.role, b.role} & {"finite", "nsubj", "expl", "wh", "wh head"}:
        if not {a.role, b.role} & {"finite", "wh", "wh head"}:
            return [f"? {setting} {narrow}", f"? {setting} {wide}", f"? {wide}", *contexts]
        return [f"? {setting} {wide}", f"? {wide}"]
    return contexts


def learn(tally: Tally, phrases: Iterable[Phrase], roles: Roles) -> None:
    for head in phrases:
        own, setting, asked = roles.of_head(head), roles.setting(head), has_question_mark(head)
        members = [(roles.of_dependent(each, own, 0), each.place) for each in head.below if each.base != "punct"]
        for (a, place_a), (b, place_b) in combinations(sorted([(own, head.place), *members]), 2):
            if a.narrow_role != b.narrow_role:
                contexts = _contexts(setting, asked, a, b)
                if contexts[0].startswith("?"):
                    contexts = [context for context in contexts if context.startswith("?")]
                tally.add("precedes", contexts, "yes" if place_a < place_b else "no")


class Precedence:
    def __init__(self, habits: Habits, language: Language) -> None:
        self._habits, self._roles = habits, Roles(habits, language)
        self._rules = language.sketching
        self._cached_order = lru_cache(maxsize=4096)(self._order)

    def of_domain(self, head: Phrase, *, asked: bool) -> DomainOrder:
        """The dependents are counted by their numbers."""
        own, of_dependent = self._roles.of_head(head), self._roles.of_dependent
        members = {head: own} | {each: of_dependent(each, own, rank) for rank, each in enumerate(head.below)}
        words = [head, *sorted(head.below, key=attrgetter("number"))]
        ruled = tuple(
            [tuple(map(words.index, each)) for each in self._rules.orders(head, asked=asked) if len(each) > 1]
        )
        order = self._cached_order if len(members) <= _MOST_CACHED else self._order
        return order(self._roles.setting(head), asked, tuple(map(members.__getitem__, words)), ruled)

    def _order(
        self, setting: str, asked: bool, members: tuple[Member, ...], ruled: tuple[tuple[int, ...], ...]
    ) -> DomainOrder:
        """`ruled` has the orders that the language requires. The first that holds two words decides between them."""
        places = [{member: place for place, member in enumerate(order)} for order in ruled]
        costs = np.zeros((len(members), len(members)), np.float32)
        for (first, a), (second, b) in combinations(enumerate(members), 2):
            if a.tier != b.tier:
                lead = math.copysign(REQUIRED, b.tier - a.tier)
            elif first == 0 and b.side:
                lead = REQUIRED * b.side
            elif a.group == b.group:
                lead = math.copysign(REQUIRED, b.rank - a.rank)
            elif gaps := [each[second] - each[first] for each in places if first in each and second in each]:
                lead = math.copysign(_LANGUAGE_RULE, gaps[0])
            elif b.moves_with_head and (first == 0 or a.moves_with_head):
                lead = self._lead("NOUN", False, a if first else Member("head", "head"), b)
            else:
                lead = self._lead(setting, asked, *(members[0] if each.moves_with_head else each for each in (a, b)))
            costs[second, first], costs[first, second] = max(lead, 0), max(-lead, 0)
        order = np.argsort(np.count_nonzero(costs, axis=1), kind="stable").tolist()
        is_free = any(not costs[later, earlier] for earlier, later in pairwise(order))
        return DomainOrder(costs, None if is_free or np.triu(costs[np.ix_(order, order)]).any() else order)

    def _lead(self, setting: str, asked: bool, a: Member, b: Member) -> float:
        """What it costs to put `b` before `a`; negative if the other order has the cost."""
        if b[:2] < a[:2]:
            return -self._lead(setting, asked, b, a)
        contexts = _contexts(setting, asked, a, b)
        counts = self._habits.answers("precedes", *contexts, enough=SEVERAL)
        before, after = counts.get("yes", 0), counts.get("no", 0)
        is_inversion = asked and "finite" in (a.role, b.role) and not {"nsubj", "expl"}.isdisjoint((a.role, b.role))
        if not (_HABIT_IN_QUESTIONS if is_inversion else _HABIT).verdict(counts):
            return 0.0
        return _COST_PER_ODDS * math.log((before + 1) / (after + 1))
