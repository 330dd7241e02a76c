"""Times whole processes on chosen cores, and prints Markdown tables."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from imsurreal.inputs.reader import read_blocks
from imsurreal.system.files import write_text

IMSURREAL = [sys.executable, "-m", "imsurreal"]
CORES = sorted(os.sched_getaffinity(0))

# A child's peak memory counts that of the process it was forked from, so a bare interpreter does the measuring.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status, file=file)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str


def timed(command: Sequence[object], folder: Path, *, cores: int = 1, status: int = 0) -> Run:
    """Run a command in `folder`, held to the first `cores` cores."""
    result = subprocess.run(
        [sys.executable, "-S", "-c", _METER, "meter", *map(str, command)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]),
        check=True,
    )
    seconds, kilobytes, ended = (folder / "meter").read_text().split()
    if int(ended) != status:
        sys.exit(f"{' '.join(map(str, command))} ended with status {ended}:\n{result.stdout[-2000:]}")
    return Run(float(seconds), int(kilobytes) / 1024, result.stdout)


def median_run(command: Sequence[object], folder: Path, *, runs: int) -> Run:
    return sorted(timed(command, folder) for _ in range(runs))[runs // 2]


def first_answer(command: Sequence[str], block: str) -> float:
    """Seconds from starting a command to its first line, while its input stays open."""
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: os.sched_setaffinity(0, CORES[:1]),
    ) as process:
        assert process.stdin and process.stdout
        print(block, end="", file=process.stdin, flush=True)
        process.stdout.readline()
        return time.perf_counter() - start


def blocks_of(path: Path, count: int | None = None) -> list[str]:
    blocks = islice(read_blocks(path), count)
    return ["\n".join([*block.comments, *(line for _, line in block.lines)]) + "\n\n" for block in blocks]


def written(path: Path, blocks: Iterable[str]) -> Path:
    with write_text(path) as file:
        file.writelines(blocks)
    return path


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"{title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()
