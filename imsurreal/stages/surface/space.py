"""Spacing, learned from the treebank's `SpaceAfter`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import sub
from typing import ClassVar

from imsurreal.grammar.counts import Evidence
from imsurreal.grammar.punctuation.roles import Role, roles
from imsurreal.languages import language_rules
from imsurreal.nn.layers import best_classes
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Tables, Treebanks
from imsurreal.stages.surface.gaps import ruled_spaces
from imsurreal.stages.surface.usual_spaces import UsualSpaces, usual_space_tables
from imsurreal.stages.tagger import Tagger
from imsurreal.syntax.draft import Draft, Reference

_HABIT = Evidence(0.85, uses=5)  # of a treebank's uses of a mark that are spaced alike, for all to be spaced so
_RECORDED = Evidence(0.05)  # of the sentences, those in which two tokens touch
_SAME_ON_BOTH_SIDES = frozenset(["-", "--", "–", "—", "/"])
_CLINGING = (Role.PAUSE, Role.STOP, Role.CLOSING)


def _gaps(tokens: Sequence[str], places: Iterable[int]) -> Iterator[tuple[int, tuple[str, str]]]:
    """Those gaps that are beside a mark, with the names under which each one's habit is counted."""
    found = roles(tokens)
    for place in places:
        if names := _gap_names(found[place], found[place + 1], tokens[place], tokens[place + 1]):
            yield place, names


def _gap_names(left: Role, right: Role, left_token: str, right_token: str) -> tuple[str, str] | None:
    if left is Role.OPENING:
        return _names("after", left, left_token)
    if right in _CLINGING or (right is Role.OPENING and left is not Role.OTHER):
        return _names("before", right, right_token)
    return _names("after", left, left_token) if left in _CLINGING and right_token[0].isalpha() else None


@lru_cache(maxsize=1024)
def _names(side: str, role: Role, mark: str) -> tuple[str, str]:
    """The most telling first."""
    return f"{side} {role.name} {mark}", f"{side} {role.name}"


class Spacing(Tagger):
    supplies = frozenset({Part.SPACES})
    merges: ClassVar = {
        "habits": merging.updated,
        "usual": merging.by_name(kinds=merging.updated, left=merging.extended, right=merging.extended),
    }
    measure = "exact"
    labels = 2

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._language = language_rules(settings.language)
        self._habits: dict[str, bool | None] = tables["habits"]  # None where the treebank wavers
        self._usual = UsualSpaces(tables["usual"])

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.spaces is not None

    @classmethod
    def is_needed(cls, train: Sequence[Reference], dev: Sequence[Reference]) -> bool:
        """A treebank that has a space after every token, but for a few slips, does not record spacing."""
        tight = [not all((each.gold.spaces or ())[:-1]) for each in train if each.gold.spaces is not None]
        return super().is_needed(train, dev) and _RECORDED.shows(sum(tight), len(tight))

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        gold = reference.gold
        return Draft(gold.tree, gold.order, gold.forms, gold.contractions)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = super().build_tables(treebanks, settings) | {"habits": {}, "usual": usual_space_tables([])}
        if settings.tidy:
            counts: dict[str, Counter[bool]] = defaultdict(Counter)
            for gold in (each.gold for each in treebanks[0]):
                for place, names in _gaps(gold.tokens, range(len(gold.tokens) - 1)):
                    for name in names:
                        counts[name][(gold.spaces or ())[place]] += 1
            tables["habits"] = {
                name: _HABIT.verdict(uses) for name, uses in sorted(counts.items()) if uses.total() >= _HABIT.uses
            }
            tables["usual"] = usual_space_tables([each.gold for each in treebanks[0]])
        return tables

    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        return [*map(int, (reference.gold.spaces or ())[:-1]), 1]

    def predict(self, draft: Draft) -> Draft:
        if self.settings.tidy:
            spaces = self._tidy_spaces(draft)
        else:
            spaces = list(map(bool, best_classes(self.output(self.encoder(draft, None)))))
        return Draft(draft.tree, draft.order, draft.forms, draft.contractions, tuple(spaces))

    def _tidy_spaces(self, draft: Draft) -> list[bool]:
        """The network decides only where neither the language nor the treebank's habit does."""
        tokens, spaces = draft.tokens, ruled_spaces(draft, self._language)
        if open_gaps := [place for place, space in enumerate(spaces) if space is None]:
            for place, (telling, general) in _gaps(tokens, open_gaps):
                spaces[place] = self._habits.get(telling, self._habits.get(general))
        if open_gaps := [place for place in open_gaps if spaces[place] is None]:
            for place, space in zip(open_gaps, self._guessed(draft, open_gaps)):
                spaces[place] = space
        return list(map(bool, spaces))

    def _guessed(self, draft: Draft, gaps: list[int]) -> list[bool]:
        tokens = draft.tokens
        spaces = {place: self._usual(tokens[place], tokens[place + 1]) for place in gaps}
        paired = [place for place in range(1, len(tokens) - 1) if tokens[place] in _SAME_ON_BOTH_SIDES]
        asked = {place for place in gaps if spaces[place] is None}.union(paired, [place - 1 for place in paired])
        if asked:
            places = sorted(asked)
            scores = self.output(self.encoder.at(draft, places)).vec_value()
            odds = dict(zip(places, map(sub, scores[1::2], scores[::2])))
            spaces |= {place: each > 0 for place, each in odds.items()}
            for place in paired:
                spaces[place - 1] = spaces[place] = odds[place - 1] + odds[place] > 0
        return [bool(spaces[place]) for place in gaps]

    @staticmethod
    def is_right(gold: Draft, draft: Draft) -> bool:
        return gold.text == draft.text
