"""The stages of the pipeline. Each takes a draft and returns a fuller one; `base.Stage` has what they share."""

from typing import TYPE_CHECKING

from imsurreal.system.registry import Registry

if TYPE_CHECKING:
    from imsurreal.settings import Settings
    from imsurreal.stages.base import Stage

# By task name, in pipeline order. They are imported on demand, as they start DyNet.
STAGES = Registry(
    "imsurreal.stages",
    {
        "expand": "imsurreal.stages.expand.stage:Expansion",
        "tsp": "imsurreal.stages.order.tsp:TspOrder",
        "tsp-sketch": "imsurreal.stages.order.sketch:SketchOrder",
        "tsp-full": "imsurreal.stages.order.tsp:SentenceTspOrder",
        "lin": "imsurreal.stages.order.beam:BeamOrder",
        "lin-full": "imsurreal.stages.order.beam:SentenceBeamOrder",
        "swap": "imsurreal.stages.order.move:Move",
        "gen": "imsurreal.stages.complete.stage:Completion",
        "tsp2": "imsurreal.stages.order.second_pass:SecondPass",
        "inf": "imsurreal.stages.inflect.whole_words.stage:WholeWordInflection",
        "con": "imsurreal.stages.contract.sequence:SequenceContraction",
        "case": "imsurreal.stages.surface.case:Casing",
        "space": "imsurreal.stages.surface.space:Spacing",
        "write": "imsurreal.stages.surface.write:Writing",
    },
)


def register_stage(task: str, stage: "type[Stage]", *, after: str) -> None:
    """Make a stage known under a task name, to run right after the task `after`. Registering again replaces it."""
    STAGES.insert(task, stage, after=after)


def is_built_in(task: str) -> bool:
    return STAGES[task].__module__.startswith(f"{__name__}.")


def stage_class(task: str, settings: "Settings | None" = None) -> "type[Stage]":
    """The class that does a task. Only with `settings` is it sure to be the one that can be built from them."""
    return STAGES[task] if settings is None else STAGES[task].variant(settings)
