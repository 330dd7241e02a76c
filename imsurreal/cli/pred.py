"""`imsurreal pred`: one link of a chain of stages, with the original's arguments."""

from itertools import chain

import click

from imsurreal.cli.options import model_files
from imsurreal.formats.writer import as_prediction
from imsurreal.inputs.reader import read_sentences
from imsurreal.system.files import refuse_overwrite, write_text


@click.command(short_help="Run a model's stages, for the next `pred` to go on from.")
@click.option("-m", "--model", "--model_file", "model", required=True, metavar="MODEL")
@click.option(
    "-i",
    "--input",
    "--input_file",
    "input_file",
    default="-",
    metavar="IN",
    help="Trees, or the output of another `pred`.",
)
@click.option("-p", "--output", "--pred_file", "output", metavar="OUT", help="Where to write the prediction.")
def pred(model: str, input_file: str, output: str | None) -> None:
    """Run the stages of MODEL and write rows that the next `pred`, `evaluate` or `detokenize` reads.

    Given a UD or aligned file and no -p, print each stage's score with the earlier stages gold instead.
    """
    from imsurreal.realizer.loading import load
    from imsurreal.training.data import as_reference

    refuse_overwrite([output or "-"], [input_file, *model_files([model])])
    realizer, sentences = load(model), read_sentences(input_file)
    first = next(sentences, None)
    sentences = chain([first] if first else [], sentences)
    if output is None and first and first.reference:
        references = [each for sentence in sentences if (each := as_reference(sentence, realizer.track))]
        for task, (measure, score) in realizer.stage_scores(references).items():
            click.echo(f"{task} {measure}: ", nl=False, err=True)
            click.echo(f"{score:.2f}")
        return
    with write_text(output or "-") as out:
        for number, sentence in enumerate(sentences, 1):
            with sentence.blamed():
                out.write(as_prediction(realizer.run(sentence.draft), number))
