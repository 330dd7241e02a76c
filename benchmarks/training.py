"""Time the training of each stage beside another checkout, on one core.

    python benchmarks/training.py DATA CHECKOUT [--recipe NAME]... [--task NAME]... [--rounds N]

DATA holds en_partut and fr_partut under their official names. CHECKOUT is imsurreal at another commit, after
`python setup.py build_ext --inplace`. Times are CPU seconds, and include making a stage's tables and saving it.
"""

import compileall
import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import click
from baseline import HERE, python_in, row
from measuring import CORES, blocks_of, show, written

from imsurreal.nn.engine import kernels_in_use
from imsurreal.nn.processor import processor_kind
from imsurreal.replication.inventory import Inventory


class Trial(NamedTuple):
    recipe: str
    task: str
    steps: int
    track: str = "shallow"
    treebank: str = "en_partut"


# The quick stages of `default` take as many steps as the recipe gives them on this treebank. The others take fewer.
TRIALS = [
    Trial("sr19-strict", "lin", 600),
    Trial("sr19-strict", "gen", 1_200, "deep"),
    Trial("sr19-strict", "inf", 1_200),
    Trial("sr19-strict", "con", 1_200, treebank="fr_partut"),
    Trial("default", "tsp", 8_000),
    Trial("default", "swap", 14_000),
    Trial("default", "gen", 6_000, "deep"),
    Trial("default", "tsp2", 8_000, "deep"),
    Trial("default", "inf", 21_000),
    Trial("default", "con", 4_000, treebank="fr_partut"),
    Trial("default", "case", 9_000),
    Trial("default", "space", 14_000),
]
_TURN_SECONDS = 0.25  # long enough that refilling the cache costs next to nothing
_DEV_SENTENCES = 5  # so that the time is that of training
_TRAINING = """
import sys, imsurreal
train, dev, recipe, task, steps, track = sys.argv[1:]
changes = {"max_step": int(steps), "eval_every": int(steps)}
print(imsurreal.train(train, "model", dev, tasks=[task], recipe=recipe, track=track, changes=changes).cpu_seconds[task])
"""


def treebank_files(inventory: Inventory, treebank: str, folder: Path) -> list[Path]:
    files = []
    for split, count in (("train", None), ("dev", _DEV_SENTENCES)):
        if not (found := inventory.find("ud", treebank, split)):
            raise click.ClickException(f"the data folder lacks the ud {split} file of {treebank}")
        files.append(written(folder / f"{treebank}-ud-{split}.conllu", blocks_of(Path(found.path), count)))
    return files


def outputs_by_turns(commands: Sequence[Sequence[object]]) -> list[str]:
    """Run the commands on one core, one at a time in short turns, so that a slow spell of the machine meets all."""
    with ExitStack() as stack:
        processes = []
        for command in commands:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=stack.enter_context(tempfile.TemporaryDirectory()),
                stdout=subprocess.PIPE,
                encoding="utf-8",
                process_group=0,  # a stage trains in a child process, which must get the same signals
                preexec_fn=lambda: os.sched_setaffinity(0, CORES[:1]),
            )
            processes.append(stack.enter_context(process))
            stack.callback(_signal, process, signal.SIGKILL)
            _signal(process, signal.SIGSTOP)
        while running := [process for process in processes if process.returncode is None]:
            for process in running:
                _signal(process, signal.SIGCONT)
                with suppress(subprocess.TimeoutExpired):
                    if process.wait(_TURN_SECONDS) != 0:
                        raise click.ClickException(f"a training ended with status {process.returncode}")
                _signal(process, signal.SIGSTOP)
        return [process.communicate()[0] for process in processes]


def _signal(process: subprocess.Popen[str], number: int) -> None:
    if process.returncode is None:
        os.killpg(process.pid, number)


def sentences_a_second(trial: Trial, files: Sequence[Path], checkouts: Sequence[Path]) -> list[float]:
    arguments = ["-c", _TRAINING, *files, trial.recipe, trial.task, trial.steps, trial.track]
    outputs = outputs_by_turns([[*python_in(checkout), *arguments] for checkout in checkouts])
    return [trial.steps / float(output) for output in outputs]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False))
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--recipe", "recipes", multiple=True, type=click.Choice(sorted({each.recipe for each in TRIALS})))
@click.option("--task", "tasks", multiple=True, type=click.Choice(sorted({each.task for each in TRIALS})))
@click.option("--rounds", default=1, type=click.IntRange(1), help="Show the round with the median ratio.")
def main(data: str, checkout: Path, recipes: Sequence[str], tasks: Sequence[str], rounds: int) -> None:
    inventory = Inventory(data)
    for each in (HERE, checkout):  # as installing does; a checkout without bytecode would start more slowly
        compileall.compile_dir(each / "imsurreal", quiet=1)
    trials = [
        each for each in TRIALS if each.recipe in (recipes or [each.recipe]) and each.task in (tasks or [each.task])
    ]
    with tempfile.TemporaryDirectory() as folder:
        files = {name: treebank_files(inventory, name, Path(folder)) for name in {each.treebank for each in trials}}

        def compared(trial: Trial) -> list[str]:
            runs = [sentences_a_second(trial, files[trial.treebank], (HERE, checkout)) for _ in range(rounds)]
            rates = sorted(runs, key=lambda pair: pair[0] / pair[1])[rounds // 2]
            return [f"`{trial.recipe}`", *row(f"`{trial.task}`", rates, 0)]

        title = f"Training, sentences a CPU second, with the {kernels_in_use()} kernels on {processor_kind()}"
        show(title, ["Recipe", "Stage", "This checkout", "The other", "Ratio"], map(compared, trials))


if __name__ == "__main__":
    main()
