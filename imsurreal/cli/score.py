"""`imsurreal score`: how likely a model finds each attested order."""

import click

from imsurreal.cli.options import model_files
from imsurreal.formats.tsv import text_cell, tsv_writer
from imsurreal.inputs.detection import Format
from imsurreal.inputs.reader import read_sentences
from imsurreal.system.files import refuse_overwrite, write_text

_COLUMNS = ("sent_id", "words", "log_probability", "entropy", "exact", "projective")


@click.command(short_help="Give the probability of each attested word order.")
@click.argument("treebank")
@click.option("-m", "--model", default="en", show_default=True, metavar="MODEL", help="A file, or a shipped model.")
@click.option("-o", "--output", default="-", metavar="OUT", help="Where to write, if not to standard output.")
@click.option(
    "--from",
    "file_format",
    type=click.Choice(["ud", "sr"]),
    help="The input's format, if its content should not decide.",
)
def score(treebank: str, model: str, output: str, file_format: Format | None) -> None:
    """Write a tab-separated table with a row for each sentence of TREEBANK, a UD file or an aligned one.

    A row gives the log-probability of the sentence's order and the entropy of its tree's orders, both in nats. It also
    says whether they are exact, and whether the order is projective; if not, its projective version is scored.
    """
    from imsurreal.realizer.loading import load

    refuse_overwrite([output], [treebank, *model_files([model])])
    realizer = load(model)
    with write_text(output) as out:
        table = tsv_writer(out)
        for number, sentence in enumerate(read_sentences(treebank, file_format), 1):
            if (reference := sentence.reference) is None:
                raise sentence.error("the tree has no order to score: use a UD file, or `imsurreal align` this one")
            with sentence.blamed():
                found = realizer.likelihood(reference.gold)
            if number == 1:
                table.writerow(_COLUMNS)
            name = " ".join((sentence.sent_id or str(number)).split())
            figures = (f"{figure:z.4f}" for figure in (found.log_probability, found.entropy))
            flags = ("yes" if flag else "no" for flag in (found.exact, found.projective))
            table.writerow([text_cell(name), len(reference.ordered.sequence), *figures, *flags])
            if output == "-":
                out.flush()
