"""Measure speed and memory, and print the tables of docs/performance.md.

    python benchmarks/speed.py DATA [--original CHECKOUT --python PYTHON] [--only PART]...

DATA holds en_ewt, en_partut and fr_partut under their official names. CHECKOUT is a clone of the original IMSurReal,
and PYTHON an interpreter that runs it. Both programs get the same files and the same core. The part `solvers` needs
`ortools`.
"""

import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

import click
from measuring import CORES, IMSURREAL, Run, blocks_of, first_answer, median_run, show, timed, written

from imsurreal.replication.inventory import Inventory, Kind
from imsurreal.syntax import limits
from imsurreal.system.files import MAX_LINE_LENGTH

# Our recipe, the track, and the steps that are timed for us and for the original. Our time includes setting up
# and saving, and the original's does not. Shorter runs would measure that, and the luck of the sentences drawn.
TRAINING = {
    "tsp": ("default", "shallow", 16_000, 800),
    "lin": ("sr19", "shallow", 3_000, 400),
    "swap": ("default", "shallow", 16_000, 800),
    "inf": ("default", "shallow", 16_000, 800),
    "gen": ("default", "deep", 16_000, 800),
}
STRICT_STEPS = {"inf": (1_600, 400), "con": (1_600, 400)}  # for us and for the original
CHAIN = ("tsp", "swap", "inf")
_RATES = ("Stage", "Recipe", "Ours", "Original", "Ratio")
_OUR_TRAINING = """
import sys, imsurreal
train, dev, task, recipe, steps = sys.argv[1:]
changes = {"max_step": int(steps), "eval_every": int(steps)}
print(imsurreal.train(train, "ours", dev, tasks=[task], recipe=recipe, changes=changes).cpu_seconds[task])
"""
# The original logs wall time. Ours is CPU time, so on a busy machine the ratio would flatter us.
_ON_CPU_TIME = """
import os, runpy, sys, time
time.time, sys.argv = time.process_time, sys.argv[1:]
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@dataclass
class Bench:
    inventory: Inventory
    folder: Path
    original: Path | None
    python: str | None

    def file(self, kind: Kind, treebank: str, split: str) -> Path:
        if not (found := self.inventory.find(kind, treebank, split)):
            raise click.ClickException(f"the data folder lacks the {kind} {split} file of {treebank}")
        return Path(found.path)

    def plain(self, kind: Kind, treebank: str, split: str, count: int | None = None) -> Path:
        """A file that is not compressed, as the original needs."""
        path = self.folder / f"{treebank}-ud-{split}.{kind}.conllu"
        return written(path, blocks_of(self.file(kind, treebank, split), count))

    def theirs(self, script: str, *arguments: object) -> Run:
        assert self.original
        return timed([self.python, "-c", _ON_CPU_TIME, self.original / "IMSurReal" / script, *arguments], self.folder)

    def train_theirs(self, task: str, train: Path, dev: Path, steps: int, *more: str) -> float:
        """The seconds that its log gives for the steps alone."""
        options = ["--task", task, "--max_step", steps, "--eval_every", steps, "--beam_size", 32, *more]
        log = self.theirs("main.py", "train", "-m", f"{task}.mdl", "-t", train, "-d", dev, *options).output
        return float(re.findall(r"train_time=([0-9.]+)", log)[0])

    def aligned(self, track: Kind, split: str, count: int | None = None, treebank: str = "en_partut") -> Path:
        files = [self.plain(kind, treebank, split, count) for kind in ("ud", track)]
        path = self.folder / f"{treebank}-ud-{split}.{track}.aligned"
        if self.original:
            self.theirs("align.py", *files, path)
        else:
            timed([*IMSURREAL, "align", *files, path], self.folder)
        return path

    def rates(
        self, task: str, recipe: str, files: tuple[Path, Path], steps: int, their_steps: int, *their_options: str
    ) -> list[str]:
        """A row of a training table."""
        command = [IMSURREAL[0], "-c", _OUR_TRAINING, *files, task, recipe, steps]
        ours, compared = steps / float(timed(command, self.folder).output.split()[-1]), ["", ""]
        if self.original:
            theirs = their_steps / self.train_theirs(task, *files, their_steps, *their_options)
            compared = [f"{theirs:.1f}", f"{ours / theirs:.1f}"]
        return [f"`{task}`", f"`{recipe}`", f"{ours:,.0f}", *compared]

    def training(self) -> None:
        files = {track: (self.aligned(track, "train"), self.aligned(track, "dev", 5)) for track in TRACKS}
        rows = (
            self.rates(task, recipe, files[track], steps, their_steps)
            for task, (recipe, track, steps, their_steps) in TRAINING.items()
        )
        show("Training on en_partut, sentences a second", _RATES, rows)

    def strict(self) -> None:
        """The paper's two character networks, on a treebank with contractions. Both programs' Tree-LSTMs attend."""
        files = self.aligned("shallow", "train", None, "fr_partut"), self.aligned("shallow", "dev", 5, "fr_partut")
        rows = (
            self.rates(task, "sr19-strict", files, steps, their_steps, "--tree_lstm", "att")
            for task, (steps, their_steps) in STRICT_STEPS.items()
        )
        show("Training on fr_partut, sentences a second", _RATES, rows)

    def beam(self) -> None:
        """Speed does not depend on how well a model is trained. A run on one sentence gives the start-up time."""
        train, few = self.aligned("shallow", "train"), self.aligned("shallow", "dev", 5)
        dev = self.plain("shallow", "en_partut", "dev")
        blocks = blocks_of(dev)
        first = written(self.folder / "first", blocks[:1])
        timed([IMSURREAL[0], "-c", _OUR_TRAINING, train, few, "lin", "sr19", 500], self.folder)
        command = [*IMSURREAL, "pred", "-m", "ours", "-p", "out", "-i"]
        seconds = {"Ours": [median_run([*command, path], self.folder, runs=9).seconds for path in (first, dev)]}
        if self.original:
            self.train_theirs("lin", train, few, 50)
            command = ["pred", "-m", "lin.mdl", "-p", "out", "--beam_size", "32", "-i"]
            seconds["The original"] = [self.theirs("main.py", *command, path).seconds for path in (first, dev)]
        rates = {name: (len(blocks) - 1) / (whole - start) for name, (start, whole) in seconds.items()}
        rows = [
            [name, f"{start:.2f}", f"{whole:.2f}", f"{rates[name]:.1f}", f"{rates['Ours'] / rates[name]:.0f}"]
            for name, (start, whole) in seconds.items()
        ]
        header = ["", "Seconds for one", "Seconds for all", "Sentences/s after start-up", "Time ÷ ours"]
        show("Ordering en_partut dev at beam 32", header, rows)

    def realizing(self) -> None:
        dev = self.plain("shallow", "en_ewt", "dev")
        commands = {
            "`en`": [dev],
            "`en-deep`, deep input": [self.plain("deep", "en_ewt", "dev"), "-m", "en-deep"],
        }

        def our_round() -> list[Run]:
            return [timed([*IMSURREAL, "realize", *each, "-o", "out"], self.folder) for each in commands.values()]

        rounds, theirs = [our_round(), our_round()], {}
        if self.original:
            source, links, files = dev, [], {}
            for split, count in (("train", None), ("dev", 5)):
                files[split] = self.folder / f"en_ewt-{split}.aligned"
                ud = self.plain("ud", "en_ewt", split, count)
                timed([*IMSURREAL, "prepare", ud, "-o", files[split]], self.folder)
            for task in CHAIN:
                self.train_theirs(task, files["train"], files["dev"], 400)
            for task in CHAIN:  # ours runs between its links, so that a slow spell of the machine meets both
                links.append(self.theirs("main.py", "pred", "-m", f"{task}.mdl", "-i", source, "-p", f"{task}.out"))
                source = self.folder / f"{task}.out"
                rounds.append(our_round())
            seconds, megabytes, _ = zip(*links)
            theirs["The original's `tsp`, `swap`, `inf`"] = Run(sum(seconds), max(megabytes), "")
        else:
            rounds += [our_round() for _ in CHAIN]
        runs = {name: sorted(own)[len(own) // 2] for name, own in zip(commands, zip(*rounds))} | theirs
        count, ours = len(blocks_of(dev)), runs["`en`"].seconds
        rows = [
            [name, f"{seconds:.2f}", f"{count / seconds:,.0f}", f"{megabytes:.0f}", f"{seconds / ours:.1f}"]
            for name, (seconds, megabytes, _) in runs.items()
        ]
        show("Realizing en_ewt dev, start-up included", ["Model", "Seconds", "Sentences/s", "MB", "Time ÷ `en`"], rows)
        waits = sorted(first_answer([*IMSURREAL, "realize"], blocks_of(dev, 1)[0]) for _ in range(5))
        print(f"The first sentence from an open pipe: {waits[2]:.2f} seconds\n")

    def scaling(self) -> None:
        blocks, rows, outputs = blocks_of(self.file("shallow", "en_ewt", "dev")), [], set()
        for count, jobs in ((4_000, 1), (40_000, 1), (40_000, 2)):
            if jobs > len(CORES):
                continue
            path = written(self.folder / "many", islice(cycle(blocks), count))
            run = timed([*IMSURREAL, "realize", path, "--jobs", jobs, "-o", "out"], self.folder, cores=jobs)
            rows.append([f"{count:,}", str(jobs), f"{run.seconds:.1f}", f"{run.megabytes:.0f}"])
            outputs |= {(count, (self.folder / "out").read_bytes())}
        show("Longer inputs", ["Sentences", "Jobs", "Seconds", "MB a process"], rows)
        print(f"One job and two give {'the same output' if len(outputs) == 2 else 'DIFFERENT OUTPUTS'}.\n")

    def stages(self) -> None:
        import imsurreal

        spent: Counter[str] = Counter()
        realizer, start = imsurreal.load("en"), time.process_time()
        trees = imsurreal.read(self.plain("shallow", "en_ewt", "dev"))
        while drafts := [imsurreal.Draft(tree) for tree in islice(trees, 256)]:
            spent["reading"] -= start - (start := time.process_time())
            for task, stage in realizer.stages:
                drafts = [stage.apply(draft) for draft in drafts]
                spent[f"`{task}`"] -= start - (start := time.process_time())
        shares = [f"{100 * seconds / spent.total():.0f}%" for seconds in spent.values()]
        show("Where the time goes after start-up", list(spent), [shares])

    def at_the_limits(self) -> None:
        def rows() -> Iterator[list[str]]:
            for name, (limit, sentence) in EXTREMES.items():
                cells = [f"{limit:,} {name}"]
                for model, relation in (("en", "nmod"), ("en-deep", "AM")):
                    path = written(self.folder / "extreme", [sentence(limit, relation)])
                    run = timed([*IMSURREAL, "realize", path, "-m", model, "-o", "out"], self.folder)
                    cells.append(f"{run.seconds:.1f} s, {run.megabytes:.0f} MB")
                path = written(self.folder / "extreme", [sentence(limit + 1, "nmod")])
                yield [*cells, f"{timed([*IMSURREAL, 'realize', path], self.folder, status=1).seconds:.1f} s"]

        show("At the limits", ["Sentence", "`en`", "`en-deep`", "One more is refused in"], rows())

    def extra_data(self) -> None:
        """Every extra sentence is a step, so that the whole file is read. They are short, to save time."""
        train = self.plain("ud", "en_partut", "train")
        short = [block for block in blocks_of(self.file("ud", "en_ewt", "train")) if block.count("\t") <= 2 * 9]
        gold = written(self.folder / "short", short)
        rows = []
        for count in (100_000, 1_000_000):
            extra = written(self.folder / "extra", islice(cycle(short), count))
            options = [
                "--tasks",
                "tsp",
                "--encoder",
                "words",
                "--hid-dim",
                8,
                "--max-step",
                count,
                "--extra-ratio",
                999,
            ]
            command = [*IMSURREAL, "train", "-t", gold, train, "-d", gold, "-e", extra, "-m", "ours", *options]
            rows.append([f"{count:,}", f"{timed(command, self.folder).megabytes:.0f}"])
        show("Training with extra data", ["Extra sentences, and steps", "MB"], rows)

    def solvers(self) -> None:
        if not find_spec("ortools"):
            print("The solvers are not compared: pip install ortools\n")
            return
        from solvers import SOLVERS, compare

        rows = compare("en", self.file("shallow", "en_ewt", "dev"), 1_000)
        show("Time for a domain, and how often the order is the best", ["Words", "Domains", *SOLVERS], rows)


def _rows(heads: Sequence[int], relation: str, letters: int = 0) -> str:
    def row(number: int, head: int) -> str:
        lemma, label = f"owl{number}".ljust(letters, "o"), relation if head else "root"
        return f"{number}\t{lemma}\t_\tNOUN\t_\tNumber=Plur\t{head}\t{label}\t_\t_\n"

    return "".join(row(number, head) for number, head in enumerate(heads, 1))


TRACKS: tuple[Kind, ...] = ("shallow", "deep")
EXTREMES = {
    "words in a chain": (limits.MAX_WORDS, lambda size, label: _rows(range(size), label)),
    "words under four heads": (
        limits.MAX_WORDS,
        lambda size, label: _rows([0, *(1 + row // limits.MAX_DEPENDENTS for row in range(size - 1))], label),
    ),
    "words, 11 to a head": (
        limits.MAX_WORDS,
        lambda size, label: _rows([0, *(1 + row // 11 for row in range(size - 1))], label),
    ),
    "dependents": (limits.MAX_DEPENDENTS, lambda size, label: _rows([0] + [1] * size, label)),
    "characters in every word": (limits.MAX_WORD_LENGTH, lambda size, label: _rows(range(2_000), label, size)),
    "characters in a line": (MAX_LINE_LENGTH, lambda size, label: "#" * size + "\n" + _rows([0, 1], label)),
}
PARTS = {
    "training": Bench.training,
    "strict": Bench.strict,
    "realizing": Bench.realizing,
    "beam": Bench.beam,
    "scaling": Bench.scaling,
    "stages": Bench.stages,
    "limits": Bench.at_the_limits,
    "extra": Bench.extra_data,
    "solvers": Bench.solvers,
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False))
@click.option("--original", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--python", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
def main(data: str, original: Path | None, python: Path | None, only: Sequence[str]) -> None:
    if bool(original) != bool(python):
        raise click.UsageError("--original and --python go together")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Inventory(data), Path(folder), original, str(python.absolute()) if python else None)
        for part in only or PARTS:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
