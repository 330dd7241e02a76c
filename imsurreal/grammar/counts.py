"""Counts of what a treebank does, with back-off from narrow contexts to wide ones, and when they are decisive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

Table = dict[str, dict[str, dict[str, int]]]  # question, context, answer; the commonest answer comes first

Answer = TypeVar("Answer")

_NO_ANSWERS: dict[str, int] = {}
_NO_CONTEXTS: dict[str, dict[str, int]] = {}


class Evidence(NamedTuple):
    """When counts are decisive. Treebanks hold slips, so an answer need not have every use; and a few uses may agree
    by accident, so there must be enough of them, or some misses are assumed that a small count cannot outweigh."""

    share: float = 0.0  # of the uses, that the answer must have
    uses: float = 0  # that there must be in all
    misses: float = 0  # assumed beside those that were seen

    def shows(self, count: float, total: float) -> bool:
        """Whether an answer that was given `count` times in `total` holds."""
        return total >= self.uses and count >= self.share * (total + self.misses)

    def verdict(self, counts: Mapping[Answer, float]) -> Answer | None:
        """The commonest answer, if it holds."""
        usual = max(counts, key=counts.__getitem__, default=None)
        return usual if usual is not None and self.shows(counts[usual], sum(counts.values())) else None


# The uses that a narrow context must have, to be trusted before a wider one.
ONCE, TWICE, A_FEW, SEVERAL, MANY = (Evidence(uses=uses) for uses in (1, 2, 3, 5, 10))


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, question: str, contexts: Iterable[str], answer: str) -> None:
        counts = self._counts[question]
        for context in dict.fromkeys(contexts):
            counts[context][answer] += 1

    def table(self, enough: Mapping[str, Evidence]) -> Table:
        """`enough` says, by question, how often a context must occur to be kept."""
        return {
            question: {
                context: dict(sorted(answers.items(), key=lambda entry: (-entry[1], entry[0])))
                for context, answers in sorted(contexts.items())
                if answers.total() >= enough.get(question, ONCE).uses
            }
            for question, contexts in sorted(self._counts.items())
        }


class Habits:
    def __init__(self, table: Table) -> None:
        self._table = table

    def contexts(self, question: str) -> Mapping[str, Mapping[str, int]]:
        return self._table.get(question, {})

    def answers(self, question: str, *contexts: str, enough: Evidence = ONCE) -> Mapping[str, int]:
        """The counts in the first context that has enough uses, or else in the last."""
        known, found = self._table.get(question, _NO_CONTEXTS), None
        for context in contexts:
            if (found := known.get(context)) and (enough is ONCE or sum(found.values()) >= enough.uses):
                break
        return found or _NO_ANSWERS

    def usual(self, question: str, *contexts: str, enough: Evidence = ONCE) -> str:
        """The commonest of these answers; empty if there is none."""
        return next(iter(self.answers(question, *contexts, enough=enough)), "")

    def share(self, question: str, answer: str, *contexts: str, enough: Evidence = ONCE) -> float:
        answers = self.answers(question, *contexts, enough=enough)
        return answers.get(answer, 0) / (sum(answers.values()) or 1)

    def shows(self, evidence: Evidence, question: str, answer: str, *contexts: str) -> bool:
        """Whether the answer holds, in the first context that has the uses that the evidence asks for."""
        answers = self.answers(question, *contexts, enough=evidence)
        return answer in answers and evidence.shows(answers[answer], sum(answers.values()))
