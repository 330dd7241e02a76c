"""Extra, automatically parsed sentences (dissertation, chapter 6). There may be millions, so they are streamed.

The files are read and converted once, into a temporary file that every pass then reads.
"""

import os
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError
from imsurreal.syntax.draft import Draft, Reference
from imsurreal.syntax.tree import Track
from imsurreal.system.files import FilePath
from imsurreal.system.spool import Lazy, Spool
from imsurreal.training.data import Reading, rows_checksum

_SHUFFLED = 1_000  # sentences at a time
_MOST_FAVOURED = 4  # a length that the files are short of is kept at most this many times as often as the average


def _length_class(reference: Reference) -> int:
    return min(len(reference.gold.sequence) // 5, 20)


class ExtraData:
    def __init__(
        self,
        paths: Sequence[FilePath],
        gold: Sequence[Reference],
        track: Track,
        ratio: float,
        first: int | None = None,
        skip_invalid: bool = False,
    ) -> None:
        """`ratio` is the number of extra sentences for each gold one. `first` counts in each file."""
        self.ratio, self._paths = ratio, [os.fspath(path) for path in paths]
        self._reading = Reading(track, first, skip_invalid=skip_invalid)
        for path in self._paths:
            if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
                raise InputError("extra data is read several times, so it must be a file and not a pipe")
            if next(self._read_one(path), None) is None:
                raise InputError(f"{path} has no sentences that give their word order")
        found = Counter[int]()
        self._golds = Spool(self._read(found))
        wanted = Counter(map(_length_class, gold))
        weights = {size: wanted[size] / len(gold) / (count / found.total()) for size, count in found.items()}
        if not (top := min(max(weights.values()), _MOST_FAVOURED)):
            raise InputError(f"no sentence of {' or '.join(self._paths)} is about as long as any of the training data")
        self._keep = {size: weight / top for size, weight in weights.items()}

    def _read_one(self, path: str) -> Iterator[Reference]:
        return (reference for _, reference in self._reading.references(path) if reference)

    def _read(self, lengths: Counter[int]) -> Iterator[Draft]:
        """A sentence of each file in turn, so that a short run too sees them all. `lengths` counts them."""
        for reference in filter(None, chain.from_iterable(zip_longest(*map(self._read_one, self._paths)))):
            lengths[_length_class(reference)] += 1
            yield reference.gold

    def where(self, usable: Callable[[Reference], bool]) -> Sequence[Reference]:
        """All the sentences that pass a test, with few of them in memory at a time."""
        return Lazy(lambda: filter(usable, map(Reference, self._golds)))

    def records(self) -> list[dict[str, Any]]:
        return [
            {"file": Path(path).name, "first": self._reading.first, "ratio": self.ratio, "sha256": rows_checksum(path)}
            for path in self._paths
        ]

    def forever(
        self, usable: Callable[[Reference], bool], rng: random.Random, *, match_lengths: bool = True
    ) -> Iterator[Reference]:
        """The files again and again; with `match_lengths`, thinned so that lengths are distributed as in gold."""
        while True:
            kept = (each for each in self.where(usable) if not match_lengths or rng.random() < self._share_kept(each))
            while batch := list(islice(kept, _SHUFFLED)):
                rng.shuffle(batch)
                yield from batch

    def has(self, usable: Callable[[Reference], bool]) -> bool:
        """Whether `forever` would yield anything."""
        return any(map(self._share_kept, self.where(usable)))

    def _share_kept(self, reference: Reference) -> float:
        return self._keep[_length_class(reference)]
