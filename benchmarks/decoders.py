"""Score each decoder of a beam model alone, and their vote: BLEU on lemmas, and sentences a second.

python benchmarks/decoders.py MODEL DEV
"""

import time

import click

import imsurreal
from imsurreal.stages.order.beam import BeamOrder
from imsurreal.training.data import read_corpus


@click.command(help=__doc__)
@click.argument("model")
@click.argument("dev")
def main(model: str, dev: str) -> None:
    realizer = imsurreal.load(model)
    stage = realizer.stages[0][1]
    if not isinstance(stage, BeamOrder):
        raise click.ClickException(f"{model} does not order by beam search")
    references, decoders = read_corpus(dev, realizer.track, None, None).references, stage.decoders
    for name in (*decoders, "vote"):
        stage.decoders, start = {name: decoders[name]} if name in decoders else decoders, time.process_time()
        score = stage.score(references)
        click.echo(f"{name}\t{score:.2f}\t{len(references) / (time.process_time() - start):.0f}")


if __name__ == "__main__":
    main()
