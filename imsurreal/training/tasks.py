"""Which stages a treebank needs, and whether those that are asked for work together."""

from collections.abc import Sequence

from imsurreal.errors import SettingError
from imsurreal.stages import is_built_in, stage_class
from imsurreal.stages.base import Part
from imsurreal.syntax.tree import Track
from imsurreal.training.data import TrainingData
from imsurreal.training.recipes import Recipe


def needed_tasks(recipe: Recipe, data: TrainingData) -> list[str]:
    """The recipe's stages, less those for which the treebank has no use or the files no data."""
    own, needed = data.treebanks[0], []
    for task in recipe.for_language(data.language).tasks:
        stage = stage_class(task)
        if stage.track not in (None, data.track) or not stage.is_needed(own, data.dev):
            continue
        if task != recipe.on_trial or stage.is_worth_trying(own):
            needed.append(task)
    return needed


def check_pipeline(tasks: Sequence[str], recipe: Recipe, track: Track) -> None:
    """`tasks` are all of a model's, in order. One that orders no tree is for `pred`, whose input supplies the rest."""
    for task in tasks:
        if (own := stage_class(task).track) not in (None, track):
            raise SettingError(f"{task} can only work on {own} trees: give {own} files, or --track {own}")
    if recipe.required and not set(recipe.required) <= set(filter(is_built_in, tasks)) <= set(recipe.tasks):
        others = ", ".join(task for task in recipe.tasks if task not in recipe.required)
        raise SettingError(f"a {track} model needs the tasks {' and '.join(recipe.required)}, and may have {others}")
    if not any(stage_class(task).starts_from_tree() for task in tasks):
        return
    supplied = set[Part]()
    for task in tasks:
        for part in Part:
            if part in stage_class(task).needs - supplied:
                suppliers = [other for other in recipe.tasks if part in stage_class(other).supplies]
                advice = f": add {suppliers[0]} to the tasks" if suppliers else ""
                name = part.name.lower().replace("_", " ")
                raise SettingError(f"{task} needs the {name}, which no stage before it supplies{advice}")
        supplied |= stage_class(task).supplies
