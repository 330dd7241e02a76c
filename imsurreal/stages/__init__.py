"""The stages of the pipeline. Each takes a draft and returns a fuller one; `base.Stage` has the verbs they share."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from imsurreal.stages.base import Stage

# By task name, in pipeline order. The classes are imported on demand, as they start DyNet.
STAGES = {
    "tsp": "tsp.TspOrder",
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
}
ORDERING = ("tsp", "tsp-full", "lin", "lin-full")  # a model has at most one of these


def stage_class(task: str) -> "type[Stage]":
    module, name = STAGES[task].split(".")
    return getattr(import_module(f"imsurreal.stages.{module}"), name)
