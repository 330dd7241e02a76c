"""Named classes that a program or an installed package can add to: stages, encoders and languages."""

import logging
from collections.abc import Collection, Iterator, MutableMapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from imsurreal.errors import InputError, SettingError

log = logging.getLogger(__name__)


class Installed(NamedTuple):
    """An entry point."""

    target: str  # module:Class
    package: str


Entries = dict[str, Any]  # by name: a class, `module:Class` for one that is imported on demand, or an Installed


class Registry(MutableMapping[str, Any]):
    """Our own classes, in their order, and then those of the entry points in the group `imsurreal.KINDs`."""

    def __init__(self, kind: str, base: str, own: Entries, replaceable: Collection[str] = ()) -> None:
        """`base` names the class that all must derive from. A package may replace only the `replaceable` ones."""
        self.kind, self.group, self._base = kind, f"imsurreal.{kind}s", base
        self._own, self._replaceable, self._has_searched = own, replaceable, False
        self._entries = _INHERITED.pop(self.group, dict(own))
        _REGISTRIES[self.group] = self

    def __getitem__(self, name: str) -> Any:
        if isinstance(found := self._entry(name), Installed):
            return self._loaded(name, found)
        return resolve_name(found) if isinstance(found, str) else found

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
        others = [other for other in self._entries if other != name and not self.is_installed(other)]
        if after not in others:
            raise SettingError(f"there is no other {after!r} to put {name!r} after: choose from {', '.join(others)}")
        entries = [entry for entry in self._entries.items() if entry[0] != name]
        entries.insert([own for own, _ in entries].index(after) + 1, (name, found))
        self._entries = dict(entries)

    def is_installed(self, name: str) -> bool:
        return isinstance(self._entry(name), Installed)

    def origin(self, name: str) -> str | None:
        """Where an entry comes from, in words. It is None for one of our own, and for a name that has no entry."""
        if name not in self or (found := self._entry(name)) == self._own.get(name):
            return None
        if isinstance(found, Installed):
            return f"the package {found.package}"
        return f"the class {found if isinstance(found, str) else found.__qualname__}"

    def working(self) -> dict[str, Any]:
        """For a look at all of them, which one broken package should not stop."""
        found = {}
        for name in self:
            try:
                found[name] = self[name]
            except InputError as error:
                log.warning("%s", error)
        return found

    def _entry(self, name: str) -> Any:
        is_settled = name in self._entries and name not in self._replaceable
        return (self._entries if is_settled else self._with_installed())[name]

    def _loaded(self, name: str, point: Installed) -> Any:
        failure = f"the {self.kind} {name} of the package {point.package} cannot be used"
        try:
            found = resolve_name(point.target)
        except Exception as error:  # the package's own code runs, and may raise anything
            raise InputError(f"{failure}: importing {point.target} gave {type(error).__name__}: {error}") from None
        if not (isinstance(found, type) and issubclass(found, resolve_name(self._base))):
            raise InputError(f"{failure}: {point.target} is not a subclass of {self._base.replace(':', '.')}")
        return found

    def _with_installed(self) -> Entries:
        """The search reads every installed package's metadata, so it waits until our own entries will not do."""
        if not self._has_searched:
            from importlib.metadata import entry_points

            self._has_searched = True
            for point in sorted(entry_points(group=self.group), key=lambda point: point.name):
                self._install(point.name, Installed(point.value, point.dist.name if point.dist else point.module))
        return self._entries

    def _install(self, name: str, point: Installed) -> None:
        present = self._entries.setdefault(name, point)
        if name in self._replaceable and present == self._own[name]:
            self._entries[name] = point
        elif present != point and (name in self._own or isinstance(present, Installed)):
            log.warning(
                "the %s %s of the package %s is not used, as that name is taken", self.kind, name, point.package
            )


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
