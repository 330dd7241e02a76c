"""Sparing the garbage collector, and telling when memory has run out."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# What DyNet, the threading module and the dynamic loader say, where Python would raise MemoryError.
_SHORTAGES = ("memory allocation failed", "can't start new thread", "failed to map segment")
_OBJECTS_PER_COLLECTION = 300_000  # caches grow by that many, and the stages leave next to no garbage


def collect_seldom() -> None:
    """For a process of our own that trains or realizes."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For a block that makes many objects and no garbage: the collector passes them over, now and later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, RuntimeError | ImportError):
        return any(words in str(error) for words in _SHORTAGES)
    return isinstance(error, MemoryError)
