"""Standard streams that are closed from the start, or that lose their reader."""

import errno
import io
import os
import sys
from typing import Any, TextIO


def reserve_descriptors() -> None:
    """Fill those of descriptors 0 to 2 that are closed, or the next file to be opened would stand in for one.

    Input and output are opened the wrong way round, so that using them still fails.
    """
    for descriptor, mode in enumerate((os.O_WRONLY, os.O_RDONLY, os.O_WRONLY)):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, mode), True)  # it gets the lowest free number


def silence(descriptor: int) -> None:
    """Send all further output to nowhere."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)


def guard_streams() -> None:
    """Make a closed input or output fail with its cause when it is used, and standard error never fail."""
    reserve_descriptors()
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BufferedReader(_Closed()), "utf-8")
    sys.stdout = sys.stdout or io.TextIOWrapper(_Closed(), "utf-8", write_through=True)
    sys.stderr = _Dispensable(sys.stderr or io.TextIOWrapper(io.FileIO(2, "w"), "utf-8", "backslashreplace"))


class _Closed(io.RawIOBase):
    name = "closed"

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        raise io.UnsupportedOperation(errno.EBADF, "it is closed")

    def readinto(self, buffer: object) -> int:
        raise OSError(errno.EBADF, "it is closed")

    def write(self, data: object) -> int:
        raise OSError(errno.EBADF, "cannot write to standard output: it is closed")


class _Dispensable:
    """A stream of messages: the work goes on if nobody hears them."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError:
            silence(self._stream.fileno())
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError:
            silence(self._stream.fileno())
