"""Times `realize --lm` against the plain way: the same language model reads the 16 best sentences one by one.

python benchmarks/language_model.py INPUT [-m MODEL] [--lm MODEL] [--every N]
"""

import argparse
import resource
import time
from collections.abc import Callable

import torch
from measuring import show

import imsurreal
from imsurreal.realizer.language_model.judge import LanguageModelJudge
from imsurreal.scoring.language_model.reader import LanguageModel

CANDIDATES = 16


def seconds(work: Callable[[imsurreal.Tree], object], tree: imsurreal.Tree) -> float:
    start = time.process_time()
    work(tree)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("input")
    parser.add_argument("-m", "--model", default="en")
    parser.add_argument("--lm", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--every", type=int, default=20, help="take one tree in so many")
    options = parser.parse_args()

    torch.set_num_threads(1)
    trees = list(imsurreal.read(options.input))[:: options.every]
    language_model = LanguageModel(options.lm)
    plain, judged = imsurreal.load(options.model), imsurreal.load(options.model)
    judged.runner.judge = LanguageModelJudge(language_model)

    def one_by_one(tree: imsurreal.Tree) -> None:
        for _, sentence in plain.nbest(tree, CANDIDATES):
            language_model.read_alone(language_model.encode(sentence.text))

    # The two take turns at each tree, so that a change in the machine's load falls on both.
    ways = {"`realize --lm`": judged.realize, f"{CANDIDATES} candidates one by one": one_by_one}
    totals = [sum(column) for column in zip(*([seconds(way, tree) for way in ways.values()] for tree in trees))]
    rows = [(name, f"{total / len(trees):.3f}", f"{total / totals[0]:.1f}") for name, total in zip(ways, totals)]
    show(f"{len(trees)} trees, {options.model}, {options.lm}", ["", "CPU seconds a sentence", "Ratio"], rows)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
