"""`imsurreal reorder`."""

import click

from imsurreal.analysis.baselines import BASELINES, Order, baseline
from imsurreal.analysis.models import load_linearizer
from imsurreal.analysis.reorder import reorder_treebank
from imsurreal.cli.options import model_files
from imsurreal.inputs.detection import Format
from imsurreal.syntax.draft import Draft
from imsurreal.system.files import refuse_overwrite, write_text


@click.command()
@click.argument("treebank", default="-")
@click.option("--order", type=click.Choice(list(BASELINES), case_sensitive=False), help="The order.  [default: free]")
@click.option("-m", "--model", metavar="MODEL", help="Use this model's order: a file or a shipped name.")
@click.option("--seed", default=1, show_default=True, help="The seed of the random orders.")
@click.option("--from", "file_format", type=click.Choice(["ud"]), help="Read the file as UD, whatever it looks like.")
@click.option("-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output.")
def reorder(
    treebank: str, order: str | None, model: str | None, seed: int, file_format: Format | None, output: str
) -> None:
    """Write a UD treebank again in another word order.

    Trees, forms and other annotation stay as they are.

    \b
    obs   the attested order
    rand  any order, at random
    free  a random projective order
    val   the same, but each head keeps its number of dependents on either side
    side  the same, but each dependent keeps its side
    opt   the projective order with the shortest dependencies
    """
    if order and model is not None:
        raise click.UsageError("give --order or --model, not both")
    refuse_overwrite([output], [treebank, *model_files([model])])
    if model is None:
        order_of = baseline(order or "FREE", seed)
    else:
        linearize = load_linearizer(model)

        def order_of(gold: Draft, /) -> Order:
            return linearize(gold.tree).sequence

    with write_text(output) as file:
        file.writelines(reorder_treebank(treebank, order_of, file_format))
