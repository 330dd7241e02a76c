"""Named classes that a program or an installed package can add to: stages, encoders and languages."""

from collections.abc import Iterator, MutableMapping
from pkgutil import resolve_name
from typing import Any

from imsurreal.errors import SettingError

Entries = dict[str, Any]  # by name, a class, or `module:Class` for one that is imported on demand


class Registry(MutableMapping[str, Any]):
    """Our own classes, in their order, and then those of the entry points in `group`."""

    def __init__(self, group: str, own: Entries) -> None:
        self.group, self._entries, self._has_searched = group, dict(own), False
        _REGISTRIES[group] = self
        self._entries = _INHERITED.pop(group, self._entries)

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        if isinstance(found := self._entries[name], str):
            return resolve_name(found)
        return found

    def __contains__(self, name: object) -> bool:
        return name in self._entries or name in self._with_installed()

    def __setitem__(self, name: str, found: Any) -> None:
        self._entries[name] = found

    def __delitem__(self, name: str) -> None:
        del self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._with_installed())

    def __len__(self) -> int:
        return len(self._with_installed())

    def insert(self, name: str, found: Any, *, after: str) -> None:
        """Add an entry right after another. One of the same name goes."""
        if after not in self or after == name:
            raise SettingError(f"there is no other {after!r} to put {name!r} after: choose from {', '.join(self)}")
        entries = [entry for entry in self._entries.items() if entry[0] != name]
        entries.insert([own for own, _ in entries].index(after) + 1, (name, found))
        self._entries = dict(entries)

    def _with_installed(self) -> Entries:
        """The search reads every installed package's metadata, so it waits until our own entries will not do."""
        if not self._has_searched:
            from importlib.metadata import entry_points

            self._has_searched = True
            for point in sorted(entry_points(group=self.group), key=lambda point: point.name):
                self._entries.setdefault(point.name, point.value)
        return self._entries


_REGISTRIES: dict[str, Registry] = {}
_INHERITED: dict[str, Entries] = {}  # from the parent process, for registries that are not yet imported


def registered() -> dict[str, Entries]:
    """What a worker process must `inherit` to know the classes that this one does."""
    return _INHERITED | {group: registry._entries for group, registry in _REGISTRIES.items()}


def inherit(entries: dict[str, Entries]) -> None:
    for group, own in entries.items():
        if group in _REGISTRIES:
            _REGISTRIES[group]._entries = own
        else:
            _INHERITED[group] = own
