"""`imsurreal build`: models and their cards, from a file of recipes."""

from pathlib import Path

import click

from imsurreal.cli.options import names

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(short_help="Build models from a file of recipes.")
@click.argument("recipes", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", nargs=-1, metavar="[NAME]...")
@click.option("-o", "--out", type=_FOLDER, help="Each model gets a folder here. By default, that of RECIPES.")
@click.option("--work", type=_FOLDER, default="runs/models", show_default=True, help="Trained stages are kept here.")
@click.option("--tasks", callback=names, metavar="T", help="Train no other stages. A model is written once it has all.")
def build(
    recipes: Path, data: Path, models: tuple[str, ...], out: Path | None, work: Path, tasks: tuple[str, ...] | None
) -> None:
    """Build the models of RECIPES, or those named, from the sources that lie anywhere under the folder DATA.

    The same command resumes. A stage is trained again only if its sources or settings have changed, or if its file in
    the folder of --work is deleted. models/recipes.toml shows how a recipe is written.
    """
    from imsurreal.training.building import build_model
    from imsurreal.training.recipes import check_choices
    from imsurreal.training.recipes_file import read_recipes
    from imsurreal.training.sources import find_sources

    known = read_recipes(recipes)
    check_choices("model", models, tuple(known))
    chosen = [known[name] for name in dict.fromkeys(models or known)]
    check_choices("task", tasks or (), tuple({stage.task: None for each in chosen for stage in each.stages}))
    paths = find_sources([file for each in chosen for file in each.files()], data, work)
    for recipe in chosen:
        if model := build_model(recipe, paths, out or recipes.parent, work, tasks):
            click.echo(f"{(out or recipes.parent) / recipe.name}\tdev BLEU {model.about['dev_bleu']:.2f}")
