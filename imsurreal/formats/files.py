"""Opening files: plain or compressed, `-` for the standard streams, and outputs that appear whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zlib import crc32

from xopen import xopen

from imsurreal.errors import InputError
from imsurreal.syntax.limits import MAX_LINE_LENGTH

FilePath = str | os.PathLike[str]


def display_name(path: FilePath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_lines(path: FilePath) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, without their line ends."""
    name = display_name(path)
    try:
        with xopen(os.fspath(path), "rt", encoding="utf-8-sig", threads=0) as file:
            number = 0
            while line := file.readline(MAX_LINE_LENGTH + 1):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError.at(name, number, "the line is longer than the limit of 1 MB")
                yield line
    except UnicodeDecodeError:
        raise InputError(f"{name}: the file is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    except InputError:
        raise
    except Exception as error:  # xopen picks among decompressors, and each has an error class of its own
        raise InputError(f"{name}: the compressed file is damaged or cut short ({error})") from None


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Give a temporary path that takes the place of `path` if the block ends without an error."""
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
        yield Path(path)
        return
    target = Path(os.path.realpath(path))
    # The given name's ending chooses the compression; the checksum keeps long names apart.
    temporary = target.with_name(f".{os.getpid()}.{crc32(os.fsencode(target)):x}.{Path(path).name[-50:]}")
    try:
        try:
            temporary.touch()
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        yield temporary
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        if os.path.exists(temporary):
            temporary.unlink()


@contextmanager
def write_text(path: FilePath) -> Iterator[IO[str]]:
    """Open a UTF-8 output; `.gz` and `.xz` names are compressed."""
    if path == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    with replacing(path) as temporary, xopen(temporary, "wt", encoding="utf-8", threads=0) as file:
        yield file
