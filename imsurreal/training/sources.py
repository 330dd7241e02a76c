"""The files that a recipes file names, and how they are found: by name and checksum, as releases share their names."""

import hashlib
import logging
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from imsurreal.errors import InputError
from imsurreal.system.files import read_lines
from imsurreal.training.data import rows_checksum

log = logging.getLogger(__name__)

ROLES = ("train", "extra", "dictionary", "dev")
_COMPRESSIONS = ("", ".gz", ".xz")


@dataclass(frozen=True)
class SourceFile:
    source: str
    role: str
    file: str
    sha256: str
    release: str
    published: str  # where to get it
    licences: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    script: Path | None = None  # makes the file, whose path is its one argument

    def checksum_of(self, path: Path) -> str:
        if self.role != "dictionary":
            return rows_checksum(path)
        return hashlib.sha256("".join(f"{line}\n" for line in read_lines(path)).encode()).hexdigest()


def find_sources(wanted: Iterable[SourceFile], data: Path, made: Path) -> dict[SourceFile, Path]:
    """Look at any depth under `data`. What is not there and has a script is made, once, in the folder `made`."""
    present = sorted(Path(folder, name) for folder, _, names in os.walk(data, followlinks=True) for name in names)
    found, missing = {}, list[str]()
    # Scripts take long, so they run last, and only if nothing else is missing.
    for source in sorted(dict.fromkeys(wanted), key=lambda source: source.script is not None):
        names, own = [source.file + ending for ending in _COMPRESSIONS], made / source.file
        namesakes = [path for path in [*present, own] if path.name in names and path.is_file()]
        path, others = _matching(source, namesakes)
        if not path and source.script and not missing:
            _make(source.script, own)
            path, others = _matching(source, [own])
        if path:
            found[source] = path
        elif not (source.script and missing):
            missing.append(f"{source.file} of {source.source}, release {source.release}, from {source.published}")
            missing += [f"  {other} is another file: its checksum is {checksum}" for other, checksum in others.items()]
    if missing:
        raise InputError("\n  ".join([f"these files are not under {data}:", *missing]))
    return found


def _matching(source: SourceFile, paths: Iterable[Path]) -> tuple[Path | None, dict[Path, str]]:
    """The first path that is the source, and the checksums of those before it."""
    others = {}
    for path in paths:
        if (checksum := source.checksum_of(path)) == source.sha256:
            return path, {}
        others[path] = checksum
    return None, others


def _make(script: Path, path: Path) -> None:
    log.info("Making %s with %s", path, script.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if subprocess.run([sys.executable, script, path], check=False).returncode:
        raise InputError(f"{script} could not make {path.name}")
