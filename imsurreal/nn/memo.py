"""Remembers from epoch to epoch what was worked out from a sentence."""

import sys
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Subject = TypeVar("Subject")
Result = TypeVar("Result")

_FIRST_SWEEP = 64
_MOST_ENTRIES = 20_000  # about 60 MB. A treebank with more sentences is seen for few epochs.


def _holders(entry: tuple[Any, Any]) -> int:
    return sys.getrefcount(entry[0])


class Memo(Generic[Subject, Result]):
    """A function of an object that never changes. Objects go by identity, as hashing a sentence reads every word.

    Trees and drafts allow no weak references. So an entry holds its object, and is swept out once nothing else does.
    """

    def __init__(self, function: Callable[[Subject], Result]) -> None:
        self._function = function
        self._entries: dict[int, tuple[Subject, Result]] = {}
        self._until_sweep = _FIRST_SWEEP

    def __call__(self, subject: Subject) -> Result:
        if (entry := self._entries.get(id(subject))) is not None:
            return entry[1]
        result = self._function(subject)
        if len(self._entries) < _MOST_ENTRIES:
            self._entries[id(subject)] = subject, result
        self._until_sweep -= 1
        if not self._until_sweep:
            alone = _holders((object(), None))
            self._entries = {key: entry for key, entry in self._entries.items() if _holders(entry) > alone}
            self._until_sweep = _FIRST_SWEEP + len(self._entries) // 4  # so that a sweep costs each call the same
        return result
