"""What several commands' options share."""

import re
from collections.abc import Iterable
from pathlib import Path

import click


def names(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[str, ...] | None:
    """A list joined by plus signs, commas or spaces; `none` is the empty one."""
    return None if value is None else tuple(name for name in re.split(r"[+,\s]+", value) if name not in ("", "none"))


def model_files(models: Iterable[str | None]) -> list[Path]:
    """The files that the values of `--model` stand for."""
    given = [model for model in models if model is not None]
    if not given:
        return []
    from imsurreal.model_file import find_model

    return list(map(find_model, given))
