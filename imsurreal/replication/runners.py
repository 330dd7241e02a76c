"""Runs jobs here, or on a Dask cluster that shares the data and output folders. Either way each is a process."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError
from imsurreal.replication.job import Job
from imsurreal.system.memory import is_out_of_memory
from imsurreal.system.workers import WorkerDiedError, call_isolated, run_isolated

Outcome = tuple[Job, str | None]  # with the reason, if it failed


def _log_file(job: Job, out: Path) -> Path:
    return out / "work" / job.name / "log.txt"


def _do_with_log(job: Job, out: Path) -> None:
    """Runs in a worker process, and sends all that it says to the job's log."""
    path = _log_file(job, out)
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    logging.basicConfig(filename=path, encoding="utf-8", errors="backslashreplace", format="%(message)s", force=True)
    log = logging.getLogger("imsurreal")
    log.setLevel(logging.INFO)
    try:
        from imsurreal.replication.work import do_job

        do_job(job, out)
    except Exception as error:
        log.error(
            "%s", _cause(error), exc_info=not (isinstance(error, InputError | OSError) or is_out_of_memory(error))
        )
        raise


def _cause(error: Exception) -> str:
    if is_out_of_memory(error):
        return "out of memory"
    return str(error) if isinstance(error, InputError | OSError) else f"{type(error).__name__}: {error}"


def _failure(job: Job, out: Path, error: Exception | None) -> str | None:
    return None if error is None else f"{_cause(error)} (see {_log_file(job, out)})"


def run_locally(jobs: Sequence[Job], out: Path, at_once: int) -> Iterator[Outcome]:
    with closing(run_isolated([partial(_do_with_log, job, out) for job in jobs], at_once)) as outcomes:
        for index, outcome in outcomes:
            yield jobs[index], _failure(jobs[index], out, outcome.error)


def run_job(job: Job, out: Path) -> None:
    """What a Dask worker does for a job."""
    call_isolated(partial(_do_with_log, job, out))


def _saved_work(job: Job, out: Path) -> set[tuple[Path, int]]:
    """The job's checkpoints, each with the time that it was written."""
    saved = set()
    for path in (out / "work" / job.name).glob("*.partial/[!.]*"):
        with suppress(FileNotFoundError):
            saved.add((path, path.stat().st_mtime_ns))
    return saved


def run_on_cluster(jobs: Sequence[Job], out: Path, address: str) -> Iterator[Outcome]:
    """If a worker retires or dies, the scheduler hands its job to another, which resumes from the checkpoints.

    Dask gives a job up after a few lost workers, however long it is. We submit it again for as long as it gets further.
    """
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: in the checkout, run pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    submitted: dict[Any, tuple[Job, set[tuple[Path, int]]]] = {}

    def submit(job: Job) -> Any:
        saved = _saved_work(job, out)
        future = client.submit(run_job, job, out, pure=False)
        submitted[future] = job, saved
        return future

    with client:
        futures = distributed.as_completed([submit(job) for job in jobs])
        for future in futures:
            job, saved = submitted.pop(future)
            try:
                future.result()
                failure = None
            except Exception as error:  # whatever befell it on the cluster, the other jobs go on
                if isinstance(error, distributed.KilledWorker | WorkerDiedError) and _saved_work(job, out) != saved:
                    futures.add(submit(job))
                    continue
                failure = _failure(job, out, error)
            finally:
                future.release()  # a worker that holds a result cannot retire alone
            if not failure and not job.result(out):
                failure = f"its result did not appear in {out}: the workers must share this folder"
            yield job, failure
