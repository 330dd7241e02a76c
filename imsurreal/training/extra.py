"""Extra, automatically parsed sentences (dissertation, chapter 6). There may be millions, so they are streamed."""

import hashlib
import os
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError
from imsurreal.inputs.reader import read_sentences
from imsurreal.syntax.draft import Reference
from imsurreal.syntax.tree import Track
from imsurreal.system.files import FilePath
from imsurreal.training.data import as_reference

SAMPLE = 20_000  # sentences from the start of the file, which give its vocabulary and its lengths
_SHUFFLED = 1_000  # sentences at a time
_MOST_FAVOURED = 4  # a length that the file is short of is kept at most this many times as often as the average


def _length_class(reference: Reference) -> int:
    return min(len(reference.gold.sequence) // 5, 20)


class ExtraData:
    def __init__(
        self, path: FilePath, gold: Sequence[Reference], track: Track, ratio: float, first: int | None = None
    ) -> None:
        """`ratio` is the number of extra sentences for each gold one."""
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            raise InputError("extra data is read several times, so it must be a file and not a pipe")
        self.ratio, self._path, self._track, self._first = ratio, os.fspath(path), track, first
        self.sample = list(islice(self._read(), SAMPLE))
        if not self.sample:
            raise InputError(f"{path} has no sentences that give their word order")
        wanted, found = Counter(map(_length_class, gold)), Counter(map(_length_class, self.sample))
        weights = {size: wanted[size] / len(gold) / (count / len(self.sample)) for size, count in found.items()}
        if not (top := min(max(weights.values()), _MOST_FAVOURED)):
            raise InputError(f"no sentence of {path} is about as long as any of the training data")
        self._keep = {size: weight / top for size, weight in weights.items()}

    def _read(self) -> Iterator[Reference]:
        sentences = islice(read_sentences(self._path), self._first)
        return filter(None, (as_reference(sentence, self._track) for sentence in sentences))

    def record(self) -> dict[str, Any]:
        with open(self._path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return {"file": Path(self._path).name, "first": self._first, "ratio": self.ratio, "sha256": digest}

    def forever(self, usable: Callable[[Reference], bool], rng: random.Random) -> Iterator[Reference]:
        """The file again and again, thinned so that lengths are distributed as in the gold data."""
        while True:
            kept = (
                each for each in self._read() if usable(each) and rng.random() < self._keep.get(_length_class(each), 0)
            )
            while batch := list(islice(kept, _SHUFFLED)):
                rng.shuffle(batch)
                yield from batch

    def has(self, usable: Callable[[Reference], bool]) -> bool:
        """Whether `forever` would yield anything."""
        return any(usable(each) and self._keep[_length_class(each)] for each in self.sample)
