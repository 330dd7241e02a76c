"""Trains the stages that a treebank needs into one model file."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, get_args

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.dictionary import dictionary_paths, read_dictionaries
from imsurreal.formats.names import treebank_of
from imsurreal.inputs.detection import Format
from imsurreal.languages.codes import language_code
from imsurreal.model_file import Model, SavedStage, load_model, save_model
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.settings import Range, Settings, checked_number
from imsurreal.stages import stage_class
from imsurreal.stages.base import Part
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tree import Track
from imsurreal.system.files import FilePath
from imsurreal.system.workers import Packed, WorkerDiedError, call_isolated, report, run_isolated
from imsurreal.training.checkpoints import Checkpoints
from imsurreal.training.continuation import EarlierModel
from imsurreal.training.data import TrainingData, load_data
from imsurreal.training.extra import ExtraData
from imsurreal.training.loop import Progress, StageJob, train_stage
from imsurreal.training.readers import check_read
from imsurreal.training.recipes import Changes, Recipe, check_changes, check_choices, find_recipe, in_pipeline_order
from imsurreal.training.report import report_lines, sample_of
from imsurreal.training.tasks import check_pipeline, needed_tasks
from imsurreal.version import VERSION

if TYPE_CHECKING:
    from imsurreal.realizer.realizer import Realizer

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
    recipe: str | None = None,
    track: Track | None = None,
    tasks: Sequence[str] | None = None,
    language: str | None = None,
    seed: int = 1,
    jobs: int = 1,
    changes: Changes | None = None,
    treebank_embedding: bool | None = None,
    extra_file: Sequence[FilePath] | FilePath | None = None,
    extra_ratio: float = 1.0,
    first_train: int | None = None,
    first_extra: int | None = None,
    file_format: Format | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    licences: Sequence[str] = (),
    credits: Sequence[str] = (),
    dictionary: Sequence[FilePath] | FilePath = (),
    skip_invalid: bool = False,
    init: FilePath | None = None,
    lenient: bool = False,
    as_part: bool = False,
) -> TrainingResult:
    """Train a model and write it to `model_file`. `changes` overrides the recipe's Settings in every stage.

    Checkpoints are kept in the folder `model_file`.partial until the end, and the same call resumes from them.
    `licences` and `credits`, of the data, are recorded in the model. `dictionary` names files of known forms.
    With `skip_invalid`, a bad tree in any file gets a warning and is left out.
    `init` is a model to continue from. It decides the recipe, which is otherwise `default`, the track and the language.
    A change that no stage reads is an error, or with `lenient` a warning.
    With `as_part`, the stages are to be joined with others, so they need not work by themselves and get no dev BLEU.
    """
    changes = {} if changes is None else changes
    check_changes(changes)
    asked = None if tasks is None else in_pipeline_order(tuple(_checked_strings("tasks", tasks)))
    seed = checked_number("seed", seed, int, Range(0))
    jobs = checked_number("jobs", jobs, int, Range(1))
    extra_ratio = checked_number("extra_ratio", extra_ratio, float, Range(0))
    if first_train is not None:
        first_train = checked_number("first_train", first_train, int, Range(1))
    if first_extra is not None:
        first_extra = checked_number("first_extra", first_extra, int, Range(1))
    if track is not None:
        check_choices("track", (track,), get_args(Track))
    if file_format is not None:
        check_choices("file_format", (file_format,), get_args(Format))
    _check("language", language, isinstance(language, str | None), "a code or a name, such as 'en'")
    _check("treebank_embedding", treebank_embedding, treebank_embedding in (None, True, False), "True or False")
    _check("on_progress", on_progress, on_progress is None or callable(on_progress), "a function")
    notices = {"licences": _checked_strings("licences", licences), "credits": _checked_strings("credits", credits)}
    _check("skip_invalid", skip_invalid, skip_invalid in (True, False), "True or False")
    _check("model_file", model_file, isinstance(model_file, str | os.PathLike), "a path")
    _check("dev_file", dev_file, isinstance(dev_file, str | os.PathLike | None), "one path")
    extra_paths = _checked_paths("extra_file", () if extra_file is None else extra_file)
    if not (paths := _checked_paths("a train file", train_files)):
        raise SettingError("at least one train file is needed")
    _check("init", init, isinstance(init, str | os.PathLike | None), "a model's path or name")
    named = language or next(filter(None, map(treebank_of, paths)), None)
    language = language_code(named) if named else None
    if earlier := None if init is None else EarlierModel(init):
        recipe, track, language = map(earlier.own, ("recipe", "track", "language"), (recipe, track, language))
    chosen = find_recipe(recipe := "default" if recipe is None else recipe, track)
    for task in asked or ():
        stage_class(task, chosen.settings(task, changes))
    separate = chosen.treebank_embedding if treebank_embedding is None else treebank_embedding
    checkpoints = Checkpoints(model_file)
    inputs = [*paths, dev_file, *extra_paths, *dictionary_paths(dictionary)]
    checkpoints.check_writable([*inputs, earlier.path if earlier else None])
    known_forms = read_dictionaries(dictionary)

    with checkpoints.locked():
        data = load_data(
            paths,
            dev_file,
            track,
            separate=separate,
            first=first_train,
            file_format=file_format,
            language=language,
            skip_invalid=skip_invalid,
        )
        about: dict[str, Any] = {"version": VERSION, "recipe": recipe, "track": data.track, "language": data.language}
        about |= {"seed": seed} | data.record
        if known_forms:
            data.dictionary, about["dictionaries"] = known_forms, known_forms.records
        extra = None
        if extra_paths:
            extra = ExtraData(extra_paths, data.treebanks[0], data.track, extra_ratio, first_extra, skip_invalid)
            about["extra"] = extra.records()
        planned = asked or (earlier.tasks_for(data) if earlier else needed_tasks(chosen, data))
        if not planned:
            raise InputError(f"the train and dev files have nothing to teach the stages of {init}")
        treebanks = len(data.treebanks) + bool(extra and separate)
        settings = _settings(planned, chosen, {**changes, "language": data.language, "treebanks": treebanks}, data)
        if earlier:
            about["init"] = earlier.record()
            settings = {task: earlier.settings(task, fresh, changes) for task, fresh in settings.items()}
            data = data.without_contractions() if earlier.splits_contractions(planned) else data
        if not as_part:
            check_pipeline(earlier.tasks_with(planned) if earlier else planned, chosen, data.track)
            check_read(changes, settings, lenient=lenient)
        if known_forms and not any(stage_class(*stage).learns_from_dictionary for stage in settings.items()):
            raise SettingError("a dictionary serves only the inf stage of the default recipe, with its lexicon")
        stage_jobs = [_job(task, own, about, checkpoints, earlier) for task, own in settings.items()]
        about |= notices | {"seen": data.seen()}  # these change no weight, so the fingerprints leave them out

        def model_of(stages: list[SavedStage]) -> Model:
            return earlier.completed(Model(stages, about)) if earlier and stages else Model(stages, about)

        checkpoints.prepare(job.task for job in stage_jobs)
        try:
            _train_stages(stage_jobs, data, extra, jobs, on_progress)
            trained = {job.task: load_model(job.checkpoint) for job in stage_jobs}
            model = model_of([checkpoint.stages[0] for checkpoint in trained.values()])
            if not as_part:
                is_on_trial = not (asked or earlier) and chosen.on_trial in trained
                model = _score(model, data, chosen.on_trial if is_on_trial else None, has_extra=bool(extra))
            save_model(model, model_file)
        except BaseException:
            best = [checkpoint.stages[0] for job in stage_jobs if (checkpoint := job.load_checkpoint())]
            checkpoints.keep_best(model_of(best))
            raise
        checkpoints.clear()
    steps, seconds = ({task: each.about[key] for task, each in trained.items()} for key in ("step", "cpu_seconds"))
    return TrainingResult(model, steps, seconds)


def _check(name: str, value: object, is_right: bool, wanted: str) -> None:
    if not is_right:
        raise SettingError(f"{name} must be {wanted}, not {value!r}")


def _checked_strings(name: str, given: Iterable[str]) -> list[str]:
    _check(name, given, isinstance(given, Iterable) and not isinstance(given, str), "a list of strings")
    strings = list(given)
    _check(name, strings, all(isinstance(each, str) for each in strings), "a list of strings")
    return strings


def _checked_paths(name: str, given: Sequence[FilePath] | FilePath) -> list[FilePath]:
    is_single = isinstance(given, str | os.PathLike) or not isinstance(given, Iterable)
    paths: list[Any] = [given] if is_single else list(given)  # type: ignore[arg-type]
    for path in paths:
        _check(name, path, isinstance(path, str | os.PathLike), "a path")
    return paths


def _settings(tasks: Sequence[str], recipe: Recipe, changes: Changes, data: TrainingData) -> dict[str, Settings]:
    tags = {(word.upos, word.xpos, word.features) for each in data.treebanks[0] for word in each.tree.words}
    deep = data.track == "deep"
    return {task: recipe.settings(task, changes, bare_tags=deep or len(tags) < FEW_TAGS, deep=deep) for task in tasks}


def _job(
    task: str, settings: Settings, about: dict[str, Any], checkpoints: Checkpoints, earlier: EarlierModel | None
) -> StageJob:
    fingerprint = hashlib.sha256(json.dumps([about, task, asdict(settings)]).encode()).hexdigest()
    start = earlier.stages.get(task) if earlier else None
    return StageJob(task, settings, about["seed"], checkpoints.path(task), fingerprint, start)


def _train_stages(
    stage_jobs: Sequence[StageJob],
    data: TrainingData,
    extra: ExtraData | None,
    at_once: int,
    on_progress: Callable[[Progress], None] | None,
) -> None:
    """Each in a new process, as DyNet never frees a model's memory."""

    def listen(progress: Progress) -> None:
        if progress.score:
            log.info(
                "%s: step %s of %s, %s", progress.task, f"{progress.step:,}", f"{progress.steps:,}", progress.score
            )
        if on_progress:
            on_progress(progress)

    log.info(
        "Training %s on %s sentences", "+".join(job.task for job in stage_jobs), f"{sum(map(len, data.treebanks)):,}"
    )
    packed: tuple[Any, Any] = Packed(data), Packed(extra)
    calls = [partial(train_stage, job, *packed, report) for job in stage_jobs]
    with closing(run_isolated(calls, at_once, listen)) as outcomes:
        for index, outcome in outcomes:
            if isinstance(outcome.error, WorkerDiedError):
                raise WorkerDiedError(f"{outcome.error}, while training {stage_jobs[index].task}; run again to resume")
            outcome.result()


def dev_bleus(models: Sequence[Model], dev: Sequence[Reference]) -> list[float]:
    return [_dev_bleu(model, dev) for model in models]


def _dev_bleu(model: Model, dev: Sequence[Reference]) -> float:
    from imsurreal.realizer.realizer import Realizer

    realizer = Realizer(model)
    supplied = {part for _, stage in realizer.stages for part in stage.supplies}
    drafts = [_realized(realizer, reference) for reference in dev]
    golds = [each.gold if Part.FUNCTION_WORDS in supplied else each.ordered for each in dev]
    if Part.FORMS in supplied:
        return corpus_bleu([" ".join(each.gold.tokens) for each in dev], [" ".join(d.tokens) for d in drafts])
    return corpus_bleu([" ".join(gold.lemmas) for gold in golds], [" ".join(draft.lemmas) for draft in drafts])


def _realized(realizer: "Realizer", reference: Reference, *, spaced: bool = False) -> Draft:
    if realizer.expansion is None:
        return realizer.realize(reference.tree, spaced=spaced)
    try:
        return realizer.realize(realizer.expansion.sketch_of(reference), spaced=spaced)
    except InputError:  # a sketch that cannot be said scores as an empty sentence
        return Draft(reference.tree, ())


def _judged(
    rivals: Sequence[Model], dev: Sequence[Reference], sample: Sequence[Reference]
) -> tuple[list[float], int, list[Draft]]:
    """Each model's dev BLEU, the number of the one to keep, and its sentences for the sample."""
    from imsurreal.realizer.realizer import Realizer

    scores = dev_bleus(rivals, dev)
    winner = int(len(rivals) > 1 and scores[0] - scores[1] < WORTH_KEEPING)
    realizer = Realizer(rivals[winner])
    return scores, winner, [_realized(realizer, reference, spaced=True) for reference in sample]


def _score(model: Model, data: TrainingData, on_trial: str | None, *, has_extra: bool) -> Model:
    """Add the whole pipeline's dev BLEU, drop the stage on trial if it does not earn its place, and report."""
    stages = [stage_class(stage.task) for stage in model.stages]
    if not any(stage.starts_from_tree() for stage in stages):
        return model
    rivals = [model]
    if on_trial:
        rivals.append(replace(model, stages=[stage for stage in model.stages if stage.task != on_trial]))
    is_reported = log.isEnabledFor(logging.INFO) and any(Part.FORMS in stage.supplies for stage in stages)
    sample = sample_of(data.dev) if is_reported else []
    scores, winner, outputs = call_isolated(partial(_judged, rivals, data.dev, sample))
    about: dict[str, Any] = dict(model.about)
    if on_trial:
        verdict = "left out" if winner else "kept"
        about[on_trial] = f"{verdict}: dev BLEU {scores[0]:.2f} with it, {scores[1]:.2f} without"
        log.info("The %s stage is %s", on_trial, about[on_trial])
    log.info("Dev BLEU of the whole model: %.2f", scores[winner])
    if sample:
        log.info("%s", "\n".join(report_lines(sample, outputs, data, has_extra=has_extra)))
    return replace(rivals[winner], about=about | {"dev_bleu": round(scores[winner], 2)})
