"""Runs a model's stages in turn."""

import logging
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.dictionary import Dictionary, read_dictionaries
from imsurreal.inputs.keep import Keep, Kept, checked_keep
from imsurreal.inputs.negation import with_negation_words
from imsurreal.inputs.reader import from_token_list
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages import language_rules
from imsurreal.languages.moses import moses_spaces
from imsurreal.model_file import Model, load_model
from imsurreal.nn.weights import Weights
from imsurreal.realizer.checking.watch import TreeWatch
from imsurreal.realizer.language_model.judge import (
    DEFAULT_WEIGHT,
    OPTIONS,
    RERANKED,
    LanguageModelJudge,
    checked_weight,
)
from imsurreal.realizer.strategies import chained_alternatives
from imsurreal.realizer.vote import majority
from imsurreal.settings import Range, checked_number
from imsurreal.stages import stage_class
from imsurreal.stages.base import Part, Stage
from imsurreal.stages.order.base import Order
from imsurreal.stages.order.distribution import Likelihood
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.domains import projective_order
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.sketch import Sketch
from imsurreal.syntax.tree import Track, Tree
from imsurreal.system.files import FilePath

if TYPE_CHECKING:
    from conllu import TokenList

    from imsurreal.inputs.edit import Edit
    from imsurreal.inputs.token_lists import Parse
    from imsurreal.stages.expand.stage import Expansion

Source: TypeAlias = "Tree | Draft | TokenList | Sentence | Parse | dict[str, Any]"

log = logging.getLogger(__name__)

_CANDIDATES_PER_RESULT = 20  # orders that are tried for each sentence asked for; equal siblings give repeats
_TEMPERATURES = Range(1e-6, 1e6)  # a lower one would drown the probabilities in rounding errors


def _only_spaces(stage: Stage) -> bool:
    return stage.supplies == {Part.SPACES}


def _ranks_orders(stage: Stage) -> bool:
    return stage.offers_alternatives and Part.ORDER in stage.supplies


class Realizer:
    """Turns trees into sentences. Get one from `load`."""

    def __init__(self, model: Model, name: str = "the model") -> None:
        self.name = name
        self.track: Track = model.about["track"]
        self.language: str | None = model.about["language"]
        self.watch: TreeWatch | None = None  # warns if the input does not fit the model
        self.judge: LanguageModelJudge | None = None  # chooses among the stages' alternatives
        try:
            self.stages: list[tuple[str, Stage]] = [
                (
                    saved.task,
                    stage_class(saved.task, saved.settings)(Weights(saved.weights), saved.settings, saved.tables),
                )
                for saved in model.stages
            ]
        except (ValueError, KeyError) as error:
            raise InputError(f"{name} is damaged: {error}") from None
        match self.stages:
            case [(_, Order() as orderer), ("swap", swap), *_]:
                orderer.swap = swap
        self.expansion: Expansion | None = None  # of a sketch model: it makes the tree that `stages` start from
        if self.track == "sketch":
            opening = [(stage.track, stage.supplies) for _, stage in self.stages[:2]]
            if opening != [("sketch", {Part.TREE}), ("sketch", {Part.ORDER})]:
                raise InputError(f"{name} lacks stages that a sketch needs: finish its training")
            self.expansion = cast("Expansion", self.stages.pop(0)[1])

    def realize(self, source: Source, *, spaced: bool = True, keep: Kept = ()) -> Draft:
        """The sentence. Without `spaced` it stops at the tokens, which saves time.

        `keep` names what stays as the rows of a parsed sentence have it: "lists", "order", "forms".
        """
        return self.realize_all([source], spaced=spaced, keep=keep)[0]

    def realize_all(self, sources: Iterable[Source], *, spaced: bool = True, keep: Kept = ()) -> list[Draft]:
        """As `realize` for each, but faster: a stage takes every sentence while it is in the CPU's cache."""
        if kept := checked_keep(keep):
            edits = [self.edit(source, kept) for source in sources]
            if kept != {Keep.LISTS}:
                return list(map(self._rewritten, edits))
            sources = [edit.tree for edit in edits]
        drafts = [self.admit(source) for source in sources]
        for place, (_, stage) in enumerate(self.stages):
            if spaced or not _only_spaces(stage):
                drafts = [self._step(place, draft) for draft in drafts]
        return [self._finish(draft, [], spaced) for draft in drafts]

    def edit(self, source: Source, keep: Kept) -> "Edit":
        """The rows of a parsed sentence, with what is to be kept of them."""
        from imsurreal.inputs.edit import Edit

        if self.track != "shallow":
            raise SettingError(
                f"only a shallow model can keep what the rows say, and {self.name} is a {self.track} one"
            )
        if Keep.LISTS in (kept := checked_keep(keep)) and not self.stages[0][1].settings.marks:
            raise SettingError(f"{self.name} was trained to ignore lin= marks, so it cannot keep lists")
        if isinstance(source, dict) or (isinstance(source, Sentence) and source.format == "json"):
            raise InputError("a sketch has no rows to keep: its lists and forms always stand")
        if isinstance(source, Tree | Draft):
            raise InputError("a Tree has no rows whose order or forms could be kept: pass a conllu.TokenList")
        sentence = source if isinstance(source, Sentence) else from_token_list(source)
        return Edit(sentence, kept, language_rules(self.language))

    def _rewritten(self, edit: "Edit") -> Draft:
        from imsurreal.stages.pinned import rewritten

        self.admit(Draft(edit.tree, tuple(edit.row_order) if Keep.ORDER in edit.keep else None))
        return rewritten(edit, self._supply, language_rules(self.language))

    def _supply(self, part: Part, draft: Draft, earlier: Mapping[int, str] | None = None) -> Draft:
        """The work of the stages that supply one part. For `earlier`, see `Stage.revise`."""
        for place, (_, stage) in enumerate(self.stages):
            if part in stage.supplies:
                draft = stage.revise(draft, earlier) if earlier and not self.judge else self._step(place, draft)
        return self._finish(draft, [], spaced=part is Part.SPACES)

    def run(self, source: Source) -> Draft:
        """The model's own stages and no more: unlike `realize`, it does not fall back on Moses for spacing."""
        draft = self.admit(source)
        for place in range(len(self.stages)):
            draft = self._step(place, draft)
        return draft

    def stage_scores(self, references: Sequence[Reference]) -> dict[str, tuple[str, float]]:
        """Each stage's measure and score with all earlier stages gold, as in the paper's tables 3 and 4."""
        scores = {}
        for task, stage in self.stages:
            if not (usable := list(filter(stage.can_learn_from, references))):
                raise InputError(f"the file lacks what {task} is scored against: use a UD file, or an aligned one")
            scores[task] = stage.measure, stage.score(usable)
        return scores

    def trace(self, source: Source) -> list[tuple[str, Draft]]:
        """The sentence after each stage."""
        draft, steps = self.admit(source), []
        for place, (task, _) in enumerate(self.stages):
            draft = self._step(place, draft)
            steps.append((task, draft))
        return steps + ([("moses", self._finish(draft, [], True))] if draft.spaces is None else [])

    def order(self, source: Source) -> Draft:
        """The work of the ordering stages alone."""
        ordering = list(takewhile(lambda entry: Part.ORDER in entry[1].supplies, self.stages))
        return self._finish(self.admit(source), ordering, False)

    def order_score(self, draft: Draft) -> float:
        """What the ordering model makes of a draft's order; higher is better."""
        return self._orderer().order_score(draft)

    def nbest(self, source: Source, count: int, *, spaced: bool = True) -> list[tuple[float, Draft]]:
        """Up to `count` different sentences, best first.

        A score is the order's, less what the function words and forms are behind the best ones for that order.
        """
        if self.judge is None:
            return self._best_sentences(source, count, spaced)
        return self.judge.rerank(self._best_sentences(source, max(count, RERANKED), True))[:count]

    def sample(
        self, source: Source, count: int, *, temperature: float = 1.0, seed: int = 1, spaced: bool = True
    ) -> list[tuple[float, Draft]]:
        """`count` sentences whose orders are drawn independently, each with the log-probability of its draw."""
        count, seed = checked_number("count", count, int, Range(0)), checked_number("seed", seed, int, Range(0))
        temperature = checked_number("temperature", temperature, float, _TEMPERATURES)
        orderer, draft = self._crf(), self.admit(source)
        distribution = orderer.distribution(draft, temperature)
        # Trees draw apart from each other, and each draws the same wherever it stands in a file.
        random = np.random.default_rng([seed, zlib.crc32(ascii((draft.tree.words, draft.tree.heads)).encode())])
        draws, later = [distribution.sample(random) for _ in range(count)], self._after_order()
        finished = {ordered: self._finish(ordered, later, spaced) for ordered in {ordered for _, ordered in draws}}
        return [(log_probability, finished[ordered]) for log_probability, ordered in draws]

    def likelihood(self, sentence: "Draft | TokenList") -> Likelihood:
        """The probability of a sentence's order, and the entropy of its tree's orders."""
        orderer = self._crf()
        if not isinstance(sentence, Tree | Draft) and (attested := from_token_list(sentence).reference):
            sentence = attested.gold
        if not isinstance(sentence, Draft) or sentence.order is None:
            raise InputError("the tree has no order to score: use a UD sentence, or an aligned one")
        self.admit(sentence)
        given = sentence.without_added()
        distribution, order = orderer.distribution(given, 1.0), given.sequence
        projective = order == projective_order(given.tree, order)
        return Likelihood(distribution.log_probability(order), distribution.entropy, distribution.exact, projective)

    def admit(self, source: Source) -> Draft:
        """The input as a draft, if this model can work on it."""
        if isinstance(source, dict):
            source = Sketch.of(source)
        if not isinstance(source, Tree | Draft):
            source = source.draft if isinstance(source, Sentence) else from_token_list(source).tree
        draft = Draft(source) if isinstance(source, Tree) else source
        track = draft.tree.track
        if track not in (None, self.track):
            if track == "sketch":
                advice = "use a sketch model, such as en-sketch, or train one with --track sketch"
            elif track == "deep":
                advice = "use a deep model, such as en-deep, or train one with --track deep"
            else:
                advice = "use a shallow model, such as en or fr, or convert the input with `prepare --track deep`"
            raise InputError(f"this is a {track} tree, but {self.name} is a {self.track} model: {advice}")
        if self.expansion:
            return self.expansion.apply(draft)
        if self.watch:
            self.watch(draft.tree)
        if self.stages[0][1].starts_from_tree():
            tree = draft.tree if draft.order is None else draft.tree.without_added()
            return Draft(with_negation_words(tree, language_rules(self.language)) if self.track == "deep" else tree)
        if draft.order is None:
            raise InputError(f"{self.name} has no ordering stage: give it the output of `pred` with one that has")
        return draft

    def obey(self, dictionary: Dictionary) -> None:
        """Let these forms overrule the model's from now on."""
        obeying = [stage for _, stage in self.stages if stage.obey(dictionary)]
        if not obeying:
            raise SettingError(f"{self.name} does not inflect, so it has no use for a dictionary")

    def _orderer(self) -> Order:
        _, stage = self.stages[0]
        if not stage.starts_from_tree() or not isinstance(stage, Order):
            raise InputError(f"{self.name} has no ordering stage")
        return stage

    def _crf(self) -> TspOrder:
        stage = self._orderer()
        if not (isinstance(stage, TspOrder) and stage.settings.global_loss and not stage.whole):
            raise SettingError(f"{self.name} gives no probabilities: they need the task tsp of the recipe default")
        return stage

    def _after_order(self) -> list[tuple[str, Stage]]:
        """The stages that finish a chosen order. One that ranks orders of its own would undo the choice."""
        return [(task, stage) for task, stage in self.stages[1:] if not _ranks_orders(stage)]

    def _best_sentences(self, source: Source, count: int, spaced: bool) -> list[tuple[float, Draft]]:
        orders = self._orderer().alternatives(self.admit(source), 2 * count)
        later = [stage for _, stage in self._after_order() if spaced or not _only_spaces(stage)]
        found: dict[tuple[str, ...], tuple[float, Draft]] = {}
        for score, draft in islice(chained_alternatives(orders, later, count), count * _CANDIDATES_PER_RESULT):
            found.setdefault(tuple(draft.tokens), (score, self._finish(draft, [], spaced)))
            if len(found) == count:
                break
        return list(found.values())

    def _step(self, place: int, draft: Draft) -> Draft:
        """One stage's work. The judge has a say in it, unless a later stage would do that work anew."""
        _, stage = self.stages[place]
        if self.judge is None or not stage.offers_alternatives:
            return stage.apply(draft)
        later = self.stages[place + 1 :]
        if _ranks_orders(stage) and any(_ranks_orders(each) for _, each in later):
            return stage.apply(draft)
        finish = partial(self._finish, stages=later, spaced=True)
        return self.judge.choose(stage.decisions(draft, OPTIONS), finish, stage.sure_margin)

    def _finish(self, draft: Draft, stages: Sequence[tuple[str, Stage]], spaced: bool) -> Draft:
        for _, stage in stages:
            if spaced or not _only_spaces(stage):
                draft = stage.apply(draft)
        if spaced and draft.spaces is None:
            return replace(draft, spaces=moses_spaces(draft.tokens, self.language))
        return draft

    def add_scores_of(self, others: "Sequence[Realizer]") -> None:
        """Search over the sum of several models' TSP scores. The later stages stay this model's."""
        first = self._orderer()
        for member in (self, *others):
            stage = member._orderer()
            if not (isinstance(first, TspOrder) and isinstance(stage, TspOrder) and stage.whole == first.whole):
                raise InputError(
                    f"scores can be summed only if all models order by tsp, or all by tsp-full: {member.name}"
                )
            if stage.settings.marks != first.settings.marks:
                raise InputError(f"scores cannot be summed: only one of {self.name} and {member.name} reads lin= marks")
            if member is not self:
                first.partners.append(stage)


class Ensemble:
    """The papers' ensemble: a majority vote over whole sentences. The earliest model wins a tie."""

    def __init__(self, members: Sequence[Realizer]) -> None:
        self.members = members

    def realize(self, source: Source, *, spaced: bool = True, keep: Kept = ()) -> Draft:
        return self.realize_all([source], spaced=spaced, keep=keep)[0]

    def realize_all(self, sources: Iterable[Source], *, spaced: bool = True, keep: Kept = ()) -> list[Draft]:
        sources, keep = list(sources), checked_keep(keep)
        by_sentence = zip(*(member.realize_all(sources, spaced=spaced, keep=keep) for member in self.members))
        return [drafts[majority([" ".join(draft.tokens).lower() for draft in drafts])] for drafts in by_sentence]


def load(
    model: FilePath = "en",
    *,
    dictionary: Sequence[FilePath] | FilePath = (),
    lm: FilePath | None = None,
    lm_weight: float | None = None,
) -> Realizer:
    """Open a model file, or a shipped model by its name. The forms in the `dictionary` files overrule its own.

    `lm` is a causal language model, by hub name or folder, which chooses among the model's candidates.
    """
    saved = load_model(model)
    if saved.about.get("unfinished"):
        log.warning("the training of %s was interrupted; run the same command again to finish it", model)
    realizer = Realizer(saved, str(model))
    realizer.watch = TreeWatch(saved, str(model))
    if users_forms := read_dictionaries(dictionary):
        realizer.obey(users_forms)
    realizer.judge = _load_judge(lm, lm_weight)
    return realizer


def _load_judge(lm: FilePath | None, weight: float | None) -> LanguageModelJudge | None:
    if lm is None:
        if weight is not None:
            raise SettingError("a language model's weight needs a language model")
        return None
    weight = DEFAULT_WEIGHT if weight is None else checked_weight(weight)
    from imsurreal.realizer.language_model.reader import LanguageModel  # optional, and slow to import

    return LanguageModelJudge(LanguageModel(lm), weight)


def load_ensemble(
    models: Sequence[FilePath],
    *,
    sum_scores: bool = False,
    dictionary: Sequence[FilePath] | FilePath = (),
    lm: FilePath | None = None,
    lm_weight: float | None = None,
) -> Realizer | Ensemble:
    """Several models as one: they vote on sentences, or with `sum_scores` add up their TSP scores."""
    first, *others = members = [load(model, dictionary=dictionary) for model in models]
    for other in others:
        other.watch = None  # one warning is enough
        if other.track != first.track:
            raise InputError(f"{first.name} is a {first.track} model and {other.name} a {other.track} one")
    if others and sum_scores:
        first.add_scores_of(others)
    judge = _load_judge(lm, lm_weight)
    for member in members:
        member.judge = judge
    return Ensemble(members) if others and not sum_scores else first
