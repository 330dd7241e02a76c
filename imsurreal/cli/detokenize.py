"""`imsurreal detokenize`: tokens to running text, by the Moses rules."""

import click

from imsurreal.formats.writer import submission
from imsurreal.scoring.outputs import detokenize_file
from imsurreal.system.files import refuse_overwrite, write_text


@click.command()
@click.argument("source", metavar="IN")
@click.argument("out")
@click.argument("lang")
@click.option(
    "--to", type=click.Choice(["sr", "text"]), default="sr", show_default=True, help="A submission, or plain lines."
)
def detokenize(source: str, out: str, lang: str, to: str) -> None:
    """Join tokens into running text with the Moses detokenizer.

    IN is anything that `realize` or `pred` writes. LANG is a code or a name, such as fr, fra, French or fr_gsd.
    """
    refuse_overwrite([out], [source])
    with write_text(out) as file:
        for number, text in enumerate(detokenize_file(source, lang), 1):
            file.write(submission(number, text) if to == "sr" else text + "\n")
