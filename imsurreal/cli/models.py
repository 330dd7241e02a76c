"""`imsurreal models`: the models that come with the program."""

import click

from imsurreal.languages.codes import language_name
from imsurreal.model_file import load_model, shipped_model_file, shipped_models
from imsurreal.model_file.card import treebanks_of


@click.command()
def models() -> None:
    """List the shipped models. `info NAME --card` tells more of each."""
    rows = [("Model", "Language", "Track", "Treebank", "Licence", "MB")]
    for name in shipped_models():
        model = load_model(path := shipped_model_file(name))
        about, size = model.about, f"{path.stat().st_size / 1e6:.1f}"
        sources = ", ".join(treebanks_of(model)), ", ".join(about.get("licences", ()))
        rows.append((name, language_name(about["language"]), about["track"], *sources, size))
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
