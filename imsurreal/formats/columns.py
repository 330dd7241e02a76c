"""The ten columns of CoNLL-U, and the other layouts that CoNLL-U Plus declares in `# global.columns`."""

from collections.abc import Sequence
from typing import NamedTuple

NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)  # shared-task files swap FORM and LEMMA

_OLD_NAMES = {"UPOSTAG": "UPOS", "XPOSTAG": "XPOS"}


class Columns(NamedTuple):
    """A layout other than the usual one."""

    names: tuple[str, ...]
    places: tuple[int | None, ...]  # where each of the usual ten stands, if it does

    @property
    def extra(self) -> list[str]:
        return [name for name in self.names if name not in NAMES]

    def usual(self, cells: Sequence[str]) -> list[str]:
        """A row in the usual ten columns. Raises ValueError if it is not in this layout."""
        if len(cells) != len(self.names):
            raise ValueError(
                f"the row has {len(cells)} tab-separated columns, but global.columns names {len(self.names)}"
            )
        return ["_" if place is None else cells[place] for place in self.places]


def declared_columns(declaration: str) -> Columns | None:
    """The layout that the value of `# global.columns` gives, or None for the usual one. Raises ValueError."""
    names = tuple(_OLD_NAMES.get(name, name) for name in declaration.upper().split())
    if names == NAMES:
        return None
    columns = Columns(names, tuple(names.index(name) if name in names else None for name in NAMES))
    missing = [name for name in NAMES if name not in names]
    for name in NAMES:
        if names.count(name) > 1:
            raise ValueError(f"global.columns names {name} twice")
    for name in ("ID", "HEAD", "DEPREL"):
        if name in missing:
            raise ValueError(f"global.columns lacks {name}, which a tree needs")
    if "FORM" in missing and "LEMMA" in missing:
        raise ValueError("global.columns has neither FORM nor LEMMA")
    for name in columns.extra:
        if missing and ":" not in name:  # more likely a misspelling than a column to pass over
            raise ValueError(
                f"global.columns has the unknown name {name[:20]} and lacks {', '.join(missing)}; "
                "a column of your own needs a prefix, as in MY:NOTES"
            )
    return columns
