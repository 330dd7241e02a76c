"""The public face of a model: it admits an input as a draft with pins, and hands it to a strategy."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.dictionary import Dictionary
from imsurreal.inputs.changes import is_marked, mark_misfits
from imsurreal.inputs.keep import Keep, Kept, blind, checked_keep, default_tree
from imsurreal.inputs.knowledge import Knowledge
from imsurreal.inputs.negation import with_negation_words
from imsurreal.inputs.parsers import sentences_of
from imsurreal.inputs.reader import from_token_list
from imsurreal.inputs.sentence import Sentence
from imsurreal.languages import language_rules
from imsurreal.model_file import Model
from imsurreal.nn.weights import Weights
from imsurreal.realizer import strategies
from imsurreal.realizer.checking.watch import TreeWatch
from imsurreal.realizer.grammars import grammar_for
from imsurreal.realizer.runner import Runner
from imsurreal.realizer.strategies import Result
from imsurreal.settings import Range, checked_number
from imsurreal.stages import stage_class
from imsurreal.stages.base import Part, Stage
from imsurreal.stages.order.base import Order
from imsurreal.stages.order.distribution import Likelihood
from imsurreal.stages.order.placing import pinned_order
from imsurreal.stages.order.tsp import TspOrder
from imsurreal.syntax.decisions import Scored
from imsurreal.syntax.domains import is_projective
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.sketch import Sketch
from imsurreal.syntax.tree import Track, Tree
from imsurreal.syntax.word import Word

if TYPE_CHECKING:
    from conllu import TokenList

    from imsurreal.inputs.edit import Edit
    from imsurreal.inputs.token_lists import Parse
    from imsurreal.stages.expand.stage import Expansion

Source: TypeAlias = "Tree | Draft | TokenList | Sentence | Parse | dict[str, Any]"

_TEMPERATURES = Range(1e-6, 1e6)  # a lower one would drown the probabilities in rounding errors
_RIGHT_MODEL = {
    "sketch": "use a sketch model, such as en-sketch, or train one with --track sketch",
    "deep": "use a deep model, such as en-deep, or train one with --track deep",
    "shallow": "use a shallow model, such as en or fr, or convert the input with `prepare --track deep`",
}
_HELD_IN = {Part.FORMS: "forms", Part.CONTRACTIONS: "contractions", Part.SPACES: "spaces"}


class Realizer:
    """Turns trees into sentences. Get one from `load`.

    `keep` names what stays as the rows of a parsed sentence have it, beyond its names, lists, capitals and numbers:
    "lists", "order", "forms". With "nothing", not even those do. Without `spaced` the work stops at the tokens.
    """

    def __init__(self, model: Model, name: str = "the model") -> None:
        self.name = name
        self.track: Track = model.about["track"]
        self.language: str | None = model.about["language"]
        self.watch: TreeWatch | None = None  # warns if the input does not fit the model
        self._known_features = frozenset(model.about.get("seen", {}).get("features", ()))
        try:
            self.stages: list[tuple[str, Stage]] = [
                (each.task, stage_class(each.task, each.settings)(Weights(each.weights), each.settings, each.tables))
                for each in model.stages
            ]
        except (ValueError, KeyError) as error:
            raise InputError(f"{name} is damaged: {error}") from None
        self._grammar = cache(partial(grammar_for, [each.tables for each in model.stages], self.language))
        self.runner = Runner(self.stages, self.language)
        if self.track == "sketch" and (self.runner.needs or not self.expansion or len(self.stages) == 1):
            raise InputError(f"{name} lacks stages that a sketch needs: finish its training")

    @property
    def expansion(self) -> "Expansion | None":
        """The first stage of a sketch model."""
        _, first = self.stages[0]
        return cast("Expansion", first) if Part.TREE in first.supplies else None

    def realize(self, source: Source, *, spaced: bool = True, keep: Kept = ()) -> Draft:
        return self.realize_all([source], spaced=spaced, keep=keep)[0]

    def realize_all(self, sources: Iterable[Source], *, spaced: bool = True, keep: Kept = ()) -> list[Draft]:
        """As `realize` for each, but faster. It also takes a parser's whole document."""
        return [result.sentence for result in self.best(sources, spaced=spaced, keep=keep)]

    def nbest(self, source: Source, count: int, *, spaced: bool = True, keep: Kept = ()) -> list[Scored]:
        """Up to `count` different sentences, of which the first is that of `realize`.

        A score is the order's, less what the function words and forms are behind the best ones.
        """
        return [(each.score, each.sentence) for each in self.several_best(source, count, spaced=spaced, keep=keep)]

    def sample(
        self,
        source: Source,
        count: int,
        *,
        temperature: float = 1.0,
        seed: int = 1,
        spaced: bool = True,
        keep: Kept = (),
    ) -> list[Scored]:
        """`count` sentences whose orders are drawn independently, each with the log-probability of its draw."""
        results = self.drawn(source, count, temperature=temperature, seed=seed, spaced=spaced, keep=keep)
        return [(each.score, each.sentence) for each in results]

    def trace(self, source: Source, *, keep: Kept = ()) -> list[tuple[str, Draft]]:
        """The sentence after each stage."""
        return self.steps_of(self.best([source], keep=keep)[0])

    def run(self, source: Source) -> Draft:
        """The model's own stages and no more: unlike `realize`, it does not fall back on Moses for spacing."""
        own = [step for step in self.runner.steps if step.stage]
        return strategies.best(self.runner, own, [self.admit(source)])[0].sentence

    def order(self, source: Source, *, keep: Kept = ()) -> Draft:
        """The work of the ordering stages alone."""
        ordering = list(takewhile(lambda step: step.supplies & {Part.TREE, Part.ORDER}, self.runner.steps))
        return strategies.best(self.runner, ordering, [self.admit(source, keep)])[0].sentence

    def best(self, sources: Iterable[Source], *, spaced: bool = True, keep: Kept = ()) -> list[Result]:
        keep = checked_keep(keep)
        drafts = [self.admit(source, keep) for source in sentences_of(sources)]
        return strategies.best(self.runner, self.runner.route(spaced=spaced), drafts)

    def several_best(self, source: Source, count: int, *, spaced: bool = True, keep: Kept = ()) -> list[Result]:
        count, route = checked_number("count", count, int, Range(1)), self.runner.route(spaced=spaced)
        if self.runner.judge:  # it reads whole sentences
            route = self.runner.steps
        return strategies.several_best(self.runner, route, self.admit(source, keep), count)

    def drawn(
        self, source: Source, count: int, *, temperature: float, seed: int, spaced: bool = True, keep: Kept = ()
    ) -> list[Result]:
        count, seed = checked_number("count", count, int, Range(0)), checked_number("seed", seed, int, Range(0))
        temperature = checked_number("temperature", temperature, float, _TEMPERATURES)
        self._crf()
        draft = self.admit(source, keep)
        return strategies.drawn(self.runner, self.runner.route(spaced=spaced), draft, count, temperature, seed)

    def steps_of(self, result: Result) -> list[tuple[str, Draft]]:
        """Each stage's task and its draft, for a result that was spaced."""
        steps = zip(self.runner.steps, result.trail[1:])
        return [(step.task, draft) for step, draft in steps if step.task and draft.order is not None]

    def stage_scores(self, references: Sequence[Reference]) -> dict[str, tuple[str, float]]:
        """Each stage's measure and score with all earlier stages gold, as in the paper's tables 3 and 4."""
        scores = {}
        for task, stage in self.stages:
            if not (usable := list(filter(stage.can_learn_from, references))):
                raise InputError(f"the file lacks what {task} is scored against: use a UD file, or an aligned one")
            scores[task] = stage.measure, stage.score(usable)
        return scores

    def order_score(self, draft: Draft) -> float:
        """What the ordering model makes of a draft's order; higher is better."""
        return self._orderer().order_score(draft)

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
        projective = is_projective(given.tree, order)
        return Likelihood(distribution.log_probability(order), distribution.entropy, distribution.exact, projective)

    def edit(self, source: Source, keep: Kept) -> "Edit":
        """The rows of a parsed sentence, with the pins that keep these of them."""
        from imsurreal.inputs.edit import Edit

        keep = checked_keep(keep)
        if self.track != "shallow" and not (self.expansion and keep >= {Keep.ORDER, Keep.FORMS}):
            raise SettingError(
                f"only a shallow model can keep what the rows say, and {self.name} is a {self.track} one"
                + ", which can keep order and forms only together" * bool(self.expansion)
            )
        if isinstance(source, dict) or (isinstance(source, Sentence) and source.format == "json"):
            raise InputError("a sketch has no rows to keep: its lists and forms always stand")
        if isinstance(source, Tree | Draft):
            raise InputError("a Tree has no rows whose order or forms could be kept: pass a conllu.TokenList")
        sentence = source if isinstance(source, Sentence) else from_token_list(source)
        if not isinstance(source, Sentence | list):
            mark_misfits(sentence, self._misfits)
        knowledge = Knowledge(self._known_features, self._misfits, self._grammar)
        return Edit(sentence, keep, language_rules(self.language), knowledge)

    def _misfits(self, word: Word, form: str) -> list[str]:
        return [name for _, stage in self.stages for name in stage.misfits(word, form)]

    def admit(self, source: Source, keep: Kept = ()) -> Draft:
        """The input as a draft with pins, if this model can work on it."""
        draft = self._as_draft(source, checked_keep(keep) if keep else frozenset())
        is_edit = self.expansion and draft.tree.pins.wording  # a sketch model has the grammar for one
        if (track := draft.tree.track) and track != self.track and not is_edit:
            raise InputError(f"this is a {track} tree, but {self.name} is a {self.track} model: {_RIGHT_MODEL[track]}")
        if self.watch and not self.expansion:
            self.watch(draft.tree)
        if Part.ORDER not in self.runner.needs:
            tree = draft.tree if draft.order is None else draft.tree.without_added()
            draft = Draft(with_negation_words(tree, language_rules(self.language)) if self.track == "deep" else tree)
        elif draft.order is None:
            if not pinned_order(draft.tree):
                raise InputError(f"{self.name} has no ordering stage: give it the output of `pred` with one that has")
            draft = Draft(draft.tree, pinned_order(draft.tree))
        for part in self.runner.needs & _HELD_IN.keys():
            if getattr(draft, _HELD_IN[part]) is None:
                raise InputError(f"{self.name} needs {_HELD_IN[part]}, which none of its stages gives: see `pred`")
        return draft

    def _as_draft(self, source: Source, keep: frozenset[Keep]) -> Draft:
        if keep - {Keep.NOTHING}:
            return Draft(self.edit(source, keep).tree)
        if isinstance(source, dict):
            return Draft(Sketch.of(source))
        if isinstance(source, Tree):
            source = Draft(source)
        if isinstance(source, Draft):
            return replace(source, tree=blind(source.tree)) if keep else source
        if isinstance(source, Sentence) and source.format != "ud":
            return source.draft
        sentence = source if isinstance(source, Sentence) else from_token_list(source)
        if not keep and isinstance(source, list) and is_marked(sentence):  # as `edit` leaves it
            return Draft(self.edit(sentence, (Keep.ORDER, Keep.FORMS)).tree)
        return Draft(sentence.tree if keep else default_tree(sentence))

    def obey(self, dictionary: Dictionary) -> None:
        """Let these forms overrule the model's from now on."""
        obeying = [stage for _, stage in self.stages if stage.obey(dictionary)]
        if not obeying:
            raise SettingError(f"{self.name} does not inflect, so it has no use for a dictionary")

    def _orderer(self) -> Order:
        for _, stage in self.stages:
            if stage.starts_from_tree() and isinstance(stage, Order):
                return stage
        raise InputError(f"{self.name} has no ordering stage")

    def _crf(self) -> TspOrder:
        stage = self._orderer()
        if not (isinstance(stage, TspOrder) and stage.gives_probabilities):
            raise SettingError(f"{self.name} gives no probabilities: they need the task tsp of the recipe default")
        return stage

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
