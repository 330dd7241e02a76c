"""The stages of the pipeline. Each takes a draft and returns a fuller one; `base.Stage` has what they share."""

from typing import TYPE_CHECKING

from imsurreal.errors import InputError
from imsurreal.system.registry import Registry

if TYPE_CHECKING:
    from imsurreal.settings import Settings
    from imsurreal.stages.base import Stage

# By task name, in pipeline order. They are imported on demand, as they start DyNet.
STAGES = Registry(
    "stage",
    "imsurreal.stages.base:Stage",
    {
        "expand": "imsurreal.stages.expand.stage:Expansion",
        "tsp": "imsurreal.stages.order.punctuation.stage:PunctuatingOrder",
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


def place_of(task: str) -> tuple[int, list[str]]:
    """Tasks run in the order of this key. An installed stage names the one that it follows."""
    chain: list[str] = []
    while STAGES.is_installed(task):
        chain.insert(0, task)
        if (after := STAGES[task].after) not in STAGES or after in chain:
            wanted = f"the task that it follows, such as 'inf', and not {after!r}"
            raise InputError(f"the stage {task} of {STAGES.origin(task)} cannot be used: its `after` must be {wanted}")
        task = after
    return list(STAGES).index(task), chain


def is_built_in(task: str) -> bool:
    return STAGES.origin(task) is None


def stage_class(task: str, settings: "Settings | None" = None) -> "type[Stage]":
    """The class that does a task. Only with `settings` is it sure to be the one that can be built from them."""
    return STAGES[task] if settings is None else STAGES[task].variant(settings)
