"""Which stages read which setting, so that one that would do nothing is refused."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from imsurreal.errors import SettingError
from imsurreal.settings import Settings
from imsurreal.stages import is_built_in
from imsurreal.training.schedule import CHECKS

log = logging.getLogger(__name__)


class Readers(NamedTuple):
    tasks: tuple[str, ...]  # all, if there are none
    condition: str = ""  # in words
    holds: Callable[[Settings], bool] = lambda _: True

    def __str__(self) -> str:
        return f"by {', '.join(self.tasks)} {self.condition}".strip() if self.tasks else self.condition


_TOURS = ("tsp", "tsp-sketch", "tsp-full", "tsp2")
_BEAMS = ("lin", "lin-full")
_AFTER_ORDERING = ("swap", "gen", "inf", "con", "case", "space")
_COUNTING = ("expand", "write")  # these have no network, and read no setting


def _with_feature(name: str) -> Readers:
    return Readers((), f"with the feature {name}", lambda given: name in given.features)


# Every stage with a network reads the settings that are not here.
READERS = {
    "morphology": _with_feature("morph"),
    "word_dropout": _with_feature("lemma"),
    "rare_dropout": _with_feature("lemma"),
    "context": Readers(_AFTER_ORDERING),
    "global_loss": Readers(_TOURS),
    "exact_limit": Readers(_TOURS),
    "head_vector": Readers(("tsp", "tsp-sketch", "tsp2")),
    "punctuates": Readers(("tsp", "tsp2")),
    "bound_marks": Readers(("tsp", "tsp2"), "with punctuates", lambda given: given.punctuates),
    "order_rules": Readers(("tsp", "tsp-sketch", "tsp2")),
    "other_trees": Readers(_TOURS),
    **dict.fromkeys(["beam_size", "decoders", "pointer", "hinge_when_best"], Readers(_BEAMS)),
    "judged": Readers((*_TOURS, *_BEAMS, "swap", "gen")),
    "whole_phrases": Readers(("swap",)),
    **dict.fromkeys(["insertion_bonus", "joint_sides", "side_context"], Readers(("gen",))),
    **dict.fromkeys(["lexicon", "speller"], Readers(("inf", "con"))),
    "whole_words": Readers(
        ("inf",), "with its lexicon and the speller tags", lambda given: given.lexicon and given.speller == "tags"
    ),
    "tidy": Readers(("con", "case", "space")),
    # The first check cannot miss, and the run ends with the last.
    "patience": Readers(
        (),
        f"with eval_every, or if it is under {CHECKS - 1}, as a run otherwise has only {CHECKS} checks",
        lambda given: given.eval_every is not None or given.patience < CHECKS - 1,
    ),
}


def reads(task: str, settings: Settings, name: str) -> bool:
    """A stage from elsewhere is trusted to read whatever it is given."""
    if not is_built_in(task):
        return True
    readers = READERS.get(name, Readers(()))
    return task not in _COUNTING and task in (readers.tasks or (task,)) and readers.holds(settings)


def is_read(name: str, stages: Mapping[str, Settings]) -> bool:
    return any(reads(task, settings, name) for task, settings in stages.items())


def check_read(names: Iterable[str], stages: Mapping[str, Settings], *, lenient: bool = False) -> None:
    """Raise SettingError, or warn if `lenient`, where none of the stages reads one of these settings."""
    for name in names:
        if not is_read(name, stages):
            readers = READERS.get(name, "by stages with a network")
            message = f"the setting {name} does nothing in {'+'.join(stages)}: it is read only {readers}"
            if not lenient:
                raise SettingError(message)
            log.warning("%s", message)
