"""`imsurreal ensemble`: a majority vote among output files."""

import logging
from pathlib import Path

import click

from imsurreal.realizer.vote import vote_files
from imsurreal.system.files import refuse_overwrite, write_text

log = logging.getLogger(__name__)


@click.command()
@click.argument("out")
@click.argument("sources", metavar="IN...", nargs=-1, required=True)
def ensemble(out: str, sources: tuple[str, ...]) -> None:
    """Keep, for each sentence, the version that most output files give.

    The earliest file wins a tie. The files must have one format, which OUT has too. If OUT exists and holds
    something else, a copy of it is kept.
    """

    def warn(backup: Path) -> None:
        log.warning(
            f"{out} is overwritten, since the first argument is the output and does not vote. "
            f"If you meant it as an input, its old content is in {backup}"
        )

    refuse_overwrite([out], sources)
    with write_text(out, on_backup=warn) as file:
        file.writelines(winner.written for winner in vote_files(sources))
