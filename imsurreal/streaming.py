"""Realizes a file sentence by sentence, in one process or several, and always in the file's order."""

import copy
import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from queue import Queue
from typing import TYPE_CHECKING

from imsurreal.corpus.draft import Draft
from imsurreal.corpus.files import FilePath
from imsurreal.corpus.reader import Format, SentenceParser, read_blocks
from imsurreal.corpus.rows import Block
from imsurreal.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Future

log = logging.getLogger(__name__)

Render = Callable[[Draft | None, int], str]  # a sentence's input (None if skipped) and number, to its output

_BATCH = 64


@dataclass(frozen=True)
class _Work:
    render: Render
    skip_invalid: bool

    def __call__(self, parser: SentenceParser, block: Block, number: int) -> str:
        try:
            sentence = parser.parse(block)
            with sentence.blamed():
                return self.render(sentence.draft, number)
        except InputError as error:
            if not self.skip_invalid:
                raise
            log.warning("%s; sentence %d is skipped", error, number)
            return self.render(None, number)


def render_file(
    path: FilePath, render: Render, *, file_format: Format | None = None, jobs: int = 1, skip_invalid: bool = False
) -> Iterator[str]:
    """Yield each sentence's output as soon as it is ready."""
    work, parser = _Work(render, skip_invalid), SentenceParser(file_format)
    if jobs > 1:
        return _in_parallel(work, parser, read_blocks(path), jobs)
    return (work(parser, block, number) for number, block in enumerate(read_blocks(path), 1))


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


def _do_batch(parser: SentenceParser, blocks: list[Block], first: int) -> tuple[list[str], InputError | None]:
    outputs: list[str] = []
    try:
        for number, block in enumerate(blocks, first):
            outputs.append(_inherited(parser, block, number))
    except InputError as error:
        return outputs, error
    return outputs, None


def _in_parallel(work: _Work, parser: SentenceParser, blocks: Iterator[Block], jobs: int) -> Iterator[str]:
    """A thread reads ahead, so that a batch is whatever has arrived and an open pipe holds nothing back."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    arrived: Queue[Block | Exception | None] = Queue(4 * _BATCH * jobs)

    def read() -> None:
        try:
            for block in blocks:
                arrived.put(block)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    pending: deque[Future[tuple[list[str], InputError | None]]] = deque()
    number, ended, failure = 1, False, None
    with ProcessPoolExecutor(jobs, get_context("fork"), _start_worker, (work,)) as pool:
        pool.submit(int).result()  # fork before the thread starts
        threading.Thread(target=read, daemon=True).start()
        while pending or not ended:
            batch: list[Block] = []
            while not ended and len(pending) < 3 * jobs and len(batch) < _BATCH:
                if arrived.empty() and (batch or pending):
                    break
                if isinstance(item := arrived.get(), Block):
                    batch.append(item)
                else:
                    ended, failure = True, item
            if batch:
                pending.append(pool.submit(_do_batch, copy.copy(parser), batch, number))
                parser.skip(batch)
                number += len(batch)
            elif pending:
                try:
                    outputs, error = pending.popleft().result()
                except BrokenExecutor:
                    raise InputError("a worker process died, perhaps for lack of memory") from None
                yield "".join(outputs)
                if error:
                    raise error
    if failure:
        raise failure
