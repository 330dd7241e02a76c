"""Builds a model and its card from a recipe. Each stage is trained into a file of its own, and these are joined."""

import hashlib
import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from imsurreal.model_file import Model, load_model, save_model
from imsurreal.model_file.card import model_card
from imsurreal.model_file.quantization import rounded
from imsurreal.stages import stage_class
from imsurreal.system.files import write_text
from imsurreal.system.workers import call_isolated
from imsurreal.training.data import read_dev
from imsurreal.training.pipeline import dev_bleus, train
from imsurreal.training.recipes_file import ModelRecipe, StageRecipe
from imsurreal.training.sources import SourceFile
from imsurreal.version import VERSION

log = logging.getLogger(__name__)

Paths = Mapping[SourceFile, Path]
_RECORDS = {"train": "train", "extra": "extra", "dictionary": "dictionaries"}  # by role, its key in `about`


def build_model(
    recipe: ModelRecipe, paths: Paths, out: Path, work: Path, tasks: Collection[str] | None = None
) -> Model | None:
    """Write `out`/NAME/model.safetensors and its card. Stages that `work` holds from an earlier run are used again.

    With `tasks`, no other stage is trained, and the result is None if any is still lacking.
    """
    (folder := work / recipe.name).mkdir(parents=True, exist_ok=True)
    stages, parts = list(map(_with_files_that_it_reads, recipe.stages)), {}
    for stage in stages:
        path = folder / f"{stage.task}-{_fingerprint(stage)}.safetensors"
        if path.exists() and not (part := load_model(path)).about.get("unfinished"):
            log.info("%s: %s is used again; delete it to train the stage anew", recipe.name, path)
            parts[stage.task] = part
        elif tasks is None or stage.task in tasks:
            parts[stage.task] = _trained(stage, paths, path)
    if lacking := [stage.task for stage in stages if stage.task not in parts]:
        log.info("%s is not written, as it still lacks %s", recipe.name, ", ".join(lacking))
        return None

    model = _joined(replace(recipe, stages=stages), list(parts.values()))
    dev = read_dev(paths[stages[0].files["dev"][0]], model.about["track"], model.about["language"])
    model.about["dev_bleu"] = round(call_isolated(partial(dev_bleus, [model], dev.references))[0], 2)
    (out / recipe.name).mkdir(parents=True, exist_ok=True)
    save_model(model, out / recipe.name / "model.safetensors")
    with write_text(out / recipe.name / "README.md") as card:
        card.write(model_card(model, recipe.name))
    return model


def _with_files_that_it_reads(stage: StageRecipe) -> StageRecipe:
    if stage_class(stage.task, stage.settings()).learns_from_dictionary:
        return stage
    return replace(stage, files=stage.files | {"dictionary": []})


def _fingerprint(stage: StageRecipe) -> str:
    """Of all but the code that decides a stage's weights."""
    settings = [stage.settings(bare_tags=bare_tags, deep=deep) for bare_tags, deep in product((False, True), repeat=2)]
    # A setting that a later version adds, and leaves at its default, changes nothing.
    changed = [sorted(vars(each).items() - vars(type(each)()).items()) for each in settings]
    checksums = {role: [file.sha256 for file in files] for role, files in stage.files.items()}
    return hashlib.sha256(repr([VERSION, changed, checksums, stage.options]).encode()).hexdigest()[:8]


def _trained(stage: StageRecipe, paths: Paths, path: Path) -> Model:
    files = {role: [paths[file] for file in named] for role, named in stage.files.items()}
    arguments: dict[str, Any] = {"extra_file": files["extra"], "dictionary": files["dictionary"], **stage.options}
    train(files["train"], path, *files["dev"], tasks=[stage.task], changes=stage.changes, as_part=True, **arguments)
    return load_model(path)


def _joined(recipe: ModelRecipe, parts: Sequence[Model]) -> Model:
    about = {key: parts[0].about[key] for key in ("version", "recipe", "track", "language", "seed")}
    for role, key in _RECORDS.items():
        records: dict[SourceFile, dict[str, Any]] = {}
        for stage, part in zip(recipe.stages, parts):
            for file, record in zip(stage.files[role], part.about.get(key, ())):
                records.setdefault(file, _described(file, record) | {"stages": []})["stages"].append(stage.task)
        if records:
            about[key] = list(records.values())
    about["dev"] = _described(recipe.stages[0].files["dev"][0], parts[0].about["dev"])
    learned_from = recipe.files(_RECORDS)
    about["licences"] = _distinct(file.licences for file in learned_from)
    about["credits"] = _distinct(file.credits for file in learned_from)
    seen = [part.about["seen"] for part in parts]
    about["seen"] = {kind: sorted(_distinct(each[kind] for each in seen)) for kind in seen[0]}
    stages = [part.stages[0] for part in parts]
    for saved in stages if recipe.bits == 8 else ():  # the score is to be that of the weights as they are stored
        saved.weights = rounded(saved.weights)
    return Model(stages, about, bits=recipe.bits)


def _described(file: SourceFile, record: dict[str, Any]) -> dict[str, Any]:
    return record | {"file": file.file, "release": file.release}


def _distinct(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(each for strings in lists for each in strings))
