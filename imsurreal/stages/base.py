"""What every stage can do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, ClassVar

from imsurreal.formats.dictionary import Dictionary
from imsurreal.nn.engine import GRAPH_LOCK, dy
from imsurreal.nn.training_mode import TrainingMode
from imsurreal.nn.weights import Weights
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.settings import Settings
from imsurreal.stages import merging
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.marks import without_marks
from imsurreal.syntax.tree import Track
from imsurreal.syntax.word import Word
from imsurreal.system.spool import mapped

Tables = dict[str, Any]  # vocabularies and lexicons, as JSON
Treebanks = Sequence[Sequence[Reference]]  # the first is the one that the model should follow


class Part(Enum):
    """What a stage can need of a draft, or supply to it."""

    TREE = auto()  # the whole UD tree, from a sketch
    ORDER = auto()
    FUNCTION_WORDS = auto()
    FORMS = auto()
    CONTRACTIONS = auto()
    CAPITALS = auto()
    SPACES = auto()


class Stage(ABC):
    needs: ClassVar[frozenset[Part]] = frozenset({Part.ORDER})
    supplies: ClassVar[frozenset[Part]] = frozenset()
    after: ClassVar[str | None] = None  # the task that an installed stage follows
    ranks_orders: ClassVar[bool] = False  # whether it orders the words anew, whatever order they had
    sure_margin: ClassVar[float] = 5.0  # a judge does not read an option whose score is further behind
    track: ClassVar[Track | None] = None  # if it has work in one track only
    learns_from_dictionary: ClassVar[bool] = False  # whether `with_dictionary` does anything
    measure: ClassVar[str] = "BLEU"  # what `score` gives
    merges: ClassVar[Mapping[str, merging.Merge]] = {}  # by table, where `merged_tables` needs telling

    def __init__(self, weights: Weights, settings: Settings, tables: Tables) -> None:
        self.weights = weights  # DyNet's parameters do not keep their own collection alive
        self.settings = settings

    @classmethod
    def variant(cls, settings: Settings) -> "type[Stage]":
        """The class that does this task under these settings. It raises SettingError if none can."""
        return cls

    @classmethod
    def starts_from_tree(cls) -> bool:
        """Whether it orders a bare tree. A model has at most one such stage, and it comes first."""
        return Part.ORDER in cls.supplies and not cls.needs

    @classmethod
    def is_needed(cls, train: Sequence[Reference], dev: Sequence[Reference]) -> bool:
        """Whether the treebank has a use for the stage, and its files the data."""
        return any(map(cls.can_learn_from, train)) and any(map(cls.can_learn_from, dev))

    @classmethod
    def is_worth_trying(cls, train: Sequence[Reference]) -> bool:
        """Asked where a recipe keeps the stage only if it helps on dev."""
        return True

    @classmethod
    @abstractmethod
    def given(cls, reference: Reference) -> Draft:
        """The stage's input if every earlier stage were right."""

    @classmethod
    @abstractmethod
    def build_tables(cls, treebanks: Treebanks, settings: Settings) -> Tables:
        """Read the training data once, for what is counted rather than trained."""

    @classmethod
    def with_dictionary(cls, tables: Tables, dictionary: Dictionary, settings: Settings) -> Tables:
        """The tables with what a dictionary adds to them before training."""
        return tables

    @classmethod
    def merged_tables(cls, old: Tables, new: Tables) -> Tables:
        """A trained stage's tables with those of new data, for `train --init`."""
        return merging.merged(old, new, cls.merges)

    def obey(self, dictionary: Dictionary) -> bool:
        """Let a user's entries overrule the model from now on. It is False if the stage has no use for them."""
        return False

    def misfits(self, word: Word, form: str) -> list[str]:
        """The features, or "lemma", that no parser would have given this form, and that a user must have set."""
        return []

    @classmethod
    def can_learn_from(cls, reference: Reference) -> bool:
        return True

    @abstractmethod
    def loss(self, reference: Reference, training: TrainingMode) -> dy.Expression | None:
        """What to descend for one sentence, in the current graph; None if it teaches nothing."""

    @abstractmethod
    def predict(self, draft: Draft) -> Draft:
        """The stage's work on a draft with a spoken word, in the current graph. Callers use `apply`."""

    @abstractmethod
    def score(self, references: Sequence[Reference]) -> float:
        """How well the stage does alone, from 0 to 100."""

    def decisions(self, draft: Draft, count: int) -> Decisions:
        """As `predict`, with up to `count` options for each decision. A judge gains most from many small ones."""
        return Decisions.settled(self.predict(draft))

    def precede(self, later: "Sequence[Stage]") -> None:
        """Hear which stages follow this one in its model."""
        return

    def visible(self, draft: Draft) -> Draft:
        """The draft without what the settings hide from the stage."""
        return draft if self.settings.marks else without_marks(draft)

    def offer(self, draft: Draft, count: int) -> Decisions:
        """The stage's decisions, from a graph of their own."""
        if draft.order == ():
            return Decisions.settled(draft)
        with GRAPH_LOCK:
            dy.renew_cg()
            given = self.visible(draft)
            return self.decisions(given, count) if count > 1 else Decisions.settled(self.predict(given))

    def apply(self, draft: Draft) -> Draft:
        return self.offer(draft, 1).best

    def outcomes(self, references: Sequence[Reference]) -> list[Draft]:
        return [self.apply(self.given(reference)) for reference in references]

    @classmethod
    def inputs(cls, treebanks: Treebanks) -> list[Sequence[Draft]]:
        return [mapped(cls.given, references) for references in treebanks]


def lemma_bleu(golds: Sequence[Draft], drafts: Sequence[Draft]) -> float:
    return corpus_bleu([" ".join(gold.lemmas) for gold in golds], [" ".join(draft.lemmas) for draft in drafts])


def percentage(outcomes: Sequence[bool]) -> float:
    return 100 * sum(outcomes) / max(1, len(outcomes))
