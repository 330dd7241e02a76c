"""`imsurreal prepare`: UD to shared-task input."""

import logging

import click

from imsurreal.inputs.task.prepare import prepare_file
from imsurreal.syntax.tree import Track

log = logging.getLogger(__name__)


@click.command()
@click.argument("ud", default="-")
@click.option("-o", "--output", default="-", metavar="OUT", help="Where to write.  [default: standard output]")
@click.option(
    "--track",
    type=click.Choice(["shallow", "deep", "sketch"]),
    default="shallow",
    show_default=True,
    help="Keep every word, or content words only; or write sketches, as JSON.",
)
@click.option("--blind", is_flag=True, help="Leave out the answer: forms, positions and removed words.")
@click.option("--no-lin", is_flag=True, help="Leave out the lin= marks.")
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True, help="Seed of the row shuffle.")
@click.option("--lang", "language", metavar="CODE", help="Of sketches. By default, the code in the file's name.")
def prepare(ud: str, output: str, track: Track, blind: bool, no_lin: bool, seed: int, language: str | None) -> None:
    """Turn a UD treebank into shared-task input.

    Rows are shuffled and renumbered. Without --blind the file also holds the attested sentences, so it can be
    given to `train`.
    """
    if track == "sketch" and (blind or no_lin or seed != 1):
        raise click.UsageError("a sketch has no answer, marks or rows: --blind, --no-lin and --seed do not apply")
    if language and track != "sketch":
        raise click.UsageError("--lang needs --track sketch")
    count = prepare_file(ud, output, track, blind=blind, marks=not no_lin, seed=seed, language=language)
    log.info(f"Prepared {count:,} {track} {'tree' if count == 1 else 'trees'}.")
