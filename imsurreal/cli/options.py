"""What several commands' options share."""

import re

import click


def names(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[str, ...] | None:
    """A list joined by plus signs, commas or spaces; `none` is the empty one."""
    return None if value is None else tuple(name for name in re.split(r"[+,\s]+", value) if name not in ("", "none"))
