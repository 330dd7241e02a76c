"""`imsurreal realize`: the main job."""

import gc
from collections.abc import Sequence

import click

from imsurreal.formats.files import write_text
from imsurreal.formats.reader import Format
from imsurreal.formats.writer import OUTPUT_FORMATS, ranked
from imsurreal.streaming import render_file
from imsurreal.syntax.draft import Draft


@click.command(short_help="Turn trees into sentences.")
@click.argument("input_file", metavar="[INPUT]", default="-")
@click.option(
    "-m",
    "--model",
    "--model_file",
    "models",
    multiple=True,
    default=["en"],
    metavar="MODEL",
    help="A file, or a shipped model: en (the default), en-deep, fr. Several vote on each sentence.",
)
@click.option("-o", "--output", default="-", metavar="OUT", help="Where to write, if not to standard output.")
@click.option(
    "--to",
    type=click.Choice(list(OUTPUT_FORMATS)),
    default="text",
    show_default=True,
    help="Running text, tokens, the shared task's submission format, or UD.",
)
@click.option(
    "--from",
    "file_format",
    type=click.Choice(["ud", "sr"]),
    help="The input's format, if its content should not decide.",
)
@click.option("--nbest", type=click.IntRange(1, 1000), metavar="K", help="Give up to K ranked sentences for each tree.")
@click.option("--sum-scores", is_flag=True, help="With several models, sum their TSP scores instead of voting.")
@click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Processes to use.")
@click.option("--skip-invalid", is_flag=True, help="Warn of a bad sentence and give an empty result for it.")
@click.option("--trace", is_flag=True, help="Show each sentence after each stage, on standard error.")
def realize(
    input_file: str,
    models: Sequence[str],
    output: str,
    to: str,
    file_format: Format | None,
    nbest: int | None,
    sum_scores: bool,
    jobs: int,
    skip_invalid: bool,
    trace: bool,
) -> None:
    """Turn the trees of INPUT, a UD or shared-task file, into sentences."""
    if (nbest or trace) and len(models) > 1 and not sum_scores:
        raise click.UsageError("--nbest and --trace need one model, or --sum-scores")
    if trace and jobs > 1:
        raise click.UsageError("--trace needs --jobs 1, or the sentences would be mixed up")
    if sum_scores and len(models) < 2:
        raise click.UsageError("--sum-scores needs several models")
    gc.disable()  # starting up makes many objects and no garbage
    from imsurreal.realizer import Realizer, load_ensemble

    realizer, spaced = load_ensemble(models, sum_scores=sum_scores), to in ("text", "conllu")
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()

    def render(drafts: Sequence[Draft | None], first: int) -> str:
        given = {number: draft for number, draft in enumerate(drafts, first) if draft}
        numbers = range(first, first + len(drafts))
        if nbest and isinstance(realizer, Realizer):
            lists = {number: realizer.nbest(draft, nbest, spaced=spaced) for number, draft in given.items()}
            outputs = [ranked(lists.get(number, []), number, to) for number in numbers]
        else:
            realized = dict(zip(given, realizer.realize_all(given.values(), spaced=spaced)))
            outputs = [OUTPUT_FORMATS[to](realized.get(number), number) for number in numbers]
        if trace and isinstance(realizer, Realizer):
            for number, draft in given.items():
                for task, step in realizer.trace(draft):
                    click.echo(f"{number}\t{task}\t{step.text}", err=True)
        return "".join(outputs)

    with write_text(output) as out:
        for text in render_file(input_file, render, file_format=file_format, jobs=jobs, skip_invalid=skip_invalid):
            out.write(text)
            if output == "-":
                out.flush()
