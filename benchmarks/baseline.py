"""Set this checkout beside an earlier one: realizing, the wait for the first sentence, and training.

    python benchmarks/baseline.py DATA CHECKOUT

DATA holds en_ewt and en_partut under their official names. CHECKOUT is imsurreal at another commit, after
`python setup.py build_ext --inplace`. The two share one core, each with its own `en`.
"""

import compileall
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import click
from measuring import blocks_of, first_answer, show, timed, written

from imsurreal.replication.inventory import Inventory, Kind

HERE = Path(__file__).resolve().parent.parent
ROUNDS = 11
STEPS = 8_000
TRACKS = {"tsp": "shallow", "swap": "shallow", "inf": "shallow", "con": "shallow", "case": "shallow"}
TRACKS |= {"space": "shallow", "gen": "deep", "tsp2": "deep"}
_TRAINING = """
import sys, imsurreal
train, dev, task, track, steps = sys.argv[1:]
changes = {"max_step": int(steps), "eval_every": int(steps)}
print(imsurreal.train(train, "model", dev, tasks=[task], track=track, changes=changes).cpu_seconds[task])
"""


def python_in(checkout: Path) -> list[str]:
    return ["env", f"PYTHONPATH={checkout}", sys.executable, "-P"]


def realize(checkout: Path) -> list[str]:
    return [*python_in(checkout), "-m", "imsurreal", "realize", "-m", str(checkout / "models" / "en")]


def in_turns(checkouts: Sequence[Path], measure: Callable[[Path], float], rounds: int) -> list[float]:
    """The median for each checkout."""
    return list(map(median, zip(*([measure(each) for each in checkouts] for _ in range(rounds)))))


def row(name: str, figures: Sequence[float], digits: int) -> list[str]:
    ours, theirs = figures
    return [name, f"{ours:,.{digits}f}", f"{theirs:,.{digits}f}", f"{ours / theirs:.2f}"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False))
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", type=click.Choice(["realizing", "training"]))
def main(data: str, checkout: Path, only: str | None) -> None:
    inventory, both = Inventory(data), (HERE, checkout)
    for each in both:  # as installing does; a checkout without bytecode would start more slowly
        compileall.compile_dir(each / "imsurreal", quiet=1)
    header = ["", "This checkout", "The other", "Ratio"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def plain(kind: Kind, treebank: str, split: str, count: int | None = None) -> Path:
            if not (found := inventory.find(kind, treebank, split)):
                raise click.ClickException(f"the data folder lacks the {kind} {split} file of {treebank}")
            return written(folder / f"{treebank}-ud-{split}.conllu", blocks_of(Path(found.path), count))

        if only != "training":
            blocks = blocks_of(dev := plain("shallow", "en_ewt", "dev"))
            many = written(folder / "many", blocks * 10)
            seconds = in_turns(both, lambda each: timed([*realize(each), dev], folder).seconds, ROUNDS)
            waits = in_turns(both, lambda each: first_answer(realize(each), blocks[0]), ROUNDS)
            rows = [row("Sentences a second", [len(blocks) / each for each in seconds], 0)]
            rows.append(row("Seconds to the first sentence", waits, 2))
            for label, path in (("MB", dev), ("MB, at ten times the input", many)):
                rows.append(row(label, [timed([*realize(each), path], folder).megabytes for each in both], 0))
            show("Realizing en_ewt dev, start-up included", header, rows)
        if only != "realizing":
            files = plain("ud", "en_partut", "train"), plain("ud", "en_partut", "dev", 5)

            def rate(task: str, checkout: Path) -> float:
                command = [*python_in(checkout), "-c", _TRAINING, *files, task, TRACKS[task], STEPS]
                return STEPS / float(timed(command, Path(tempfile.mkdtemp(dir=folder))).output.split()[-1])

            # The two share the core at the same time, so that a slow spell of the machine meets both.
            with ThreadPoolExecutor(len(both)) as pool:
                rates = [row(f"`{task}`", list(pool.map(partial(rate, task), both)), 0) for task in TRACKS]
            show("Training on en_partut, sentences a CPU second", header, rates)


if __name__ == "__main__":
    main()
