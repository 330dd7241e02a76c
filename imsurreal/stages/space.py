"""Spacing, learned from the treebank's `SpaceAfter`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from imsurreal.languages import language_rules
from imsurreal.nn.layers import as_array, best_classes
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Part, Tables, Treebanks
from imsurreal.stages.tagger import Tagger
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.punctuation import Role, roles

_HABIT = 0.85  # the share of a treebank's uses of a mark that must be spaced alike, for all to be spaced so
_LEAST_USES = 5
_SAME_ON_BOTH_SIDES = frozenset(["-", "--", "–", "—", "/"])


def _gaps(tokens: Sequence[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each gap beside a mark, with the names under which its habit is counted, the most telling first."""
    found = roles(tokens)
    for place in range(len(tokens) - 1):
        left, right = found[place], found[place + 1]
        if left is Role.OPENING:
            yield place, (f"after {left.name} {tokens[place]}", f"after {left.name}")
        elif right in (Role.PAUSE, Role.STOP, Role.CLOSING) or (right is Role.OPENING and left is not Role.OTHER):
            yield place, (f"before {right.name} {tokens[place + 1]}", f"before {right.name}")
        elif left in (Role.PAUSE, Role.STOP, Role.CLOSING) and tokens[place + 1][0].isalpha():
            yield place, (f"after {left.name} {tokens[place]}", f"after {left.name}")


class Spacing(Tagger):
    supplies = frozenset({Part.SPACES})
    measure = "exact"
    labels = 2

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._language = language_rules(settings.language)
        self._habits: dict[str, bool | None] = tables.get("habits", {})  # None where the treebank wavers

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.spaces is not None

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        gold = reference.gold
        return Draft(gold.tree, gold.order, gold.forms, gold.contractions)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tables = super().build_tables(treebanks, settings)
        if settings.tidy:
            counts: dict[str, Counter[bool]] = defaultdict(Counter)
            for gold in (each.gold for each in treebanks[0]):
                for place, names in _gaps(gold.tokens):
                    for name in names:
                        counts[name][(gold.spaces or ())[place]] += 1
            tables["habits"] = {
                name: next((space for space in uses if uses[space] >= _HABIT * uses.total()), None)
                for name, uses in sorted(counts.items())
                if uses.total() >= _LEAST_USES
            }
        return tables

    def gold_labels(self, reference: Reference, given: Draft) -> list[int]:
        return [*map(int, (reference.gold.spaces or ())[:-1]), 1]

    def predict(self, draft: Draft) -> Draft:
        logits = self.output(self.encoder(draft, None))
        if self.settings.tidy:
            scores = as_array(logits).reshape(-1, self.labels)
            spaces = self._tidy_spaces(draft, (scores[:, 1] - scores[:, 0]).tolist())
        else:
            spaces = list(map(bool, best_classes(logits)))
        return Draft(draft.tree, draft.order, draft.forms, draft.contractions, tuple(spaces))

    def _tidy_spaces(self, draft: Draft, odds: list[float]) -> list[bool]:
        """The network decides only where neither the language nor the treebank's habit does."""
        tokens, spaces = draft.tokens, [each > 0 for each in odds]
        for place in range(1, len(tokens) - 1):
            if tokens[place] in _SAME_ON_BOTH_SIDES:
                spaces[place - 1] = spaces[place] = odds[place - 1] + odds[place] > 0
        for place, names in _gaps(tokens):
            habit = next((self._habits[name] for name in names if name in self._habits), None)
            if habit is not None:
                spaces[place] = habit
        words, order, between = draft.tree.words, draft.sequence, self._language.space_between
        starts = [span.start for span in draft.spans] if draft.contractions else range(len(tokens))
        for place in range(len(tokens) - 1):
            if (space := between(tokens[place], tokens[place + 1], words[order[starts[place + 1]]])) is not None:
                spaces[place] = space
        return spaces

    @staticmethod
    def is_right(gold: Draft, draft: Draft) -> bool:
        return gold.text == draft.text
