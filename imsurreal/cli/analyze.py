"""`imsurreal analyze`."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from imsurreal.analysis.errors import Errors
from imsurreal.analysis.freedom import measure_freedom
from imsurreal.analysis.length import LengthCounter, measure_length
from imsurreal.analysis.models import load_judge, load_linearizer
from imsurreal.analysis.systems import System, measure_errors
from imsurreal.analysis.tables import Table, error_tables, freedom_tables, length_tables, write_aligned, write_tsv
from imsurreal.analysis.treebank import read_attested, short_names
from imsurreal.cli.options import model_files
from imsurreal.inputs.detection import Format
from imsurreal.system.files import refuse_overwrite, write_text

_Command = Callable[..., None]


@dataclass(frozen=True)
class _Destination:
    """The options that say how results leave. They are checked before the work begins."""

    as_json: bool
    tsv: bool
    table: str | None
    output: str
    html: str | None
    plots: str | None
    plot_format: str | None

    def __post_init__(self) -> None:
        if self.as_json and (self.tsv or self.table):
            raise click.UsageError("--json holds every table, so it goes with neither --tsv nor --table")
        if self.plot_format and not self.plots:
            raise click.UsageError("--plot-format needs --plots FOLDER")
        if self.html and os.path.realpath(self.html) == os.path.realpath(self.output):
            raise click.UsageError("the page and the tables cannot go to the same place; change --html or --output")
        if self.draws and not (find_spec("matplotlib") and find_spec("jinja2")):
            raise click.ClickException(
                "pages and plots need matplotlib and jinja2: in the checkout, run pip install '.[report]'"
            )

    @property
    def draws(self) -> bool:
        return bool(self.html or self.plots)

    def spare(self, paths: Sequence[str], models: Iterable[str] = ()) -> None:
        """Refuse to write over these files, the treebanks in these folders, or these models."""
        inside = [file for path in paths if os.path.isdir(path) for file in Path(path).glob("*.conllu*")]
        outputs: list[str | Path | None] = [self.output, self.html]
        if self.plots:
            outputs += Path(self.plots).glob(f"*.{self.plot_format or 'svg'}")
        refuse_overwrite(outputs, [*paths, *inside, *model_files(models)])

    def send(self, results: Sequence[object], tables: Mapping[str, Table], **sections: Any) -> None:
        if self.draws:
            from imsurreal.analysis.report import page, save_plots

            if self.html:
                with write_text(self.html) as file:
                    file.write(page(**sections))
            if self.plots:
                save_plots(self.plots, self.plot_format or "svg", **sections)
        with write_text(self.output) as file:
            if self.as_json:
                file.write(json.dumps(results, ensure_ascii=False, indent=2) + "\n")
            elif self.tsv:
                write_tsv(tables[self.table or "summary"], file)
            else:
                names = [self.table] if self.table else [name for name in tables if name != "curves"]
                write_aligned([tables[name] for name in names], file)


def _shared_options(*tables: str) -> Callable[[_Command], _Command]:
    options = [
        click.option("--from", "file_format", type=click.Choice(["ud", "sr"]), help="The treebanks' format."),
        click.option("--json", "as_json", is_flag=True, help="Print everything as JSON."),
        click.option("--tsv", is_flag=True, help="Print one table as TSV: the summary, unless --table names another."),
        click.option("--table", type=click.Choice(["summary", *tables]), help="Print only this table."),
        click.option("-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output."),
        click.option("--html", metavar="FILE", help="Also write a self-contained page with plots."),
        click.option("--plots", metavar="FOLDER", help="Also save each plot as a file."),
        click.option("--plot-format", type=click.Choice(["svg", "pdf"]), help="For --plots.  [default: svg]"),
    ]

    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _named(paths: Sequence[str]) -> list[tuple[str, str]]:
    _check_standard_input(paths)
    return list(zip(short_names(paths or ["-"]), paths or ["-"]))


def _check_standard_input(paths: Sequence[str | None]) -> None:
    if paths.count("-") > 1:
        raise click.UsageError("only one file can be standard input")


_punctuation = click.option(
    "--punct/--no-punct", "punctuation", default=True, show_default=True, help="Whether punctuation counts as words."
)
_subtypes = click.option("--subtypes", is_flag=True, help="Tell nmod:poss from nmod.")


@click.group()
def analyze() -> None:
    """Measure word-order freedom, dependency length and a system's errors.

    A TREEBANK is a UD file, a shared-task file that holds the order, or a folder of .conllu files.
    """


@analyze.command()
@click.argument("treebanks", nargs=-1)
@_punctuation
@_subtypes
@_shared_options("relations")
def freedom(
    treebanks: Sequence[str], punctuation: bool, subtypes: bool, file_format: Format | None, **options: Any
) -> None:
    """The entropy of head direction and of sibling order, by treebank and by relation."""
    destination = _Destination(**options)
    destination.spare(treebanks or ["-"])
    results = [
        measure_freedom(name, read_attested(path, file_format), punctuation=punctuation, subtypes=subtypes)
        for name, path in _named(treebanks)
    ]
    destination.send(results, freedom_tables(results), freedom=results)


@analyze.command()
@click.argument("treebanks", nargs=-1)
@click.option("-m", "--model", "models", multiple=True, metavar="[NAME=]MODEL", help="Add this model's order.")
@_punctuation
@click.option("--seed", default=1, show_default=True, help="The seed of the random orders.")
@click.option(
    "--samples", type=click.IntRange(1), default=1, show_default=True, help="Draws of each random order per sentence."
)
@_shared_options("tests", "curves")
def length(
    treebanks: Sequence[str],
    models: Sequence[str],
    punctuation: bool,
    seed: int,
    samples: int,
    file_format: Format | None,
    **options: Any,
) -> None:
    """Dependency length in the attested order, against random, shortest and predicted orders."""
    destination = _Destination(**options)
    model_paths = {}
    for model in models:
        name, _, path = model.partition("=")
        if not (name and path) or os.path.exists(model):
            name, path = Path(model).stem, model
        if name in model_paths:
            raise click.UsageError(f"two models are called {name}; name them as in NAME=MODEL")
        model_paths[name] = path
    destination.spare(treebanks or ["-"], model_paths.values())
    linearizers = {name: load_linearizer(path) for name, path in model_paths.items()}
    results = [
        measure_length(
            name,
            read_attested(path, file_format),
            punctuation=punctuation,
            seed=seed,
            samples=samples,
            models=linearizers,
        )
        for name, path in _named(treebanks)
    ]
    destination.send(results, length_tables(results), length=results)


@analyze.command()
@click.argument("gold")
@click.argument("predictions", nargs=-1, required=True, metavar="PRED...")
@click.option("--also", nargs=2, multiple=True, metavar="GOLD PRED", help="Add another treebank and its output.")
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="Tell search errors from model errors. Give one for all outputs, or one for each.",
)
@click.option("--lin", "marks", is_flag=True, help="The model's input had lin= marks, as shared-task files do.")
@click.option("--train", "trains", multiple=True, metavar="TREEBANK", help="Measure freedom here; one for each GOLD.")
@_subtypes
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="The length of each list of errors.")
@_shared_options("bleu", "heads", "siblings", "correlation", "causes", "inflection", "completion")
def errors(
    gold: str,
    predictions: Sequence[str],
    also: Sequence[tuple[str, str]],
    models: Sequence[str],
    marks: bool,
    trains: Sequence[str],
    subtypes: bool,
    top: int,
    file_format: Format | None,
    **options: Any,
) -> None:
    """Where systems go wrong, side by side.

    GOLD is a treebank. PRED is in any format that `realize` or `pred` writes; one with trees gives exact counts.
    """
    destination = _Destination(**options)
    pairs = [(gold, path) for path in predictions] + list(also)
    golds = list(dict.fromkeys(path for path, _ in pairs))
    _check_standard_input([*golds, *trains, *(path for _, path in pairs)])
    if len(models) not in (0, 1, len(pairs)):
        raise click.UsageError(f"give one --model, or one for each of the {len(pairs)} outputs")
    if len(trains) not in (0, len(golds)):
        raise click.UsageError("give --train once for each GOLD")
    if not models and (marks or destination.table == "causes"):
        raise click.UsageError("--lin and --table causes need --model")
    destination.spare([*golds, *trains, *(path for _, path in pairs)], models)

    judges = {model: load_judge(model, marks=marks) for model in models}
    systems: dict[str, list[System]] = {path: [] for path in golds}
    for index, ((treebank, path), name) in enumerate(zip(pairs, short_names([path for _, path in pairs]))):
        systems[treebank].append(System(name, path, judges[models[index % len(models)]] if models else None))
    results: list[Errors] = []
    lengths = []
    for index, (name, path) in enumerate(_named(golds)):
        counter = LengthCounter() if destination.draws else None
        results += measure_errors(
            name,
            path,
            systems[path],
            train=trains[index] if trains else None,
            file_format=file_format,
            subtypes=subtypes,
            top=top,
            lengths=counter,
        )
        lengths += [counter.result(name)] if counter else []
    destination.send(results, error_tables(results), errors=results, length=lengths)
