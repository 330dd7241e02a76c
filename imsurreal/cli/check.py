"""`imsurreal check`: what in the input the model does not know."""

from itertools import groupby
from typing import get_args

import click

from imsurreal.cli.options import model_files
from imsurreal.inputs.detection import Format
from imsurreal.system.files import refuse_overwrite

_SHOWN = 10  # names of each kind


@click.command(short_help="List what in the input a model does not know.")
@click.argument("input_file", metavar="INPUT")
@click.option("-m", "--model", default="en", show_default=True, metavar="MODEL", help="A file, or a shipped model.")
@click.option(
    "--from",
    "file_format",
    type=click.Choice(get_args(Format)),
    help="The input's format, if its content should not decide.",
)
@click.option("--all", "show_all", is_flag=True, help=f"List every name, not the {_SHOWN} commonest of each kind.")
def check(input_file: str, model: str, file_format: Format | None, show_all: bool) -> None:
    """List the relations, features, values, tags and lemmas of INPUT that the model does not know.

    The exit status is 1 if `realize` would warn that the input does not fit the model, or would refuse it.
    """
    from imsurreal.analysis.fit import check_file

    refuse_overwrite(["-"], [input_file, *model_files([model])])
    report = check_file(input_file, model, file_format)
    click.echo(f"Sentences: {report.sentences:,}. Words: {report.words:,}.")
    if report.common_words:
        share = sum(each.words for each in report.unknown if each.kind == "lemma") / report.common_words
        click.echo(
            f"Unknown lemmas: {share:.0%} of the words, names and numbers aside; "
            f"about {report.known.usual_unknown:.0%} is usual for this model."
        )
    if report.unknown:
        click.echo("\n" + _row("unknown", "name", "count", "first line", "nearest known"))
    for kind, group in groupby(report.unknown, lambda each: each.kind):
        entries = list(group)
        for each in entries if show_all else entries[:_SHOWN]:
            click.echo(_row(kind, each.name, f"{each.words:,}", str(each.first_line), report.nearest(each) or ""))
        if not show_all and len(entries) > _SHOWN:
            click.echo(f"{kind:<9} and {len(entries) - _SHOWN:,} more, which --all lists")
    click.echo()
    for misfit in report.misfits:
        click.echo(f"Does not fit: {misfit}.")
    if report.misfits:
        raise SystemExit(1)
    click.echo(f"The input fits the model {model}.")


def _row(kind: str, name: str, count: str, line: str, nearest: str) -> str:
    return f"{kind:<9} {name:<24} {count:>7} {line:>11}  {nearest}".rstrip()
