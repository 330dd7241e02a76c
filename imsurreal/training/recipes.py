"""The three recipes: named choices of settings over the same code."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from imsurreal.errors import SettingError
from imsurreal.settings import DECODERS, ENCODERS, FEATURES, Settings
from imsurreal.stages import ORDERING, STAGES

Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Recipe:
    ordering: str  # the task that orders words
    swap: str  # "never", "always", or "if it helps"
    learned_spacing: bool
    treebank_embedding: bool  # else several treebanks are concatenated
    common: Settings
    by_task: Mapping[str, Changes] = field(default_factory=dict)
    second_pass: bool = False  # order a deep sentence again after completion
    bare_inflection: Changes = field(default_factory=dict)  # where the tags do not give agreement, and the tree must

    def settings(self, task: str, changes: Changes, *, bare_tags: bool = False) -> Settings:
        layers = [self.by_task.get(task, {}), self.bare_inflection if bare_tags and task == "inf" else {}]
        if "max_step" in changes:
            layers.append({"epochs": None})
        return replace(self.common, **{name: value for layer in (*layers, changes) for name, value in layer.items()})


# Case and spacing hang on the tokens around, so a small network with no tree encoder does as well as a large one.
_SURFACE = {"encoder": "words", "features": ("upos", "label"), "width": 48, "dropout": 0.1, "bare_share": 0.0}
_OURS = Settings(
    dropout=0.3,
    rare_dropout=2.0,
    bare_share=0.1,
    learning_rate=0.003,
    decay=True,
    sentences_per_update=4,
    epochs=15,
    max_step=300_000,
    eval_every=None,
)
_TSP = {"learning_rate": 0.002, "word_dropout": 0.2}
_OURS_BY_TASK: dict[str, Changes] = {
    "tsp": _TSP | {"max_step": 160_000},
    "tsp-full": _TSP,
    "tsp2": _TSP | {"max_step": 90_000},
    "lin": {"epochs": 8, "max_step": 80_000},
    "lin-full": {"epochs": 8, "max_step": 80_000},
    "swap": {"width": 64, "dropout": 0.2, "epochs": 6, "max_step": 40_000},
    "gen": {"dropout": 0.15, "epochs": 12, "max_step": 100_000, "insertion_bonus": 0.8},
    "inf": {"encoder": "words", "width": 64, "dropout": 0.15, "epochs": 12, "max_step": 80_000},
    "con": _SURFACE | {"epochs": 5, "max_step": 30_000},
    "case": _SURFACE | {"epochs": 5, "max_step": 50_000},
    "space": _SURFACE | {"epochs": 8, "max_step": 60_000},
}
# A network that must also find agreement in the tree learns less of the next word's first letter.
_BARE_INFLECTION = {"encoder": "tree", "sandhi": True}
_PAPERS = Settings(
    context="bilstm", speller="steps", joint_sides=False, global_loss=False, head_vector=False, exact_limit=0, width=128
)
# The papers score lower-cased text and have no case stage. Ours is added so that their output can be read.
_PAPERS_BY_TASK: dict[str, Changes] = {
    "case": {name: getattr(_OURS, name) for name in Settings.__dataclass_fields__} | dict(_OURS_BY_TASK["case"]),
    "space": {name: getattr(_OURS, name) for name in Settings.__dataclass_fields__} | dict(_OURS_BY_TASK["space"]),
}

RECIPES = {
    "default": Recipe("tsp", "if it helps", True, True, _OURS, _OURS_BY_TASK, True, _BARE_INFLECTION),
    "sr19": Recipe(
        "lin",
        "never",
        False,
        False,
        replace(
            _PAPERS,
            features=("lemma", "upos", "xpos", "label", "morph"),
            concatenate=True,
            morphology="lstm",
            encoder="tree-attention",
        ),
        _PAPERS_BY_TASK,
    ),
    "thesis": Recipe(
        "tsp",
        "always",
        False,
        False,
        replace(_PAPERS, features=("lemma", "upos", "label", "morph", "char"), morphology="bilstm", word_dropout=0.01),
        _PAPERS_BY_TASK,
    ),
}


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise SettingError(f"there is no recipe {name!r}: choose from {', '.join(RECIPES)}")
    return RECIPES[name]


def check_choices(kind: str, chosen: tuple[str, ...], known: tuple[str, ...]) -> None:
    if unknown := [name for name in chosen if name not in known]:
        raise SettingError(f"there is no {kind} {unknown[0]!r}: choose from {', '.join(known)}")


def check_changes(changes: Changes) -> None:
    check_choices("setting", tuple(changes), tuple(Settings.__dataclass_fields__))
    check_choices("feature", changes.get("features", ()), FEATURES)
    check_choices("decoder", changes.get("decoders", ()), DECODERS)
    check_choices("encoder", (changes.get("encoder", "tree"),), ENCODERS)
    if changes.get("decoders") == ():
        raise SettingError("at least one decoder is needed")


def in_pipeline_order(tasks: tuple[str, ...]) -> list[str]:
    check_choices("task", tasks, tuple(STAGES))
    if not tasks:
        raise SettingError("at least one task is needed")
    if len(ordering := sorted(set(tasks) & set(ORDERING))) > 1:
        raise SettingError(f"a model orders words in one way: choose one of {' and '.join(ordering)}")
    return [task for task in STAGES if task in tasks]
