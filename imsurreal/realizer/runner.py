"""The one way through a model's stages. Each step offers its decisions, within the pins, and a strategy takes some."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from imsurreal.languages import language_rules
from imsurreal.languages.moses import moses_spaces
from imsurreal.realizer.language_model.judge import OPTIONS, LanguageModelJudge
from imsurreal.stages.base import Part, Stage
from imsurreal.stages.surface.capitals import with_pinned_capitals
from imsurreal.stages.surface.gaps import ruled_spaces, with_numbers_apart
from imsurreal.stages.wording import Offer, Rewriter
from imsurreal.syntax.decisions import Decisions
from imsurreal.syntax.draft import Draft

_OF_THE_WORDING = (Part.FORMS, Part.CONTRACTIONS, Part.CAPITALS, Part.SPACES)


class Step(NamedTuple):
    """A stage of the model; or a stand-in for one that it lacks, since that one's pins hold all the same."""

    task: str
    supplies: frozenset[Part]
    offer: Offer
    stage: Stage | None = None


class Runner:
    def __init__(self, stages: Sequence[tuple[str, Stage]], language: str | None) -> None:
        self.judge: LanguageModelJudge | None = None
        self.steps = [Step(task, stage.supplies, stage.offer, stage) for task, stage in stages]
        self._language = language_rules(language)
        self.needs = set[Part]()  # of the input, as no earlier stage supplies them
        supplied = set[Part]()
        for place, (_, stage) in enumerate(stages):
            self.needs |= stage.needs - supplied
            supplied |= stage.supplies
            stage.precede([later for _, later in stages[place + 1 :]])
        for rank, part in enumerate(_OF_THE_WORDING):
            if part not in supplied:
                later = (n for n, step in enumerate(self.steps) if step.supplies & set(_OF_THE_WORDING[rank:]))
                task, offer = ("moses", partial(_by_moses, language)) if part is Part.SPACES else ("", _unchanged)
                self.steps.insert(next(later, len(self.steps)), Step(task, frozenset({part}), offer))

    def route(self, *, spaced: bool) -> list[Step]:
        return [step for step in self.steps if spaced or step.supplies != {Part.SPACES}]

    def is_redone(self, step: Step) -> bool:
        """Whether a later step will order the words anew, so that this one's choice does not last."""
        return (
            step.stage is not None
            and step.stage.ranks_orders
            and any(later.stage and later.stage.ranks_orders for later in self._after(step))
        )

    def offer(self, step: Step, draft: Draft, count: int) -> Decisions:
        """The step's decisions, with up to `count` options each. Whichever are taken, the result obeys the pins."""
        pins = draft.tree.pins
        offer = partial(_with_numbers_apart, step.offer) if Part.SPACES in step.supplies else step.offer
        if pins.wording and not step.supplies.isdisjoint(_OF_THE_WORDING):
            return Rewriter(draft, pins.wording, self._language).offer(offer, step.supplies, count)
        if Part.ORDER in step.supplies and step.stage and step.stage.settings.tidy and not pins.domains:
            return offer(draft, count).then(self._reordered)
        if pins.capitals and Part.CAPITALS in step.supplies:
            return offer(draft, count).then(partial(with_pinned_capitals, language=self._language))
        return offer(draft, count)

    def choose(self, step: Step, draft: Draft) -> Draft:
        """The step's best result, in which the language model has a say."""
        if self.judge is None or step.stage is None or self.is_redone(step):
            return self.offer(step, draft, 1).best
        finish = partial(self._finish, self._after(step))
        return self.judge.choose(self.offer(step, draft, OPTIONS), finish, step.stage.sure_margin)

    def _reordered(self, draft: Draft) -> Draft:
        order = self._language.reordered(draft)
        return draft if order == draft.order else replace(draft, order=order)

    def _after(self, step: Step) -> list[Step]:
        return self.steps[self.steps.index(step) + 1 :]

    def _finish(self, steps: Sequence[Step], draft: Draft) -> Draft:
        for step in steps:
            draft = self.offer(step, draft, 1).best
        return draft


def _unchanged(draft: Draft, count: int) -> Decisions:
    return Decisions.settled(draft)


def _by_moses(language: str | None, draft: Draft, count: int) -> Decisions:
    if draft.spaces is not None:
        return Decisions.settled(draft)
    spaces, rules = moses_spaces(draft.tokens, language), language_rules(language)
    if rules.overrules_moses:
        spaces = tuple(own if ruled is None else ruled for own, ruled in zip(spaces, ruled_spaces(draft, rules)))
    return Decisions.settled(replace(draft, spaces=spaces))


def _with_numbers_apart(offer: Offer, draft: Draft, count: int) -> Decisions:
    return offer(draft, count).then(with_numbers_apart)
