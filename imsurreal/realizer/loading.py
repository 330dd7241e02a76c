"""Opening models for use, alone or together, with their dictionaries and their language model."""

import logging
from collections.abc import Sequence

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.dictionary import read_dictionaries
from imsurreal.model_file import load_model
from imsurreal.realizer.checking.watch import TreeWatch
from imsurreal.realizer.ensemble import Ensemble
from imsurreal.realizer.language_model.judge import DEFAULT_WEIGHT, LanguageModelJudge, checked_weight
from imsurreal.realizer.realizer import Realizer
from imsurreal.system.files import FilePath

log = logging.getLogger(__name__)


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
    realizer.runner.judge = _load_judge(lm, lm_weight)
    return realizer


def _load_judge(lm: FilePath | None, weight: float | None) -> LanguageModelJudge | None:
    if lm is None:
        if weight is not None:
            raise SettingError("a language model's weight needs a language model")
        return None
    weight = DEFAULT_WEIGHT if weight is None else checked_weight(weight)
    from imsurreal.scoring.language_model.reader import LanguageModel  # optional, and slow to import

    return LanguageModelJudge(LanguageModel(lm, rounded=True), weight)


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
        member.runner.judge = judge
    return Ensemble(members) if others and not sum_scores else first
