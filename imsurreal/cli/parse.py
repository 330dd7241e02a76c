"""`imsurreal parse`: raw text to extra training data."""

import logging

import click

from imsurreal.inputs.raw_text import load_parser, parse_text

log = logging.getLogger(__name__)


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@click.option("--parser", required=True, metavar="NAME", help="spacy:PIPELINE, by name or folder, or stanza:LANGUAGE.")
@click.option("--like", metavar="TREEBANK", help="Split the tokens that this UD file splits, such as French du.")
@click.option("-o", "--output", default="-", metavar="OUT", help="Where to write.  [default: standard output]")
def parse(texts: tuple[str, ...], parser: str, like: str | None, output: str) -> None:
    """Parse raw text into a file for `train --extra`.

    TEXT has a paragraph on each line. A sentence is kept, once, if it has 4 to 60 words, opens and ends as a
    sentence does, closes its brackets and quotes, and has no markup.
    """
    parsed, kept, words = parse_text(texts or ("-",), output, load_parser(parser), like)
    log.info(f"Kept {kept:,} of {parsed:,} sentences, with {words:,} words.")
