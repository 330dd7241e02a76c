"""Trains one stage: a sentence a graph, with a dev score and a checkpoint at every check."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from imsurreal.errors import InputError
from imsurreal.model_file import Model, SavedStage, load_model, save_model
from imsurreal.settings import Settings
from imsurreal.stages import stage_class
from imsurreal.syntax.draft import Reference
from imsurreal.syntax.marks import without_marks
from imsurreal.training.data import TrainingData
from imsurreal.training.extra import ExtraData
from imsurreal.training.schedule import Schedule

_REPORT_EVERY = 200


class Progress(NamedTuple):
    task: str
    step: int
    steps: int
    score: str | None = None  # given at a check, when the checkpoint has been written


@dataclass(frozen=True)
class StageJob:
    task: str
    settings: Settings
    seed: int
    checkpoint: Path  # a model of two stages: the best so far, and the latest at full precision
    fingerprint: str  # of all that decides the result; a checkpoint with another is not ours
    earlier: SavedStage | None = None  # to continue from

    def load_checkpoint(self) -> Model | None:
        try:
            saved = load_model(self.checkpoint)
        except InputError:
            return None
        return saved if saved.about["fingerprint"] == self.fingerprint else None


def train_stage(job: StageJob, data: TrainingData, extra: ExtraData | None, report: Callable[[Progress], None]) -> None:
    """Train to the end, from the checkpoint if there is one.

    A resumed run gives the weights of an unbroken one, unless the settings keep Adam's moments.
    """
    from imsurreal.nn.engine import dy
    from imsurreal.nn.optimizer import Optimizer
    from imsurreal.nn.training_mode import TrainingMode
    from imsurreal.nn.weights import Weights
    from imsurreal.training.start import starting_point

    started = time.process_time()
    task, settings, kind = job.task, job.settings, stage_class(job.task, job.settings)
    data = data.where(kind.can_learn_from)
    if not data.treebanks[0] or not data.dev:
        role = "dev" if data.treebanks[0] else "first train"
        raise InputError(f"the {role} file lacks what {task} learns from: use a UD file, or `imsurreal align` it")
    schedule = Schedule(data.treebanks, extra, kind.can_learn_from, settings)
    state: dict[str, Any] = {"fingerprint": job.fingerprint, "step": 0, "misses": 0, "cpu_seconds": 0.0, "done": False}
    best: SavedStage | None = None
    if checkpoint := job.load_checkpoint():
        state, (best, latest) = checkpoint.about, checkpoint.stages
        tables, weights = best.tables, Weights(latest.weights)
        started -= state["cpu_seconds"]
        report(Progress(task, state["step"], schedule.steps, "resumed"))
    else:
        tables, weights = starting_point(kind, settings, job.seed, data, extra, job.earlier)
    stage = kind(weights, settings, tables)
    optimizer, training = Optimizer(weights, settings.clip), TrainingMode(settings.dropout)
    sentences = islice(schedule.sentences(job.seed), state["step"], None)
    unmarked = WeakKeyDictionary[Reference, Reference]()  # made once, so that a stage may keep what it works out

    while not state["done"]:
        start, end = state["step"], min(state["step"] + schedule.eval_every, schedule.steps)
        if not weights.parameters:  # a stage that only counts has nothing to gain from steps
            end = start + 1
        if not settings.keep_moments:
            optimizer.restart()
        training.random.seed(f"{job.seed} {start}")
        pending = False
        for step, (training.treebank, reference) in zip(range(start + 1, end + 1), sentences):
            if not settings.marks or training.random.random() < settings.bare_share:
                if (bare := unmarked.get(reference)) is None:
                    bare = unmarked[reference] = Reference(without_marks(reference.gold))
                reference = bare
            dy.renew_cg()
            if (loss := stage.loss(reference, training)) is not None:
                loss.backward()
                pending = True
            if pending and (step % settings.sentences_per_update == 0 or step == end):
                optimizer.update(settings.learning_rate * (1 - (step - 1) / schedule.steps if settings.decay else 1))
                pending = False
            if step % _REPORT_EVERY == 0:
                report(Progress(task, step, schedule.steps))

        score, arrays = round(stage.score(data.dev[: settings.dev_sentences]), 4), weights.arrays()
        improved = best is None or score > best.record["dev"]
        # While the rate decays, later weights are the better bet, and dev is too small to overrule that.
        if best is None or improved or (settings.decay and end == schedule.steps):
            halves = {name: array.astype(np.float16) for name, array in arrays.items()}
            best = SavedStage(task, settings, tables, halves, {"step": end, "measure": kind.measure, "dev": score})
        misses = 0 if improved else state["misses"] + 1
        done = end == schedule.steps or not weights.parameters or misses >= settings.patience
        state |= {"step": end, "misses": misses, "done": done, "cpu_seconds": time.process_time() - started}
        save_model(Model([best, SavedStage(task, settings, {}, arrays)], state), job.checkpoint)
        report(Progress(task, end, end if done else schedule.steps, f"dev {kind.measure} {score:.2f}"))
