"""`imsurreal info`: what a model file holds."""

import json
from dataclasses import asdict
from typing import Any

import click

from imsurreal.model_file import find_model, load_model
from imsurreal.model_file.card import model_card
from imsurreal.system.files import refuse_overwrite


@click.command()
@click.argument("model")
@click.option("--json", "as_json", is_flag=True, help="Give everything, each stage's settings included, as JSON.")
@click.option("--card", is_flag=True, help="Give the model's card, in Markdown: its data, licences and scores.")
def info(model: str, as_json: bool, card: bool) -> None:
    """Describe MODEL, a file or a shipped name."""
    if card and as_json:
        raise click.UsageError("--card is Markdown, so it does not go with --json")
    refuse_overwrite(["-"], [find_model(model)])
    saved = load_model(model)
    if card:
        click.echo(model_card(saved, model), nl=False)
        return
    about = {"format": saved.format, **saved.about}
    if saved.bits:
        about["bits"] = saved.bits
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
        for line in _lines(key, value):
            click.echo(f"{key:<10} {line}")
    for each in stages:
        score = f"dev {each['measure']} {each['dev']:.2f}"
        click.echo(f"stage      {each['task']}: {each['weights']:,} weights, step {each['step']:,}, {score}")


def _lines(key: str, value: Any) -> list[str]:
    if key == "seen":  # hundreds of names, which --json gives
        return [", ".join(f"{len(names):,} {kind}" for kind, names in value.items())]
    if key == "init":  # the card has its data
        return [_text({name: value[name] for name in ("model", "sha256", "copied")})]
    if key == "licences":
        return [", ".join(value) or "none"]
    entries = value if isinstance(value, list) else [value]
    return [_text(entry) for entry in entries]


def _text(entry: object) -> str:
    if isinstance(entry, dict):
        return ", ".join(f"{name} {_text(part)}" for name, part in entry.items())
    if isinstance(entry, list):
        return "+".join(entry) or "none"
    return "none" if entry is None else str(entry)
