"""`imsurreal train`. Options that the original has are also taken in its spelling."""

import re
from collections.abc import Callable
from typing import Any

import click

from imsurreal.cli.options import names
from imsurreal.settings import STRUCTURES, Settings
from imsurreal.stages import STAGES
from imsurreal.training.recipes import RECIPES

_TRAIN_FLAGS = ("-t", "--train", "--train_file")


class _TrainCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Read `-t A B` as `-t A -t B`, so that a shell pattern works."""
        spread: list[str] = []
        for argument in args:
            if len(spread) > 1 and spread[-2] in _TRAIN_FLAGS and not argument.startswith("-"):
                spread.append("-t")
            spread.append(argument)
        # A script for the original gives every task the same options, and it is known by its underscores.
        ctx.params["lenient"] = any(re.match(r"--[a-z]+_", argument) for argument in args)
        return super().parse_args(ctx, spread)


def _option(name: str, *more: str, **details: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(*dict.fromkeys([name, "--" + name[2:].replace("-", "_"), *more]), **details)


_COUNT = click.IntRange(1)


@click.command(cls=_TrainCommand, short_help="Train a model on a treebank.")
@click.option(
    *_TRAIN_FLAGS,
    "train_files",
    multiple=True,
    required=True,
    metavar="FILE...",
    help="UD or aligned files. The model follows the first one's treebank.",
)
@click.option(
    "-d",
    "--dev",
    "--dev_file",
    "--d",
    "dev_file",
    metavar="FILE",
    help="Without it, a slice of the first train file is held out.",
)
@click.option("-m", "--model", "--model_file", "model_file", required=True, metavar="FILE", help="The model to write.")
@click.option(
    "--init",
    metavar="MODEL",
    help="Continue from this model, shipped or not. With --tasks, its other stages are copied.",
)
@click.option("--recipe", type=click.Choice(list(RECIPES)), help="By default, that of --init, or else default.")
@click.option(
    "--track", type=click.Choice(["shallow", "deep", "sketch"]), help="By default, that of the first train file."
)
@click.option(
    "--tasks",
    "--task",
    "tasks",
    callback=names,
    metavar="T",
    help=f"Of {', '.join(STAGES)}; joined by + or a comma. By default, all that the treebank needs.",
)
@click.option(
    "--lang", "language", metavar="CODE", help="By default, the code in a UD file's name, or what its lemmas show."
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, metavar="N")
@click.option("--jobs", type=_COUNT, default=1, metavar="N", help="Stages to train at once.")
@click.option(
    "--from",
    "file_format",
    type=click.Choice(["ud", "sr"]),
    help="The format of the train and dev files, if their content should not decide.",
)
@click.option(
    "--licence", "licences", multiple=True, metavar="TEXT", help="A licence of the data, to record. Repeatable."
)
@click.option("--credit", "credits", multiple=True, metavar="TEXT", help="Who made the data, to record. Repeatable.")
@click.option(
    "--dictionary", multiple=True, metavar="FILE", help="Known forms, or a list of words, to build in. Repeatable."
)
@click.option("--treebank-embedding/--concatenate", default=None, help="Tell several treebanks apart, or pool them.")
@click.option(
    "-e",
    "--extra",
    "--extra_file",
    "extra_file",
    multiple=True,
    metavar="FILE",
    help="Automatically parsed sentences to mix in. Repeatable.",
)
@_option(
    "--extra-ratio",
    type=click.FloatRange(0, 1000, min_open=True),
    default=1,
    metavar="X",
    help="Extra sentences for each gold one.",
)
@click.option("--skip-invalid", is_flag=True, help="Warn of a bad tree in any file, and leave it out.")
@_option("--first-train", type=_COUNT, metavar="N", help="Read only N sentences of each train file.")
@_option("--first-extra", type=_COUNT, metavar="N", help="Read only N sentences of each extra file.")
@_option("--max-step", type=_COUNT, metavar="N", help="Sentences to train each stage on.")
@_option("--eval-every", type=_COUNT, metavar="N", help="Steps between dev checks.")
@_option("--patience", type=_COUNT, metavar="N", help="Stop after N checks with no gain.")
@_option("--hid-dim", "width", type=click.IntRange(4, 1024), metavar="N", help="The width of the networks.")
@_option("--dropout", type=click.FloatRange(0, 1, max_open=True), metavar="X")
@_option("--encoder", type=click.Choice(list(STRUCTURES)))
@_option(
    "--features",
    callback=names,
    metavar="F",
    help="Of lemma, upos, xpos, label, morph, char, affixes, size, lin; or none, for the tree's shape alone.",
)
@_option("--max-vocab", type=_COUNT, metavar="N", help="The most lemmas, or cues to a form, that get an embedding.")
@_option("--beam-size", type=_COUNT, metavar="N")
@_option("--lin-decoders", "decoders", callback=names, metavar="D", help="Of h2d, l2r, r2l.")
@_option("--no-lin-constraint", is_flag=True, help="Ignore lin= marks.")
@_option("--no-xpos", is_flag=True, help="Ignore XPOS.")
@_option("--no-inf-rules", is_flag=True, help="Inflect and contract by the network alone, with no lexicon.")
def train(no_lin_constraint: bool, no_xpos: bool, no_inf_rules: bool, **options: Any) -> None:
    """Train a model. If it is interrupted, the same command resumes.

    Options from --max-step on change the recipe's settings, in every stage that is trained. One that no stage
    reads is an error, or a warning in a command that spells options as the original does, with underscores.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    from imsurreal.training import loop, pipeline

    given = {name: options.pop(name) for name in Settings.__dataclass_fields__.keys() - {"language"} & options.keys()}
    changes = {name: value for name, value in sorted(given.items()) if value is not None}
    for name, is_off in (("marks", no_lin_constraint), ("xpos", no_xpos), ("lexicon", no_inf_rules)):
        if is_off:
            changes[name] = False

    console, bars = Console(stderr=True), dict[str, TaskID]()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, auto_refresh=False, disable=not console.is_terminal) as display:

        def show(progress: loop.Progress) -> None:
            if progress.task not in bars:
                bars[progress.task] = display.add_task(progress.task)
            display.update(bars[progress.task], completed=progress.step, total=progress.steps, refresh=True)

        result = pipeline.train(**options, changes=changes, on_progress=show)
    minutes = sum(result.cpu_seconds.values()) / 60
    click.echo(f"Wrote {options['model_file']} after {minutes:.1f} CPU minutes of training", err=True)
