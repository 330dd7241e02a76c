"""Finds treebank files by their official names, anywhere under a folder."""

import hashlib
import os
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal

from imsurreal.errors import InputError
from imsurreal.inputs.reader import read_blocks, read_sentences
from imsurreal.syntax.tree import Track
from imsurreal.system.files import FilePath
from imsurreal.training.data import rows_of

Kind = Literal["ud"] | Track

_NAME = re.compile(
    r"(?P<treebank>[a-z]{2,3}_[a-z0-9]+)-(?:ud-(?P<split>train|dev|test)|Pred[\w-]*?)"
    r"(?P<deep>_DEEP)?\.conllu?(?:\.gz|\.xz)?"
)


@dataclass(frozen=True)
class DataFile:
    path: str
    sentences: int
    words: int
    sha256: str  # of the rows, as in a model's record, so the same however the file is compressed


@cache
def _measure(path: Path, modified: int) -> DataFile:
    digest, sentences, words = hashlib.sha256(), 0, 0
    for block in read_blocks(path):
        digest.update(rows_of(block))
        sentences, words = sentences + 1, words + len(block.lines)
    if not sentences:
        raise InputError(f"{path} has no sentences")
    return DataFile(str(path), sentences, words, digest.hexdigest())


def _is_ud(path: Path) -> bool:
    """A shallow input has the name of its UD file, so only the content tells them apart."""
    return all(sentence.format == "ud" for sentence in islice(read_sentences(path), 20))


class Inventory:
    def __init__(self, folder: FilePath) -> None:
        self._paths: dict[tuple[str, str, bool], list[Path]] = defaultdict(list)
        visited = set()
        for parent, folders, names in os.walk(Path(folder).absolute(), followlinks=True):
            visited.add(os.path.realpath(parent))
            folders[:] = [name for name in sorted(folders) if os.path.realpath(Path(parent, name)) not in visited]
            for name in sorted(names):
                if found := _NAME.fullmatch(name):
                    key = found["treebank"], found["split"] or "pred", bool(found["deep"])
                    self._paths[key].append(Path(parent, name))
        if not self._paths:
            raise InputError(f"{folder} has no file with an official name, such as en_ewt-ud-train.conllu")

    def find(self, kind: Kind, treebank: str, split: str) -> DataFile | None:
        """`split` is train, dev, test, or pred for an automatically parsed test set."""
        paths = self._paths.get((treebank, split, kind == "deep"), [])
        found = [
            _measure(path, path.stat().st_mtime_ns)
            for path in paths
            if kind == "deep" or _is_ud(path) == (kind == "ud")
        ]
        if kind == "ud" and len(found) > 1 and (official := self.find("shallow", treebank, split)):
            # Of several UD releases, the one that the shared task's input was made from.
            found = [each for each in found if each.sentences == official.sentences] or found
        if rival := next((each for each in found if each.sha256 != found[0].sha256), None):
            raise InputError(f"{found[0].path} and {rival.path} differ: keep only one of them under the data folder")
        return found[0] if found else None
