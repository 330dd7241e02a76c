"""The stages of the pipeline. Each takes a draft and returns a fuller one; `base.Stage` has what they share."""

from importlib import import_module
from typing import TYPE_CHECKING

from imsurreal.errors import SettingError

if TYPE_CHECKING:
    from imsurreal.settings import Settings
    from imsurreal.stages.base import Stage

# By task name, in pipeline order. Our own classes are imported on demand, as they start DyNet.
STAGES: "dict[str, str | type[Stage]]" = {
    "expand": "expand.Expansion",
    "tsp": "tsp.TspOrder",
    "tsp-sketch": "sketch_order.SketchOrder",
    "tsp-full": "tsp.SentenceTspOrder",
    "lin": "beam.BeamOrder",
    "lin-full": "beam.SentenceBeamOrder",
    "swap": "swap.Swap",
    "gen": "complete.Completion",
    "tsp2": "second_pass.SecondPass",
    "inf": "inflect.Inflection",
    "con": "contract.Contraction",
    "case": "case.Casing",
    "space": "space.Spacing",
    "write": "write.Writing",
}


def register_stage(task: str, stage: "type[Stage]", *, after: str) -> None:
    """Make a stage known under a task name, to run right after the task `after`. Registering again replaces it."""
    if after not in STAGES or after == task:
        raise SettingError(f"there is no other task {after!r}: choose from {', '.join(STAGES)}")
    entries = [entry for entry in STAGES.items() if entry[0] != task]
    entries.insert([name for name, _ in entries].index(after) + 1, (task, stage))
    STAGES.clear()
    STAGES.update(entries)


def stage_class(task: str, settings: "Settings | None" = None) -> "type[Stage]":
    """The class that does a task. Only with `settings` is it sure to be the one that can be built from them."""
    found = STAGES[task]
    if isinstance(found, str):
        module, name = found.split(".")
        found = getattr(import_module(f"imsurreal.stages.{module}"), name)
    assert not isinstance(found, str)
    return found if settings is None else found.variant(settings)
