"""Counts of what a treebank does, with back-off from narrow contexts to wide ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

Table = dict[str, dict[str, dict[str, int]]]  # question, context, answer; the commonest answer comes first

_NO_ANSWERS: dict[str, int] = {}


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, question: str, contexts: Iterable[str], answer: str) -> None:
        counts = self._counts[question]
        for context in dict.fromkeys(contexts):
            counts[context][answer] += 1

    def table(self, least: Mapping[str, int]) -> Table:
        """`least` says, by question, how often a context must occur to be kept."""
        return {
            question: {
                context: dict(sorted(answers.items(), key=lambda entry: (-entry[1], entry[0])))
                for context, answers in sorted(contexts.items())
                if answers.total() >= least.get(question, 1)
            }
            for question, contexts in sorted(self._counts.items())
        }


class Habits:
    def __init__(self, table: Table) -> None:
        self._table = table

    def contexts(self, question: str) -> Mapping[str, Mapping[str, int]]:
        return self._table.get(question, {})

    def answers(self, question: str, *contexts: str, least: int = 1) -> Mapping[str, int]:
        """The counts in the first context that occurred `least` times, or else in the last."""
        known, found = self.contexts(question), None
        for context in contexts:
            if (found := known.get(context)) and sum(found.values()) >= least:
                break
        return found or _NO_ANSWERS

    def usual(self, question: str, *contexts: str, least: int = 1) -> str:
        """The commonest of these answers; empty if there is none."""
        return next(iter(self.answers(question, *contexts, least=least)), "")

    def share(self, question: str, answer: str, *contexts: str, least: int = 1) -> float:
        answers = self.answers(question, *contexts, least=least)
        return answers.get(answer, 0) / (sum(answers.values()) or 1)
