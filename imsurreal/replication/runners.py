"""Runs jobs here, or on a Dask cluster that shares the data and output folders. Either way each is a process."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

from imsurreal.errors import InputError
from imsurreal.replication.job import Job

Outcome = tuple[Job, str | None]  # with the reason, if it failed


def run_job(job: Job, out: Path) -> str | None:
    """The job's process ends when this one does, however that happens, as its standard input then closes."""
    log = out / "work" / job.name / "log.txt"
    command = [sys.executable, "-m", "imsurreal.replication.work", str(out)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    log.parent.mkdir(parents=True, exist_ok=True)
    with (
        open(log, "ab") as file,
        subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=file, stderr=file, env=environment) as process,
    ):
        assert process.stdin is not None
        process.stdin.write(job.to_json().encode() + b"\n")
        status = process.wait()
    if status == 0:
        return None
    last_words = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
    return f"{last_words if status > 0 else f'ended by signal {-status}'} (see {log})"


def run_locally(jobs: Sequence[Job], out: Path, at_once: int) -> Iterator[Outcome]:
    def attempt(job: Job) -> Outcome:
        try:
            return job, run_job(job, out)
        except OSError as error:
            return job, str(error)

    with ThreadPool(at_once) as pool:  # its threads do not hold up an interrupted run
        yield from pool.imap_unordered(attempt, jobs)


def run_on_cluster(jobs: Sequence[Job], out: Path, address: str) -> Iterator[Outcome]:
    """If a worker dies, the scheduler hands its job to another, which resumes from the checkpoints."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: in the checkout, run pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        futures = {client.submit(run_job, job, out, pure=False): job for job in jobs}
        for future in distributed.as_completed(futures):
            try:
                failure = future.result()
            except Exception as error:  # whatever befell it on the cluster, the other jobs go on
                failure = f"{type(error).__name__}: {error}"
            if not failure and not futures[future].result(out):
                failure = f"its result did not appear in {out}: the workers must share this folder"
            yield futures[future], failure
