"""`imsurreal info`: what a model file holds."""

import json
from dataclasses import asdict

import click

from imsurreal.model_file import FORMAT_VERSION, load_model


@click.command()
@click.argument("model")
@click.option("--json", "as_json", is_flag=True, help="Give everything, each stage's settings included, as JSON.")
def info(model: str, as_json: bool) -> None:
    """Describe MODEL, a file or a shipped name."""
    saved = load_model(model)
    about = {"format": FORMAT_VERSION, **saved.about}
    stages = [
        {
            "task": stage.task,
            "weights": sum(array.size for array in stage.weights.values()),
            **stage.record,
            "settings": asdict(stage.settings),
        }
        for stage in saved.stages
    ]
    if as_json:
        click.echo(json.dumps(about | {"stages": stages}, indent=2, ensure_ascii=False))
        return
    for key, value in about.items():
        for entry in value if isinstance(value, list) else [value]:
            text = ", ".join(f"{name} {part}" for name, part in entry.items()) if isinstance(entry, dict) else entry
            click.echo(f"{key:<11}{'none' if text is None else text}")
    for each in stages:
        score = f"dev {each['measure']} {each['dev']:.2f}"
        click.echo(f"stage      {each['task']}: {each['weights']:,} weights, step {each['step']:,}, {score}")
