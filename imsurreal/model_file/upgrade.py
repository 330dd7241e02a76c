"""All that the files of earlier releases need, so that the rest of the code reads today's layout alone."""

from typing import Any


def upgrade(description: dict[str, Any]) -> None:
    """Bring a model's description up to date, in place."""
    about = description["about"]
    if isinstance(about.get("extra"), dict):  # up to 0.2.0 there was one extra file at most
        about["extra"] = [about["extra"]]
