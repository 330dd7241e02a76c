"""Sequences that are too large to hold: one that lies in a temporary file, and one that is worked out as it is read."""

import pickle
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")

_BLOCK = 1_000  # items that are pickled together


class Lazy(Sequence[Item]):
    """What `items` yields, each time anew. It is meant for iteration: any other use takes a pass of its own."""

    def __init__(self, items: Callable[[], Iterable[Item]]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def mapped(function: Callable[[Any], Item], items: Sequence[Any]) -> Sequence[Item]:
    """A list, unless `items` is lazy."""
    return Lazy(lambda: map(function, items)) if isinstance(items, Lazy) else list(map(function, items))


def joined(parts: Sequence[Iterable[Item]]) -> Sequence[Item]:
    return Lazy(lambda: chain.from_iterable(parts))


class Spool(Iterable[Item]):
    """Items in a temporary file, which goes when this object does. A pickled copy reads the same file."""

    def __init__(self, items: Iterable[Item]) -> None:
        with tempfile.NamedTemporaryFile(prefix="imsurreal-", delete=False) as file:
            self._path, self._sizes, waiting = Path(file.name), list[int](), iter(items)
            weakref.finalize(self, self._path.unlink, missing_ok=True)
            while block := list(islice(waiting, _BLOCK)):
                self._sizes.append(file.write(zlib.compress(pickle.dumps(block, pickle.HIGHEST_PROTOCOL), 1)))

    def __iter__(self) -> Iterator[Item]:
        with self._path.open("rb") as file:
            for size in self._sizes:
                yield from pickle.loads(zlib.decompress(file.read(size)))
