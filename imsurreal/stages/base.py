"""What every stage can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.lesson import Lesson
from imsurreal.nn.weights import Weights
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.settings import Settings
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import without_marks

Tables = dict[str, Any]  # vocabularies and lexicons, as JSON
Treebanks = Sequence[Sequence[Reference]]  # the first is the one that the model should follow


class Stage(ABC):
    measure: ClassVar[str] = "BLEU"  # what `score` gives

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        self.weights = weights  # DyNet's parameters do not keep their own collection alive
        self.settings = settings

    @classmethod
    @abstractmethod
    def given(cls, reference: Reference) -> Draft:
        """The stage's input if every earlier stage were right."""

    @classmethod
    @abstractmethod
    def survey(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        """Read the training data once, for what is counted rather than trained."""

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return True

    @abstractmethod
    def loss(self, reference: Reference, lesson: Lesson) -> dy.Expression | None:
        """What to descend for one sentence, in the current graph; None if it teaches nothing."""

    @abstractmethod
    def predict(self, draft: Draft) -> Draft:
        """The stage's work on a draft with a spoken word, in the current graph. Callers use `apply`."""

    @abstractmethod
    def score(self, references: Sequence[Reference]) -> float:
        """How well the stage does alone, from 0 to 100."""

    def admit(self, draft: Draft) -> Draft:
        return draft if self.settings.marks else without_marks(draft)

    def apply(self, draft: Draft) -> Draft:
        if draft.order == ():
            return draft
        with GRAPH_LOCK:
            dy.renew_cg()
            return self.predict(self.admit(draft))

    def outcomes(self, references: Sequence[Reference]) -> list[Draft]:
        return [self.apply(self.given(reference)) for reference in references]

    @classmethod
    def inputs(cls, treebanks: Treebanks) -> list[list[Draft]]:
        return [[cls.given(reference) for reference in references] for references in treebanks]


def lemma_bleu(golds: Sequence[Draft], drafts: Sequence[Draft]) -> float:
    return corpus_bleu([" ".join(gold.lemmas) for gold in golds], [" ".join(draft.lemmas) for draft in drafts])


def percentage(outcomes: Sequence[bool]) -> float:
    return 100 * sum(outcomes) / max(1, len(outcomes))
