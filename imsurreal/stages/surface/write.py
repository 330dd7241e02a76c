"""Capitals and spacing for sketches, by counts alone, so that a fixed form is never changed or glued to a word."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from imsurreal.grammar.counts import Habits, Tally
from imsurreal.grammar.punctuation.roles import Role, first_word, roles
from imsurreal.languages import language_rules
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.settings import Settings
from imsurreal.stages.base import Part, Stage, Tables, Treebanks, percentage
from imsurreal.syntax.draft import Draft, Reference, Token
from imsurreal.syntax.word import Word

_WORD = "word"
_LEAST_USES = 3
_ENDING = (Role.PAUSE, Role.STOP, Role.CLOSING)


def _roles(tokens: Sequence[str], words: Sequence[Word]) -> list[Role]:
    return roles([token if word.relation == "punct" else _WORD for token, word in zip(tokens, words)])


def _first_words(draft: Draft) -> list[Word]:
    """One for each token."""
    words, order = draft.tree.words, draft.sequence
    return [words[order[span.start]] for span in draft.spans] if draft.contractions else [words[n] for n in order]


def _gaps(tokens: Sequence[str], words: Sequence[Word]) -> list[tuple[list[str], list[str]]]:
    """For each gap, the contexts of the tokens on its left and on its right. They are empty for an ordinary word."""
    after, before = [], []
    for token, word, role in zip(tokens, words, _roles(tokens, words)):
        names = [f"{role.name} {token.lower()}", *([role.name] if word.upos == "PUNCT" else [])]
        is_free = word.form is None or word.upos == "PUNCT"
        after.append([f"after {name}" for name in names] if is_free and not token[-1].isalnum() else [])
        before.append([f"before {name}" for name in names] if is_free and not token[0].isalnum() else [])
    return list(zip(after, before[1:]))


class Writing(Stage):
    supplies = frozenset({Part.CAPITALS, Part.SPACES})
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
        return replace(reference.gold, spaces=None)

    @classmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        tally = Tally()
        for gold in (each.gold for each in treebanks[0]):
            tally.add("capital", [""], "yes" if gold.words[0][0].isupper() else "no")
            for (left, right), space in zip(_gaps(gold.tokens, _first_words(gold)), gold.spaces or ()):
                if not (left and right):  # between two marks, one cannot tell which is to blame
                    tally.add("space", left or right or [_WORD], "yes" if space else "no")
                elif right[0].startswith(f"before {Role.STOP.name}"):
                    tally.add("space", right, "yes" if space else "no")
        return {"habits": tally.table({"space": _LEAST_USES})}

    def loss(self, reference: Reference, training: TrainingMode) -> None:
        return None

    def score(self, references: Sequence[Reference]) -> float:
        pairs = zip(references, self.outcomes(references))
        return percentage([each.gold.text == draft.text for each, draft in pairs])

    def apply(self, draft: Draft) -> Draft:
        return self.predict(draft)

    def predict(self, draft: Draft) -> Draft:
        draft = _without_spare_marks(draft)
        if self._opens_with_capital:
            draft = self._capitalized(draft)
        tokens, words = draft.tokens, _first_words(draft)
        spaces = []
        for place, (left, right) in enumerate(_gaps(tokens, words)):
            space = None
            if words[place].form is None and words[place + 1].form is None:
                space = self._language.space_between(tokens[place], tokens[place + 1], words[place + 1])
            if space is None:
                space = self._spaces_words and all(self._habits.usual("space", *side) != "no" for side in (left, right))
            spaces.append(space)
        return Draft(draft.tree, draft.order, draft.forms, draft.contractions, (*spaces, True))

    def _capitalized(self, draft: Draft) -> Draft:
        forms = list(draft.words)
        first = first_word(forms) or 0
        form = forms[first]
        if draft.tree.words[draft.sequence[first]].form is not None or not form.islower() or "@" in form:
            return draft
        forms[first] = self._language.capitalized(form)
        contractions = draft.contractions and tuple(
            token._replace(form=self._language.capitalized(token.form)) if token.start == first else token
            for token in draft.contractions
        )
        return Draft(draft.tree, draft.order, tuple(forms), contractions)


def _without_spare_marks(draft: Draft) -> Draft:
    """A phrase that is set off has a comma on each side, unless another mark stands there. One stop is enough too."""
    forms = draft.words
    found = _roles(forms, [draft.tree.words[number] for number in draft.sequence])
    spare = {
        place
        for place, (role, following) in enumerate(pairwise([*found, Role.STOP]))
        if place and role is Role.PAUSE and forms[place] not in ":;" and following in _ENDING
    }
    if len(forms) > 1 and found[-1] is Role.STOP and forms[-1] == "." and forms[-2].endswith("."):
        spare.add(len(forms) - 1)
    if not spare:
        return draft
    kept = [place for place in range(len(forms)) if place not in spare]
    contractions = draft.contractions and tuple(
        Token(kept.index(token.start), kept.index(token.end - 1) + 1, token.form) for token in draft.contractions
    )
    order = tuple(draft.sequence[place] for place in kept)
    return Draft(draft.tree, order, tuple(forms[place] for place in kept), contractions)
