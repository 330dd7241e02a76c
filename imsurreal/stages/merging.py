"""How a stage's old tables take in those of new data, when its training continues.

The old weights must still fit, so whatever numbers rows or outputs keeps its old entries in their places.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

Merge = Callable[[Any, Any], Any]  # from the old table and the new one


def kept(old: Any, new: Any) -> Any:
    return old


def extended(old: list[Any], new: list[Any]) -> list[Any]:
    known = set(map(repr, old))
    return old + [entry for entry in new if repr(entry) not in known]


def common(old: list[Any], new: list[Any]) -> list[Any]:
    return [entry for entry in old if entry in new]


def updated(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The new data decides where both have an entry."""
    return old | new


def filled_in(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return old | {key: entry for key, entry in new.items() if key not in old}


def by_key(merge: Merge) -> Merge:
    """For two dicts: every key, with `merge` where both have it."""
    return lambda old, new: old | {key: merge(old[key], new[key]) if key in old else new[key] for key in new}


def by_place(merge: Merge) -> Merge:
    return lambda old, new: list(map(merge, old, new))


def by_name(**merges: Merge) -> Merge:
    """For two dicts whose entries are of several kinds. One that is not named is kept."""
    return lambda old, new: {name: merges.get(name, kept)(old[name], new[name]) for name in old}


added = by_key(lambda old, new: old + new)  # counts
tallied = by_key(by_key(lambda old, new: dict(Counter(added(old, new)).most_common())))  # a `grammar.counts.Table`

_OF_ENCODERS: dict[str, Merge] = {"features": kept, "vocabulary": added}


def merged(old: Mapping[str, Any], new: Mapping[str, Any], merges: Mapping[str, Merge]) -> dict[str, Any]:
    """Of the tables that `merges` does not name, a list of strings is extended and any other is kept."""
    tables = dict(old)
    for name in old.keys() & new.keys():
        is_strings = isinstance(new[name], list) and all(isinstance(entry, str) for entry in new[name])
        merge = merges.get(name) or _OF_ENCODERS.get(name, extended if is_strings else kept)
        if old[name] is not None and new[name] is not None:  # None stands for a table that the stage does without
            tables[name] = merge(old[name], new[name])
    return tables
