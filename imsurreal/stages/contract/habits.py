"""What counts tell of contraction before a network is asked: which words join, and how a new group is written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from imsurreal.grammar.counts import A_FEW, Evidence, Habits, Tally
from imsurreal.languages.base import Language
from imsurreal.stages.sandhi import OUT_OF_PLACE, Sandhi, Use, neighbours, sandhi_table
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.features import by_name

_JOINS, _GLUE = "joins", "glue"
_YES, _NO, _FUSED = "yes", "no", "fused"
_GLUES = ("", "-")
_SETTLED = Evidence(share=0.97, uses=3)


def _contexts(draft: Draft, place: int, language: Language) -> tuple[str, ...]:
    """Of the word at this place and the one before it, from narrow to wide."""
    tree, (before, number) = draft.tree, draft.sequence[place - 1 : place + 1]
    left, right = tree.words[before], tree.words[number]
    link = "below" if tree.heads[number] == before else "beside" if tree.heads[number] == tree.heads[before] else ""
    kinds = f"{left.upos} {by_name(left.features).get('VerbForm', '')} {right.upos} {link}"
    left_form, right_form = map(language.fold, draft.words[place - 1 : place + 1])
    return f"{kinds} {left_form} {right_form}", f"{kinds} {right_form}", kinds


def _groups(gold: Draft, language: Language) -> Iterator[Use]:
    for start, end, form in gold.contractions or ():
        source = language.letters(" ".join(gold.words[start:end]))
        yield Use(source, language.letters(form), *neighbours(gold.words, start, end))


def habit_tables(golds: Sequence[Draft], language: Language) -> dict[str, Any]:
    later = {language.fold(form) for gold in golds for form in _later_words(gold)}
    tally = Tally()
    for gold in golds:
        joined = {place for start, end, _ in gold.contractions or () for place in range(start + 1, end)}
        for place, form in enumerate(gold.words):
            if place and language.fold(form) in later:
                tally.add(_JOINS, _contexts(gold, place, language)[:2], _YES if place in joined else _NO)
        for start, end, form in gold.contractions or ():
            parts = list(map(language.fold, gold.words[start:end]))
            glue = next((glue for glue in _GLUES if glue.join(parts) == language.fold(form)), _FUSED)
            tally.add(_GLUE, _contexts(gold, start + 1, language)[1:], glue)
    uses = Counter(use for gold in golds for use in _groups(gold, language))
    return {"habits": tally.table({_JOINS: A_FEW, _GLUE: A_FEW}), "sandhi": sandhi_table(uses)}


def _later_words(gold: Draft) -> Iterable[str]:
    return (form for start, end, _ in gold.contractions or () for form in gold.words[start + 1 : end])


class JoiningHabits:
    def __init__(self, tables: dict[str, Any], language: Language) -> None:
        self._habits, self._sandhi, self._language = Habits(tables["habits"]), Sandhi(tables["sandhi"]), language
        self._later = {context.rpartition(" ")[2] for context in self._habits.contexts(_JOINS)}

    def joins(self, draft: Draft, place: int) -> bool | None:
        """Whether the word at this place is of one token with the word before; None if the treebank wavers."""
        if self._language.fold(draft.words[place]) not in self._later:
            return None
        verdict = _SETTLED.verdict(self._habits.answers(_JOINS, *_contexts(draft, place, self._language)[:2]))
        return None if verdict is None else verdict == _YES

    def glued(self, draft: Draft, start: int, end: int) -> str | None:
        """The words end to end, or with hyphens, if such groups are always written so."""
        glue = _SETTLED.verdict(self._habits.answers(_GLUE, *_contexts(draft, start + 1, self._language)[1:]))
        return None if glue in (None, _FUSED) else self._language.letters(str(glue).join(draft.words[start:end]))

    def fitting(self, source: str, spellings: list[str], around: tuple[str, str]) -> list[str]:
        """Those of a group's spellings that can stand between these neighbours."""
        known = self._sandhi.spellings(source) or spellings
        fitting = [each for each in known if self._sandhi.fit(source, each, *around) >= OUT_OF_PLACE]
        return [each for each in spellings if each in fitting] or fitting or spellings
