"""The runs of letters that the language's words have. A script that fits a lemma may still spell what no word does."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from unicodedata import combining

from imsurreal.stages.inflect.whole_words.endings import count_strange_runs

LENGTHS = (2, 3, 4, 5)
_END = " "


def _runs(form: str, length: int) -> set[str]:
    text = form + _END
    return {text[start : start + length] for start in range(len(text) - length + 1)}


def letter_tables(forms: Iterable[str]) -> dict[str, str]:
    """The runs that one form has, and those that several have."""
    counts = Counter(run for form in set(forms) for length in LENGTHS for run in _runs(form, length))
    return {
        "once": "\t".join(sorted(run for run, count in counts.items() if count == 1)),
        "often": "\t".join(sorted(run for run, count in counts.items() if count > 1)),
    }


class Letters:
    def __init__(self, tables: dict[str, str]) -> None:
        self._tables = tables

    @cached_property
    def _once(self) -> frozenset[str]:
        return frozenset(self._tables["once"].split("\t"))

    @cached_property
    def _often(self) -> frozenset[str]:
        return frozenset(self._tables["often"].split("\t"))

    def strange_runs(self, lemma: str, form: str, hidden: str) -> list[int]:
        """For each length, the runs that the form has, but not its lemma nor any word other than the `hidden` one."""
        return count_strange_runs(form + _END, lemma + _END, hidden + _END, LENGTHS, self._once, self._often)

    def has_known_accents(self, lemma: str, form: str) -> bool:
        """Whether each accent stands on a letter that takes it. A script that adds one knows nothing of the letter."""
        accented = () if form.isascii() else (letter + mark for letter, mark in pairwise(form) if combining(mark))
        return all(pair in lemma or pair in self._often or pair in self._once for pair in accented)
