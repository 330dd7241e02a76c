"""What `--keep` can name."""

from collections.abc import Iterable
from enum import Enum

from imsurreal.errors import SettingError


class Keep(Enum):
    LISTS = "lists"
    ORDER = "order"
    FORMS = "forms"


Kept = str | Iterable[str | Keep] | None


def checked_keep(given: Kept) -> frozenset[Keep]:
    """From names, which may also be joined by commas."""
    items = [given] if isinstance(given, str) or not isinstance(given, Iterable | None) else list(given or ())
    names = [name for item in items for name in (item.split(",") if isinstance(item, str) else [item])]
    try:
        return frozenset(Keep(name.strip() if isinstance(name, str) else name) for name in names)
    except ValueError:
        raise SettingError(f"keep takes lists, order and forms, not {given!r:.60}") from None
