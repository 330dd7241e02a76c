"""Make the tables and plots of docs/word-order-findings.md.

    python benchmarks/word_order.py DATA/UD --out runs/word-order --figures docs/figures

The folder holds files named like en_ewt-ud-dev.conllu.xz. Models and results are kept in --out, so a run that was
stopped goes on where it was. The tables go to standard output as Markdown, and report.html into --out.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import click

from imsurreal.analysis.errors import correlation
from imsurreal.analysis.freedom import KINDS, FreedomCounter
from imsurreal.analysis.length import LengthCounter
from imsurreal.analysis.plots import error_plots, length_plots
from imsurreal.analysis.report import page
from imsurreal.analysis.tables import Table
from imsurreal.analysis.treebank import read_attested
from imsurreal.inputs.reader import read_blocks
from imsurreal.system.files import write_text
from imsurreal.training import pipeline
from imsurreal.training.recipes.default import PLAIN_ORDERER

TRAIN_SENTENCES = 2_000
MEASURED_SENTENCES = 1_000
STEPS = 10_000
FEATURES = {"FULL": {}, "DELEX": {"features": ["upos", "label", "morph"]}, "STRUCT": {"features": []}}
WITH_ALL_MODELS = ("en_gum", "fr_sequoia", "ko_kaist")
PLOTTED = ("en_ewt", "ja_gsd", "la_perseus")


def imsurreal(*arguments: object) -> str:
    command = [sys.executable, "-m", "imsurreal", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def kept(path: Path, compute: Callable[[], Any]) -> Any:
    if not path.exists():
        click.echo(f"Making {path.name}", err=True)
        result = compute()
        with write_text(path) as file:
            json.dump(result, file)
    return json.loads(path.read_text(encoding="utf-8"))


def without_models(name: str, files: dict[str, Path]) -> dict[str, Any]:
    counters: dict[str, FreedomCounter | LengthCounter] = {
        "freedom": FreedomCounter(),
        "length": LengthCounter(),
        "length_without_punctuation": LengthCounter(punctuation=False),
    }
    for path in files.values():
        for gold in read_attested(path, "ud"):
            for counter in counters.values():
                counter.add(gold)
    return {key: counter.result(name) for key, counter in counters.items()}


def opening(source: Path, sentences: int, target: Path) -> Path:
    with write_text(target) as file:
        for block in islice(read_blocks(source), sentences):
            file.write("\n".join([*block.comments, *(line for _, line in block.lines)]) + "\n\n")
    return target


def split(name: str, files: dict[str, Path], out: Path) -> tuple[Path, Path]:
    """What to train on, and what to measure on. The test file stands in for whichever is missing."""
    return (
        opening(files.get("train") or files["test"], TRAIN_SENTENCES, out / f"{name}.train.conllu"),
        opening(files.get("dev") or files["test"], MEASURED_SENTENCES, out / f"{name}.gold.conllu"),
    )


def trained(train: Path, kind: str) -> Path:
    model = train.with_name(train.name.replace("train.conllu", f"{kind}.model"))
    if not model.exists():
        changes = {**PLAIN_ORDERER, "max_step": STEPS, "marks": False, **FEATURES[kind]}
        unfinished = model.with_suffix(".unfinished")  # `train` saves as it goes, and resumes
        pipeline.train(train, unfinished, tasks=["tsp"], changes=changes)
        unfinished.rename(model)
    return model


def errors(name: str, files: dict[str, Path], out: Path) -> dict[str, Any]:
    train, gold = split(name, files, out)
    model, predicted = trained(train, "FULL"), out / f"{name}.predicted.conllu"
    imsurreal("realize", gold, "--from", "ud", "-m", model, "--to", "conllu", "-o", predicted)
    (result,) = json.loads(imsurreal("analyze", "errors", gold, predicted, "-m", model, "--train", train, "--json"))
    return result | {"treebank": name, "system": "tsp"}


def model_lengths(name: str, files: dict[str, Path], out: Path) -> dict[str, Any]:
    train, gold = split(name, files, out)
    models = [f"--model={kind}={trained(train, kind)}" for kind in FEATURES]
    (result,) = json.loads(imsurreal("analyze", "length", gold, *models, "--json"))
    return result | {"treebank": name}


def markdown(table: Table) -> str:
    rule = ["--:" if numeric else "---" for numeric in table.numeric]
    rows = [table.columns, rule, *(map(table.shown, row) for row in table.rows)]
    return f"{table.title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def tables(plain: Sequence[Any], wrong: Sequence[Any], by_models: Sequence[Any]) -> Iterator[Table]:
    both = [[result["length"], result["length_without_punctuation"]] for result in plain]
    orders = list(both[0][0]["mean_length"])
    yield Table(
        "Mean dependency length",
        ["Treebank", "Sentences", *orders, "OBS, no punctuation", "SIDE, no punctuation"],
        [
            [r["treebank"], r["sentences"], *r["mean_length"].values(), *map(bare["mean_length"].get, ("OBS", "SIDE"))]
            for r, bare in both
        ],
        digits=1,
    )

    def count(holds: Callable[[Any], bool]) -> list[int]:
        return [sum(map(holds, results)) for results in zip(*both)]

    def beats(order: str, result: Any) -> bool:
        return result["mean_length"]["OBS"] < result["mean_length"][order]

    def passes(test: str, result: Any) -> bool:
        return (result["tests"][test]["shorter"] or 0) > (result["tests"][test]["longer"] or 0)

    yield Table(
        f"Treebanks, out of {len(both)}",
        ["The attested order is", "With punctuation", "Without"],
        [[f"shorter than {order} on average", *count(partial(beats, order))] for order in orders[1:-1]]
        + [
            [f"more often shorter than longer in the {test} test", *count(partial(passes, test))]
            for test in both[0][0]["tests"]
        ],
    )

    rows = []
    for result, errors in sorted(zip(plain, wrong), key=lambda pair: pair[0]["freedom"]["head_direction"]):
        rates = [100 * errors["order"][kind]["rate"] for kind in KINDS]
        rows.append([errors["treebank"], *map(result["freedom"].get, KINDS), *rates, errors["bleu"]["all"]["bleu"]])
    columns = ["Head direction, bits", "Sibling order, bits", "Head errors, %", "Sibling errors, %", "Lemma BLEU"]
    yield Table("Freedom and errors", ["Treebank", *columns], rows)

    def correlations(kind: str) -> list[Any]:
        across = correlation((r["order"][kind]["freedom"], r["order"][kind]["rate"]) for r in wrong)
        within = sorted(r["correlation"][kind] for r in wrong)
        return [kind.replace("_", " "), across, within[0], median(within), within[-1]]

    columns = ["Across treebanks", "Across relations: lowest treebank", "Median", "Highest"]
    yield Table("Pearson's r of freedom and error rate", ["", *columns], list(map(correlations, KINDS)))
    causes = list(wrong[0]["causes"])
    yield Table("Sentences by cause", causes, [[sum(r["causes"][cause] for r in wrong) for cause in causes]])
    if by_models:
        rows = [[r["treebank"], *r["mean_length"].values()] for r in by_models]
        yield Table("Mean dependency length of models", ["Treebank", *by_models[0]["mean_length"]], rows, digits=1)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="runs/word-order")
@click.option("--figures", type=click.Path(file_okay=False, path_type=Path), help="Save the two plots here.")
def main(data: Path, out: Path, figures: Path | None) -> None:
    treebanks: dict[str, dict[str, Path]] = {}
    for path in sorted(data.glob("*-ud-*.conllu*")):
        name, _, part = path.name.partition(".")[0].partition("-ud-")
        treebanks.setdefault(name, {})[part] = path
    treebanks = {name: files for name, files in treebanks.items() if len(files.keys() & {"train", "dev", "test"}) > 1}
    if not treebanks:
        raise click.ClickException(f"{data} has no treebank with two of train, dev and test")
    out.mkdir(parents=True, exist_ok=True)

    plain, wrong, by_models = [], [], []
    for name, files in treebanks.items():
        plain.append(kept(out / f"{name}.treebank.json", partial(without_models, name, files)))
        wrong.append(kept(out / f"{name}.errors.json", partial(errors, name, files, out)))
    for name in filter(treebanks.__contains__, WITH_ALL_MODELS):
        by_models.append(kept(out / f"{name}.models.json", partial(model_lengths, name, treebanks[name], out)))
    click.echo("\n".join(map(markdown, tables(plain, wrong, by_models))))

    lengths = [result["length"] for result in plain]
    with write_text(out / "report.html") as file:
        file.write(page(freedom=[result["freedom"] for result in plain], length=lengths, errors=wrong))
    if figures:
        figures.mkdir(parents=True, exist_ok=True)
        shown = [result for result in lengths if result["treebank"] in PLOTTED] or lengths
        for plot in (error_plots(wrong)[0], length_plots(shown)[0]):
            (figures / f"{plot.name}.svg").write_bytes(plot.render("svg"))


if __name__ == "__main__":
    main()
