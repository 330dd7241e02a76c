"""Trains the stages that a treebank needs into one model file."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.files import FilePath
from imsurreal.formats.names import language_of, treebank_of
from imsurreal.formats.reader import Format
from imsurreal.model_file import Model, load_model, save_model
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.stages import stage_class
from imsurreal.stages.base import Part
from imsurreal.syntax.tree import Track
from imsurreal.training.data import TrainingData, load_data
from imsurreal.training.extra import ExtraData
from imsurreal.training.loop import Progress, StageJob, train_stage
from imsurreal.training.processes import run_isolated
from imsurreal.training.recipes import Changes, Recipe, check_changes, find_recipe, in_pipeline_order
from imsurreal.version import VERSION

log = logging.getLogger(__name__)

FEW_TAGS = 60  # a treebank with fewer combinations of tags and features hardly marks agreement
WORTH_KEEPING = 0.1  # the gain in dev BLEU that a stage on trial must bring


@dataclass(frozen=True)
class TrainingResult:
    model: Model
    steps: dict[str, int]  # by task, stages that were tried and dropped included
    cpu_seconds: dict[str, float]  # the same; kept out of the model, so that a seed gives the same bytes


def train(
    train_files: Sequence[FilePath] | FilePath,
    model_file: FilePath,
    dev_file: FilePath | None = None,
    *,
    recipe: str = "default",
    track: Track | None = None,
    tasks: Sequence[str] | None = None,
    language: str | None = None,
    seed: int = 1,
    jobs: int = 1,
    changes: Changes | None = None,
    treebank_embedding: bool | None = None,
    extra_file: FilePath | None = None,
    extra_ratio: float = 1.0,
    first_train: int | None = None,
    first_extra: int | None = None,
    file_format: Format | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TrainingResult:
    """Train a model and write it to `model_file`. `changes` overrides the recipe's Settings in every stage.

    Checkpoints are kept in the folder `model_file`.partial until the end, and the same call resumes from them.
    """
    chosen, changes = find_recipe(recipe), dict(changes or {})
    check_changes(changes)
    asked = None if tasks is None else in_pipeline_order(tuple(tasks))
    paths = [train_files] if isinstance(train_files, str | os.PathLike) else list(train_files)
    for task in asked or ():
        stage_class(task, chosen.settings(task, changes))
    if not paths:
        raise SettingError("at least one train file is needed")
    language = next((language_of(name) for name in (language, *map(treebank_of, paths)) if name), None)
    separate = chosen.treebank_embedding if treebank_embedding is None else treebank_embedding
    _check_writable(model_file, [*paths, dev_file, extra_file])

    data = load_data(paths, dev_file, track, separate=separate, first=first_train, file_format=file_format)
    extra = ExtraData(extra_file, data.treebanks[0], data.track, extra_ratio, first_extra) if extra_file else None
    for task in asked or ():
        if (own := stage_class(task).track) not in (None, data.track):
            raise SettingError(f"{task} can only work on {own} trees: give {own} files, or --track {own}")
    about: dict[str, Any] = {"version": VERSION, "recipe": recipe, "track": data.track, "language": language}
    about |= {"seed": seed} | data.record | ({"extra": extra.record()} if extra else {})
    changes |= {"language": language, "treebanks": len(data.treebanks) + bool(extra and separate)}

    folder = Path(f"{os.fspath(model_file)}.partial")
    folder.mkdir(exist_ok=True)
    tags = {(word.upos, word.xpos, word.features) for each in data.treebanks[0] for word in each.tree.words}
    stage_jobs, bare_tags = [], data.track == "deep" or len(tags) < FEW_TAGS
    for task in asked or needed_tasks(chosen, data):
        settings = chosen.settings(task, changes, bare_tags=bare_tags)
        fingerprint = hashlib.sha256(json.dumps([about, task, asdict(settings)]).encode()).hexdigest()
        stage_jobs.append(StageJob(task, settings, seed, folder / f"{task}.safetensors", fingerprint))
    log.info(
        "Training %s on %s sentences", "+".join(job.task for job in stage_jobs), f"{sum(map(len, data.treebanks)):,}"
    )

    def listen(progress: Progress) -> None:
        if progress.score:
            log.info(
                "%s: step %s of %s, %s", progress.task, f"{progress.step:,}", f"{progress.steps:,}", progress.score
            )
        if on_progress:
            on_progress(progress)

    try:
        run_isolated([partial(train_stage, job, data, extra) for job in stage_jobs], jobs, listen)
        checkpoints = {job.task: load_model(job.checkpoint) for job in stage_jobs}
        model = Model([checkpoint.stages[0] for checkpoint in checkpoints.values()], about)
        model = _score(model, data, chosen.on_trial if asked is None and chosen.on_trial in checkpoints else None)
        save_model(model, model_file)
    except BaseException:
        _keep_best(stage_jobs, about, Path(model_file), folder)
        raise
    shutil.rmtree(folder)
    steps, seconds = ({task: each.about[key] for task, each in checkpoints.items()} for key in ("step", "cpu_seconds"))
    return TrainingResult(model, steps, seconds)


def needed_tasks(recipe: Recipe, data: TrainingData) -> list[str]:
    """The recipe's stages, less those for which the treebank has no use or the files no data."""
    own, needed = data.treebanks[0], []
    for task in recipe.tasks:
        stage = stage_class(task)
        if stage.track not in (None, data.track) or not stage.is_needed(own, data.dev):
            continue
        if task != recipe.on_trial or stage.is_worth_trying(own):
            needed.append(task)
    return needed


def _check_writable(model_file: FilePath, inputs: Sequence[FilePath | None]) -> None:
    """Fail before the work, not after it."""
    if model_file == "-":
        raise SettingError("a model cannot go to standard output: give a file name")
    path = Path(model_file)
    if path.is_dir():
        raise InputError(f"cannot write {model_file}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {model_file}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write {model_file}: the folder is read-only")
    if path.resolve() in [Path(each).resolve() for each in inputs if each]:
        raise SettingError(f"the model would overwrite its own data, {model_file}")


def _dev_bleu(model: Model, data: TrainingData, report: object) -> float:
    from imsurreal.realizer import Realizer

    realizer = Realizer(model)
    supplied = {part for _, stage in realizer.stages for part in stage.supplies}
    drafts = [realizer.realize(reference.tree, spaced=False) for reference in data.dev]
    golds = [each.gold if Part.FUNCTION_WORDS in supplied else each.ordered for each in data.dev]
    if Part.FORMS in supplied:
        return corpus_bleu([" ".join(each.gold.tokens) for each in data.dev], [" ".join(d.tokens) for d in drafts])
    return corpus_bleu([" ".join(gold.lemmas) for gold in golds], [" ".join(draft.lemmas) for draft in drafts])


def _score(model: Model, data: TrainingData, on_trial: str | None) -> Model:
    """Add the whole pipeline's dev BLEU, and drop the stage on trial if it does not earn its place."""
    if not stage_class(model.stages[0].task).starts_from_tree():
        return model
    rivals = [model]
    if on_trial:
        rivals.append(replace(model, stages=[stage for stage in model.stages if stage.task != on_trial]))
    scores = run_isolated([partial(_dev_bleu, rival, data) for rival in rivals], 1, print)
    about: dict[str, Any] = dict(model.about)
    winner = 0
    if on_trial:
        winner = int(scores[0] - scores[1] < WORTH_KEEPING)
        verdict = "left out" if winner else "kept"
        about[on_trial] = f"{verdict}: dev BLEU {scores[0]:.2f} with it, {scores[1]:.2f} without"
        log.info("The %s stage is %s", on_trial, about[on_trial])
    log.info("Dev BLEU of the whole model: %.2f", scores[winner])
    return Model(rivals[winner].stages, about | {"dev_bleu": round(scores[winner], 2)})


def _keep_best(jobs: Sequence[StageJob], about: dict[str, Any], path: Path, folder: Path) -> None:
    """Write the best of each stage so far. A finished model of the same name is left whole."""
    stages = [checkpoint.stages[0] for job in jobs if (checkpoint := job.load_checkpoint())]
    if not stages:
        if not any(folder.iterdir()):
            folder.rmdir()
        return
    try:
        replaceable = not path.exists() or load_model(path).about.get("unfinished")
    except InputError:
        replaceable = False
    path = path if replaceable else folder / "best.safetensors"
    save_model(Model(stages, about | {"unfinished": True}), path)
    log.info("The best model so far is in %s. Run the same command again to resume.", path)
