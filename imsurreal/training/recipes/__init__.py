"""The recipes: named choices of stages and settings over the same code."""

from collections.abc import Mapping

from imsurreal.errors import SettingError
from imsurreal.settings import Settings
from imsurreal.stages import STAGES, place_of, stage_class
from imsurreal.syntax.tree import Track
from imsurreal.training.recipes.default import DEFAULT, SKETCH
from imsurreal.training.recipes.papers import SR19, SR19_STRICT, THESIS
from imsurreal.training.recipes.recipe import Changes, Recipe

__all__ = ["RECIPES", "Changes", "Recipe", "check_changes", "check_choices", "find_recipe", "in_pipeline_order"]

RECIPES: dict[str, Recipe] = {"default": DEFAULT, "sr19": SR19, "sr19-strict": SR19_STRICT, "thesis": THESIS}
_OF_THE_DATA = {"language": "the argument language, or from the data", "treebanks": "the train and extra files"}


def find_recipe(name: str, track: Track | None = None) -> Recipe:
    check_choices("recipe", (name,), tuple(RECIPES))
    if track == "sketch" and RECIPES[name] is not DEFAULT:
        raise SettingError(f"the recipe {name} has no sketch track: use the recipe default")
    return SKETCH if track == "sketch" else RECIPES[name]


def check_choices(kind: str, chosen: tuple[str, ...], known: tuple[str, ...]) -> None:
    if unknown := [name for name in chosen if name not in known]:
        raise SettingError(f"there is no {kind} {unknown[0]!r}: choose from {', '.join(known)}")


def check_changes(changes: Changes) -> None:
    if not isinstance(changes, Mapping):
        raise SettingError(f"changes must be a dict of settings, not {changes!r}")
    for name, source in _OF_THE_DATA.items():
        if name in changes:
            raise SettingError(f"the setting {name} cannot be changed: it follows from {source}")
    Settings.from_json(changes)


def in_pipeline_order(tasks: tuple[str, ...]) -> list[str]:
    check_choices("task", tasks, tuple(STAGES))
    if not tasks:
        raise SettingError("at least one task is needed")
    if len(ordering := sorted(task for task in set(tasks) if stage_class(task).starts_from_tree())) > 1:
        raise SettingError(f"a model orders words in one way: choose one of {' and '.join(ordering)}")
    return sorted(set(tasks), key=place_of)
