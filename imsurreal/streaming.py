"""Realizes a file as it arrives, in one process or several, and always in the file's order."""

import copy
import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Queue
from typing import TYPE_CHECKING, NamedTuple

from imsurreal.errors import InputError
from imsurreal.formats.files import FilePath
from imsurreal.formats.reader import Format, SentenceParser, read_blocks
from imsurreal.formats.rows import Block
from imsurreal.syntax.draft import Draft

if TYPE_CHECKING:
    from concurrent.futures import Future

log = logging.getLogger(__name__)

Render = Callable[[Sequence[Draft | None], int], str]  # inputs (None if skipped) and the first one's number, to output

_MOST_SENTENCES = 64  # in a batch
_MOST_ROWS = 2_000


class _Batch(NamedTuple):
    parser: SentenceParser  # as the sentences before have left it
    blocks: list[Block]
    first: int  # the first sentence's number


_Outcome = tuple[str, InputError | None]  # the output, up to the error if there is one


class _Arrivals:
    """A thread reads ahead, so that a batch is whatever has arrived and an open pipe holds nothing back."""

    def __init__(self, blocks: Iterator[Block], parser: SentenceParser, jobs: int) -> None:
        self.ended = False
        self.failure: Exception | None = None
        self._parser, self._number = parser, 1
        self._queue: Queue[Block | Exception | None] = Queue(2 * _MOST_SENTENCES * jobs)
        threading.Thread(target=self._read, args=(blocks,), daemon=True).start()

    def _read(self, blocks: Iterator[Block]) -> None:
        try:
            for block in blocks:
                self._queue.put(block)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)

    def batch(self, *, wait: bool) -> _Batch | None:
        """The first batches are small, so that output starts at once."""
        blocks, rows = list[Block](), 0
        while not self.ended and len(blocks) < min(self._number, _MOST_SENTENCES) and rows < _MOST_ROWS:
            if self._queue.empty() and (blocks or not wait):
                break
            if isinstance(item := self._queue.get(), Block):
                blocks.append(item)
                rows += len(item.lines)
            else:
                self.ended, self.failure = True, item
        if not blocks:
            return None
        batch = _Batch(copy.copy(self._parser), blocks, self._number)
        self._parser.skip(blocks)
        self._number += len(blocks)
        return batch


@dataclass(frozen=True)
class _Work:
    render: Render
    skip_invalid: bool

    def __call__(self, batch: _Batch) -> _Outcome:
        with suppress(InputError):
            sentences = map(copy.copy(batch.parser).parse, batch.blocks)
            return self.render([sentence.draft for sentence in sentences], batch.first), None
        output = ""  # a sentence is bad, so take them one by one
        for number, block in enumerate(batch.blocks, batch.first):
            try:
                sentence = batch.parser.parse(block)
                with sentence.blamed():
                    output += self.render([sentence.draft], number)
            except InputError as error:
                if not self.skip_invalid:
                    return output, error
                log.warning("%s; sentence %d is skipped", error, number)
                output += self.render([None], number)
        return output, None


def render_file(
    path: FilePath, render: Render, *, file_format: Format | None = None, jobs: int = 1, skip_invalid: bool = False
) -> Iterator[str]:
    """Yield the output of each batch of sentences as soon as it is ready."""
    work, start = _Work(render, skip_invalid), partial(_Arrivals, read_blocks(path), SentenceParser(file_format), jobs)
    for output, error in _in_parallel(work, start, jobs) if jobs > 1 else _in_turn(work, start()):
        yield output
        if error:
            raise error


def _in_turn(work: _Work, arrivals: _Arrivals) -> Iterator[_Outcome]:
    while batch := arrivals.batch(wait=True):
        yield work(batch)
    if arrivals.failure:
        raise arrivals.failure


_inherited: _Work  # what a worker does; it comes by fork, as DyNet's models cannot be pickled


def _start_worker(work: _Work) -> None:
    global _inherited
    _inherited = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do_batch(batch: _Batch) -> _Outcome:
    return _inherited(batch)


def _in_parallel(work: _Work, start_reading: Callable[[], _Arrivals], jobs: int) -> Iterator[_Outcome]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pending: deque[Future[_Outcome]] = deque()
    with ProcessPoolExecutor(jobs, get_context("fork"), _start_worker, (work,)) as pool:
        pool.submit(int).result()  # fork before the thread starts
        arrivals = start_reading()
        while pending or not arrivals.ended:
            if len(pending) < 3 * jobs and (batch := arrivals.batch(wait=not pending)):
                pending.append(pool.submit(_do_batch, batch))
            elif pending:
                try:
                    yield pending.popleft().result()
                except BrokenExecutor:
                    raise InputError("a worker process died, perhaps for lack of memory") from None
    if arrivals.failure:
        raise arrivals.failure
