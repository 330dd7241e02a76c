"""Opening files: plain or compressed, `-` for the standard streams, and outputs that appear whole or not at all."""

import filecmp
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zlib import crc32

from xopen import xopen

from imsurreal.errors import InputError, SettingError

FilePath = str | os.PathLike[str]

MAX_LINE_LENGTH = 1_000_000
_MOST_LINKS = 40  # where the system too gives up on a chain of symbolic links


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


def refuse_overwrite(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath | None]) -> None:
    """Raise SettingError if an output is one of the inputs, under any name, link or redirection."""
    sources = {_identity(path, sys.stdin): path for path in inputs if path is not None}
    for output in outputs:
        identity = None if output is None else _identity(output, sys.stdout)
        if identity is not None and identity in sources:
            target = "standard output" if output == "-" else f"the output {output}"
            source = "standard input" if sources[identity] == "-" else f"the input {sources[identity]}"
            raise SettingError(f"{target} is the same file as {source}, and would overwrite it; write to another file")


def _identity(path: FilePath, stream: IO[str] | None) -> tuple[int, int] | None:
    """What all names of a regular file share. `-` stands for `stream`. A terminal or a pipe has nothing to lose."""
    try:
        status = os.fstat(stream.fileno()) if path == "-" and stream else os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _descriptor(path: FilePath) -> int | None:
    """The open descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    link, descriptors = Path(path), Path(os.path.realpath("/dev/fd"))
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and os.path.exists(link) and Path(os.path.realpath(link.parent)) == descriptors:
            return int(link.name)
        if not os.path.islink(link):
            break
        link = link.parent / link.readlink()
    return None


@contextmanager
def replacing(path: FilePath, on_backup: Callable[[Path], None] | None = None) -> Iterator[Path]:
    """Give a temporary path that takes the place of `path` if the block ends without an error.

    With `on_backup`, an old file that held something else is kept as `NAME.~1~` or the like, and that path is reported.
    """
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if (descriptor := _descriptor(path)) is not None:  # the shell has opened the file, perhaps to add to it
        with TemporaryDirectory() as folder:
            yield (temporary := Path(folder, Path(path).name))
            with temporary.open("rb") as written, open(descriptor, "wb", closefd=False) as stream:
                shutil.copyfileobj(written, stream)
        return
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
            if on_backup and target.stat().st_size and not filecmp.cmp(target, temporary, shallow=False):
                backups = (Path(f"{target}.~{number}~") for number in count(1))
                backup = next(name for name in backups if not os.path.lexists(name))
                shutil.copy2(target, backup)
                on_backup(backup)
        temporary.replace(target)
    finally:
        if os.path.exists(temporary):
            temporary.unlink()


@contextmanager
def write_text(path: FilePath, on_backup: Callable[[Path], None] | None = None) -> Iterator[IO[str]]:
    """Open a UTF-8 output; `.gz` and `.xz` names are compressed. See `replacing` for `on_backup`."""
    if path == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    if (descriptor := _descriptor(path)) is not None:
        with open(descriptor, "w", encoding="utf-8", closefd=False) as stream:
            yield stream
        return
    with replacing(path, on_backup) as temporary, xopen(temporary, "wt", encoding="utf-8", threads=0) as file:
        yield file
