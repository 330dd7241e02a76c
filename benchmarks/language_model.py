"""Set `realize --lm` beside that of an earlier checkout: its speed on one thread, its BLEU and its memory.

    python benchmarks/language_model.py INPUT GOLD CHECKOUT

INPUT is a file of the shared task, and GOLD its UD file. CHECKOUT is imsurreal at another commit, after
`python setup.py build_ext --inplace`. Each checkout uses its own model of the given name.
"""

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

import click
from baseline import HERE, python_in, row
from measuring import show

from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.scoring.outputs import read_outputs

_WORKER = """
import json, resource, sys, time, imsurreal, torch
torch.set_num_threads(1)
path, model, lm = sys.argv[1:]
trees, realizer = list(imsurreal.read(path)), imsurreal.load(model, lm=lm)
for line in sys.stdin:
    start = time.process_time()
    tokens = realizer.realize(trees[int(line)]).tokens
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps([time.process_time() - start, " ".join(tokens), megabytes]), flush=True)
"""


def realized(worker: subprocess.Popen[str], number: int) -> tuple[float, str, float]:
    """The CPU seconds that a tree took, its tokens, and the peak memory so far."""
    assert worker.stdin and worker.stdout
    print(number, file=worker.stdin, flush=True)
    if not (line := worker.stdout.readline()):
        raise click.ClickException("a checkout could not realize the input")
    return tuple(json.loads(line))


@click.command(help=__doc__)
@click.argument("path", metavar="INPUT", type=click.Path(exists=True, dir_okay=False))
@click.argument("gold", type=click.Path(exists=True, dir_okay=False))
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("-m", "--model", default="en", show_default=True)
@click.option("--lm", default="HuggingFaceTB/SmolLM2-135M", show_default=True)
@click.option("--every", type=click.IntRange(min=1), default=7, show_default=True, help="Take one tree in so many.")
def main(path: str, gold: str, checkout: Path, model: str, lm: str, every: int) -> None:
    references = {n: output.sentence for n, output in enumerate(read_outputs(gold, gold=True)) if n % every == 0}
    with ExitStack() as stack:
        commands = (
            [*python_in(each), "-c", _WORKER, path, str(each / "models" / model), lm] for each in (HERE, checkout)
        )
        workers = [
            stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
            for command in commands
        ]
        # The two take turns at each tree, so that a change in the machine's load falls on both.
        turns = [[realized(worker, number) for worker in workers] for number in references]
    seconds, sentences, megabytes = zip(*(zip(*results) for results in zip(*turns)))
    rows = [
        row("Sentences a CPU second", [len(each) / sum(each) for each in seconds], 2),
        row("BLEU", [corpus_bleu(list(references.values()), each) for each in sentences], 2),
        row("MB", list(map(max, megabytes)), 0),
    ]
    show(f"{len(references)} trees, {model}, {lm}", ["", "This checkout", "The other", "Ratio"], rows)


if __name__ == "__main__":
    main()
