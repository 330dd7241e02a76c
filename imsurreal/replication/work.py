"""Does one job: trains its model, scores it and writes its result."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from imsurreal.analysis.order_errors import Judge
from imsurreal.formats.writer import OUTPUT_FORMATS
from imsurreal.inputs.reader import read, read_blocks
from imsurreal.inputs.task.align import align_files
from imsurreal.model_file import load_model
from imsurreal.nn.engine import kernels_in_use
from imsurreal.nn.processor import processor_kind
from imsurreal.realizer.loading import load
from imsurreal.realizer.realizer import Realizer
from imsurreal.replication.job import Job, Source, read_json, write_json
from imsurreal.scoring.scores import Scores, score_drafts, score_files
from imsurreal.settings import Settings
from imsurreal.stages.base import Part
from imsurreal.syntax.draft import Reference
from imsurreal.system.files import write_text
from imsurreal.training.data import held_out_count, read_corpus
from imsurreal.training.pipeline import train
from imsurreal.version import VERSION


def do_job(job: Job, out: Path) -> None:
    folder = out / "work" / job.name
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):  # an earlier attempt may still be winding down
        if job.result(out):
            return
        train_files, dev_file = _training_files(job, folder)
        trained = _train(job, train_files, dev_file, folder)
        realizer = load(folder / "model.safetensors")
        references = read_corpus(dev_file, job.track, None, None).references
        dev = _stage_scores(realizer, references)
        if job.dev is None:
            drafts = [realizer.realize(reference.tree, spaced=False) for reference in references]
            dev["final"] = _figures(score_drafts([reference.gold for reference in references], drafts))
        elif job.tasks is None:
            dev["final"] = _final_scores(realizer, job.dev, folder / "dev.txt")
        tests = {name: _final_scores(realizer, each, folder / f"test-{name}.txt") for name, each in job.tests.items()}
        write_json(job.result_file(out), trained | {"dev": dev, "test": tests})


def _training_files(job: Job, folder: Path) -> tuple[list[Path], Path]:
    """The train files and the dev file."""
    files = [_with_answers(source, folder) for source in job.train]
    if job.dev:
        return files, _with_answers(job.dev, folder)
    kept, held_out = (folder / f"{files[0].name.partition('.')[0]}.{part}.gz" for part in ("kept", "held-out"))
    blocks = list(read_blocks(files[0]))
    count = held_out_count(len(blocks))
    for path, part in ((kept, blocks[:-count]), (held_out, blocks[-count:])):
        with write_text(path) as file:
            for block in part:
                file.writelines(f"{line}\n" for line in [*block.comments, *(row for _, row in block.lines), ""])
    return [kept, *files[1:]], held_out


def _with_answers(source: Source, folder: Path) -> Path:
    """The file to learn from. An aligned one keeps its official name, which tells the treebank."""
    if not (source.ud and source.official):
        return Path(source.either.path)
    path = folder / f"{Path(source.official.path).name.partition('.')[0]}.aligned.gz"
    align_files(source.ud.path, source.official.path, path)
    return path


def _train(job: Job, train_files: list[Path], dev_file: Path, folder: Path) -> dict[str, Any]:
    model, receipt = folder / "model.safetensors", folder / "trained.json"
    record = read_json(receipt)
    if record and model.exists() and record["job"] | {"tests": {}} == job.identity() | {"tests": {}}:
        return record | {"job": job.identity()}
    receipt.unlink(missing_ok=True)
    result = train(
        train_files,
        model,
        dev_file,
        recipe=job.recipe,
        track=job.track,
        tasks=job.tasks,
        seed=job.seed,
        changes=job.all_changes,
        first_train=job.first_train,
    )
    plain = asdict(Settings())
    settings = {
        stage.task: {name: value for name, value in asdict(stage.settings).items() if value != plain[name]}
        for stage in load_model(model).stages
    }
    seconds = {task: round(each, 1) for task, each in result.cpu_seconds.items()}
    record = {"job": job.identity(), "version": VERSION, "kernels": kernels_in_use(), "processor": processor_kind()}
    record |= {"settings": settings, "steps": result.steps, "cpu_seconds": seconds}
    write_json(receipt, record)
    return record


def _figures(scores: Scores) -> dict[str, Any]:
    named = {name: getattr(scores, name) for name in ("bleu", "nist", "dist", "ems", "emf")}
    figures: dict[str, Any] = {name: round(value, 3) for name, value in named.items() if value is not None}
    return figures | {"interval": [round(bound, 3) for bound in scores.interval]}


def _stage_scores(realizer: Realizer, references: list[Reference]) -> dict[str, Any]:
    """Each stage with the earlier ones gold, under the names of the paper's columns."""
    ordered = [realizer.order(reference.tree) for reference in references]
    golds = [reference.ordered for reference in references]
    judge = Judge(realizer.order_score, True, realizer.track)
    causes = Counter(judge.cause(gold, draft.sequence) or "unmatched" for gold, draft in zip(golds, ordered))
    scores = {"lin": _figures(score_drafts(golds, ordered, lemmas=True)) | {"causes": dict(sorted(causes.items()))}}
    finished = [reference.gold for reference in references]
    for task, stage in realizer.stages:
        if stage.supplies & {Part.FUNCTION_WORDS, Part.CONTRACTIONS}:
            completes = Part.FUNCTION_WORDS in stage.supplies
            figures = _figures(score_drafts(finished, stage.outcomes(references), lemmas=completes))
            scores["comp" if completes else task] = {name: figures[name] for name in ("bleu", "interval")}
        elif Part.ORDER not in stage.supplies:
            scores[task] = {stage.measure: round(stage.score(list(filter(stage.can_learn_from, references))), 3)}
    return scores


def _final_scores(realizer: Realizer, source: Source, output: Path) -> dict[str, Any]:
    """As in the shared task: a submission made from the blind input, scored against the UD sentences."""
    assert source.ud and source.official
    with write_text(output) as file:
        for number, tree in enumerate(read(source.official.path), 1):
            file.write(OUTPUT_FORMATS["sr"](realizer.realize(tree, spaced=False), number))
    return _figures(score_files(source.ud.path, output, detokenized=False))
