"""A stage's work as decisions that can each go another way: a domain's order, a head's function words, a form."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from imsurreal.syntax.draft import Draft
from imsurreal.syntax.tours import best_choices


class Decisions(NamedTuple):
    """Option 0 of each decision is the one that the stage takes by itself. The others follow, best first."""

    scores: list[list[float]]  # for each decision, each option's score less that of option 0
    draft: Callable[[Sequence[int]], Draft]  # the stage's result, given an option for each decision

    @classmethod
    def settled(cls, draft: Draft) -> "Decisions":
        """Where there is nothing to decide."""
        return cls([], lambda _: draft)

    def ranked(self) -> Iterator[tuple[float, Draft]]:
        """The stage's own result, with the score 0, and then the others by falling score."""
        # A greedy search may have passed a better option by. That one ties with option 0, which stays the first.
        rankings = [[(min(score, 0.0), [option]) for option, score in enumerate(each)] for each in self.scores]
        return ((score, self.draft(options)) for score, options in best_choices(rankings))
