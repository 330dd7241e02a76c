"""`imsurreal ensemble`: a majority vote among output files."""

import click

from imsurreal.formats.files import write_text
from imsurreal.judging.vote import vote_files


@click.command()
@click.argument("out")
@click.argument("sources", metavar="IN...", nargs=-1, required=True)
def ensemble(out: str, sources: tuple[str, ...]) -> None:
    """Keep, for each sentence, the version that most output files give.

    The earliest file wins a tie. The files must have one format, which OUT has too.
    """
    with write_text(out) as file:
        file.writelines(winner.written for winner in vote_files(sources))
