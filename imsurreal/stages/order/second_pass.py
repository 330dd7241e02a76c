"""Orders a deep sentence again once its function words are in, as they tell much about where a phrase goes."""

from imsurreal.stages.base import Part
from imsurreal.stages.complete.added_marks import without_echoes, without_stray_marks
from imsurreal.stages.order.punctuation.stage import PunctuatingOrder
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.domains import is_projective
from imsurreal.syntax.draft import Draft, Reference


class SecondPass(PunctuatingOrder):
    needs = frozenset({Part.ORDER, Part.FUNCTION_WORDS})
    sure_margin = 6.0
    track = "deep"

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return reference.gold.forms is not None  # a file with no forms does not list the removed words either

    @classmethod
    def attested(cls, reference: Reference) -> Draft:
        return reference.gold

    def predict(self, draft: Draft) -> Draft:
        return self._tidied(draft if _is_swapped(draft) else super().predict(draft))

    def decisions(self, draft: Draft, count: int) -> Decisions:
        return (Decisions.settled(draft) if _is_swapped(draft) else super().decisions(draft, count)).then(self._tidied)

    def _tidied(self, draft: Draft) -> Draft:
        return without_stray_marks(without_echoes(draft)) if self.settings.judged else draft


def _is_swapped(draft: Draft) -> bool:
    return draft.order is not None and not is_projective(draft.tree, draft.order)
