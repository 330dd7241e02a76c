"""Reads a file such as models/recipes.toml, which describes its own keys."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError, SettingError
from imsurreal.settings import Settings
from imsurreal.training.readers import check_read
from imsurreal.training.recipes import Recipe, check_changes, check_choices, find_recipe, in_pipeline_order
from imsurreal.training.sources import ROLES, SourceFile
from imsurreal.training.tasks import check_pipeline

_OF_MODEL = ("track", "language", "recipe", "seed")  # arguments of `train`, as are the next
_OF_STAGE = ("extra_ratio", "first_train", "first_extra", "treebank_embedding", "skip_invalid")
_STAGE_KEYS = ("train", "extra", "dictionary", "settings", *_OF_STAGE)
_SOURCE_KEYS = ("release", "published", "licences", "credits", "script", *ROLES)


@dataclass(frozen=True)
class StageRecipe:
    task: str
    files: dict[str, list[SourceFile]]  # by role
    changes: dict[str, Any]
    options: dict[str, Any]  # further arguments of `train`

    @property
    def recipe(self) -> Recipe:
        return find_recipe(self.options.get("recipe", "default"), self.options.get("track"))

    def settings(self, *, bare_tags: bool = False, deep: bool = False) -> Settings:
        return self.recipe.settings(self.task, self.changes, bare_tags=bare_tags, deep=deep)


@dataclass(frozen=True)
class ModelRecipe:
    name: str
    stages: list[StageRecipe]
    bits: int

    def files(self, roles: Iterable[str] = ROLES) -> list[SourceFile]:
        return list(dict.fromkeys(file for role in roles for stage in self.stages for file in stage.files[role]))


def read_recipes(path: Path) -> dict[str, ModelRecipe]:
    place = ""
    try:
        contents = tomllib.loads(path.read_text(encoding="utf-8"))
        files, models = dict[tuple[str, str], SourceFile](), {}
        for name, source in contents["sources"].items():
            place = f", source {name}"
            files |= {(name, file.role): file for file in _source_files(name, source, path.parent)}
        for name, model in contents["models"].items():
            place = f", model {name}"
            models[name] = _model(name, model, files)
        return models
    except KeyError as error:
        raise InputError(f"{path}{place}: the key {error} is missing") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}{place}: {error}") from None


def _source_files(name: str, source: Mapping[str, Any], folder: Path) -> list[SourceFile]:
    check_choices("key", tuple(source), _SOURCE_KEYS)
    notices = (tuple(_listed(source.get(key, []))) for key in ("licences", "credits"))
    about: tuple[Any, ...] = source["release"], source["published"], *notices
    about += (folder / source["script"],) if "script" in source else ()
    roles = [role for role in ROLES if role in source]
    return [SourceFile(name, role, source[role]["file"], source[role]["sha256"], *about) for role in roles]


def _model(name: str, model: Mapping[str, Any], files: Mapping[tuple[str, str], SourceFile]) -> ModelRecipe:
    tasks = in_pipeline_order(tuple(model["stages"]))
    check_choices("key", tuple(model), ("stages", "dev", "bits", *_OF_MODEL, *_STAGE_KEYS, *tasks))
    if not isinstance(model["dev"], str):
        raise SettingError(f"dev must name one source, not {model['dev']!r}")
    stages = []
    for task in tasks:
        own = model.get(task, {})
        check_choices(f"key of {task}", tuple(own), _STAGE_KEYS)
        given = {"train": model["train"], **model, **own}
        changes = model.get("settings", {}) | own.get("settings", {})
        check_changes(changes)
        named = {role: [_file(files, each, role) for each in _listed(given.get(role, []))] for role in ROLES}
        options = {key: given[key] for key in (*_OF_MODEL, *_OF_STAGE) if key in given}
        stages.append(StageRecipe(task, named, changes, options))
        check_read(own.get("settings", {}), {task: stages[-1].settings()})
    check_read(model.get("settings", {}), {stage.task: stage.settings() for stage in stages})
    check_pipeline(tasks, stages[0].recipe, model.get("track", "shallow"))
    if (bits := model.get("bits", 8)) not in (8, 16):
        raise SettingError(f"bits must be 8 or 16, not {bits!r}")
    return ModelRecipe(name, stages, bits)


def _file(files: Mapping[tuple[str, str], SourceFile], source: str, role: str) -> SourceFile:
    check_choices(f"{role} source", (source,), tuple(name for name, own in files if own == role))
    return files[source, role]


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
