"""`imsurreal realize`: the main job."""

import os
from collections.abc import Sequence
from typing import get_args

import click
from click.core import ParameterSource

from imsurreal.formats.writer import OUTPUT_FORMATS
from imsurreal.inputs.detection import Format
from imsurreal.inputs.keep import checked_keep
from imsurreal.realizer.rendering import Renderer
from imsurreal.realizer.streaming import render_file
from imsurreal.system.files import refuse_overwrite, write_text
from imsurreal.system.memory import lasting_objects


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
    help="A file, or one that `imsurreal models` lists. Several vote on each sentence.  [default: en]",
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
    type=click.Choice(get_args(Format)),
    help="The input's format, if its content should not decide.",
)
@click.option(
    "--dictionary", multiple=True, metavar="FILE", help="Forms of your own, which overrule the model's. Repeatable."
)
@click.option(
    "--keep",
    multiple=True,
    metavar="WHAT",
    help="What stays as the rows have it, beside names, lists, capitals and numbers: of lists, order, forms, joined by"
    " commas. A FORM of _ marks an edited word. With nothing, the tree is read blind.",
)
@click.option("--nbest", type=click.IntRange(1, 1000), metavar="K", help="Give up to K ranked sentences for each tree.")
@click.option("--lm", metavar="MODEL", help="A causal language model, by hub name or folder, chooses among candidates.")
@click.option("--lm-weight", type=float, metavar="W", help="How much the language model counts.  [default: 2.5]")
@click.option("--sample", type=click.IntRange(1, 100_000), metavar="K", help="Draw K orders for each tree.")
@click.option("--temperature", default=1.0, metavar="T", help="Of --sample: above 1 is more varied.  [default: 1]")
@click.option("--seed", type=click.IntRange(0), default=1, metavar="N", help="Of --sample.  [default: 1]")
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
    dictionary: Sequence[str],
    keep: Sequence[str],
    nbest: int | None,
    lm: str | None,
    lm_weight: float | None,
    sample: int | None,
    temperature: float,
    seed: int,
    sum_scores: bool,
    jobs: int,
    skip_invalid: bool,
    trace: bool,
) -> None:
    """Turn the trees of INPUT, a UD or shared-task file or sketches in JSON, into sentences."""
    with lasting_objects():
        from imsurreal.model_file import find_model

    if file_format == "json" and click.get_current_context().get_parameter_source("models") is ParameterSource.DEFAULT:
        models = ["en-sketch"]
    render = Renderer(
        models, to, nbest, sum_scores, trace, dictionary, lm, lm_weight, sample, temperature, seed, checked_keep(keep)
    )
    for name in () if sample else ("temperature", "seed"):
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} needs --sample")
    if lm is not None and jobs > 1:
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # or each process would take every core
    if trace and jobs > 1:
        raise click.UsageError("--trace needs --jobs 1, or the sentences would be mixed up")
    refuse_overwrite([output], [input_file, *dictionary, *map(find_model, models)])
    with write_text(output) as out:
        for text in render_file(input_file, render, file_format=file_format, jobs=jobs, skip_invalid=skip_invalid):
            out.write(text)
            if output == "-":
                out.flush()
