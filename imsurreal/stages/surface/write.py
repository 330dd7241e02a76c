"""Capitals and spacing for sketches, by counts alone, so that a fixed form is never changed or glued to a word."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import ClassVar

from imsurreal.grammar.counts import A_FEW, Habits, Tally
from imsurreal.grammar.punctuation.roles import Role, ends_sentence, roles
from imsurreal.languages import language_rules
from imsurreal.languages.base import Language
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, percentage
from imsurreal.stages.surface.capitals import opening_token, recased, with_capital
from imsurreal.stages.surface.case import Casing
from imsurreal.stages.surface.gaps import ruled_spaces
from imsurreal.syntax.content import is_data
from imsurreal.syntax.draft import Draft, Reference, Token
from imsurreal.syntax.word import Word

_WORD = "word"
_ENDING = (Role.PAUSE, Role.STOP, Role.CLOSING)


def _roles(tokens: Sequence[str], words: Sequence[Word]) -> list[Role]:
    return roles([token if word.relation == "punct" else _WORD for token, word in zip(tokens, words)])


def _gaps(draft: Draft, language: Language) -> list[tuple[list[str], list[str]]]:
    """For each gap, the contexts of the tokens on its left and on its right. They are empty for an ordinary word."""
    tokens, order, after, before = draft.tokens, draft.first_words, [], []
    words = [draft.tree.words[number] for number in order]
    for token, number, word, role in zip(tokens, order, words, _roles(tokens, words)):
        is_free = word.upos == "PUNCT" or not (number in draft.tree.pins.exact or is_data(token))
        names = []
        if is_free and not token.isalnum():
            names = [f"{role.name} {language.lower(token)}", *([role.name] if word.upos == "PUNCT" else [])]
        after.append([f"after {name}" for name in names] if names and not token[-1].isalnum() else [])
        before.append([f"before {name}" for name in names] if names and not token[0].isalnum() else [])
    return list(zip(after, before[1:]))


class Writing(Stage):
    supplies = frozenset({Part.CAPITALS, Part.SPACES})
    merges: ClassVar = {"habits": merging.tallied}
    track = "sketch"
    measure = "exact"

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        super().__init__(weights, settings, tables)
        self._language, self._habits = language_rules(settings.language), Habits(tables["habits"])
        self._spaces_words = self._habits.usual("space", _WORD) != "no"
        self._opens_with_capital = self._habits.usual("capital", "") == "yes"

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None and reference.gold.spaces is not None

    @classmethod
    def given(cls, reference: Reference) -> Draft:
        return Casing.given(reference)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tally, language = Tally(), language_rules(settings.language)
        for gold in (each.gold for each in treebanks[0]):
            tally.add("capital", [""], "yes" if gold.words[0][0].isupper() else "no")
            for (left, right), space in zip(_gaps(gold, language), gold.spaces or ()):
                if not (left and right):  # between two marks, one cannot tell which is to blame
                    tally.add("space", left or right or [_WORD], "yes" if space else "no")
                elif right[0].startswith(f"before {Role.STOP.name}"):
                    tally.add("space", right, "yes" if space else "no")
        return {"habits": tally.table({"space": A_FEW})}

    def loss(self, reference: Reference, training: TrainingMode) -> None:
        return None

    def score(self, references: Sequence[Reference]) -> float:
        pairs = zip(references, self.outcomes(references))
        return percentage([each.gold.text == draft.text for each, draft in pairs])

    def predict(self, draft: Draft) -> Draft:
        draft = _without_spare_words(draft, self._language)
        if self._opens_with_capital and (first := opening_token(draft)) is not None:
            openings = draft.tree.pins.openings
            inner = [place + 1 for place, word in enumerate(draft.first_words) if word in openings] if openings else []
            draft = recased(draft, dict.fromkeys([first, *inner], with_capital(self._language)))
        spaces = ruled_spaces(draft, self._language)
        for place, sides in enumerate(_gaps(draft, self._language)):
            if spaces[place] is None:
                is_tight = "no" in [self._habits.usual("space", *side) for side in sides if side]
                spaces[place] = self._spaces_words and not is_tight
        return Draft(draft.tree, draft.order, draft.forms, draft.contractions, tuple(map(bool, spaces)))


def _spare_marks(draft: Draft, found: Sequence[Role]) -> Iterator[int]:
    """A phrase that is set off has a comma on each side, unless another mark stands there. One stop is enough too."""
    forms, tree, order = draft.words, draft.tree, draft.sequence
    speeches = {tree.heads[mark] for mark in tree.pins.openings}
    for place, (role, following) in enumerate(pairwise([*found, Role.STOP])):
        if not place or role not in (Role.PAUSE, Role.STOP) or forms[place] in ":;":
            continue
        before = next((forms[at] for at in range(place - 1, 0, -1) if found[at] is not Role.CLOSING), forms[0])
        if role is Role.STOP:
            is_last = all(later is Role.CLOSING for later in found[place + 1 :])
            is_spare = is_last and ends_sentence(before) and forms[place] in (".", before)
        elif following is Role.CLOSING and tree.heads[order[place]] in speeches:
            is_spare = before[-1] in "!?"  # *"We won," she said*
        else:
            is_spare = following in _ENDING
        if is_spare:
            yield place


def _without_spare_words(draft: Draft, language: Language) -> Draft:
    forms, words = draft.words, [draft.tree.words[number] for number in draft.sequence]
    has_marks = any(word.relation == "punct" for word in words[:-1]) or ends_sentence(forms[len(forms) - 2])
    spare = set(_spare_marks(draft, _roles(forms, words)) if has_marks or forms[-1] not in ".?" else ())
    spare.update(place for place in range(1, len(forms)) if language.sketching.absorbs(forms[place - 1], words[place]))
    if not spare:
        return draft
    kept = [place for place in range(len(forms)) if place not in spare]
    contractions = draft.contractions and tuple(
        Token(kept.index(token.start), kept.index(token.end - 1) + 1, token.form) for token in draft.contractions
    )
    order = tuple(draft.sequence[place] for place in kept)
    return Draft(draft.tree, order, tuple(forms[place] for place in kept), contractions)
