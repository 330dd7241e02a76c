"""Realizes a file as it arrives, in one process or several, and always in the file's order."""

import copy
import logging
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from queue import Queue
from typing import NamedTuple

from imsurreal.errors import InputError
from imsurreal.formats.rows import Block
from imsurreal.inputs.detection import Format
from imsurreal.inputs.reader import SentenceParser, read_blocks
from imsurreal.realizer.checking.signs import Signs
from imsurreal.realizer.checking.watch import Watch
from imsurreal.realizer.rendering import Renderer
from imsurreal.system.files import FilePath
from imsurreal.system.memory import collect_seldom, lasting_objects

log = logging.getLogger(__name__)

_BATCHES_AHEAD = 3  # for each worker, so that none waits while the output is written
_MOST_SENTENCES = 256  # in a batch
_MOST_ROWS = 4_000


class _Batch(NamedTuple):
    parser: SentenceParser  # as the sentences before have left it
    blocks: list[Block]
    first: int  # the first sentence's number


class _Outcome(NamedTuple):
    output: str  # up to the error, if there is one
    signs: list[tuple[Signs, str]]
    error: InputError | None = None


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
    render: Renderer
    skip_invalid: bool

    def __call__(self, batch: _Batch | None) -> _Outcome:
        """None comes first and loads the models, so that no sentence is blamed for a fault in them."""
        if batch is None:
            with lasting_objects():
                self.render.load()
                self.render.signs([])
            collect_seldom()
            return _Outcome("", [])
        with suppress(InputError):
            sentences = list(map(copy.copy(batch.parser).parse, batch.blocks))
            return _Outcome(self.render(sentences, batch.first), self.render.signs(sentences))
        output, signs = "", []  # a sentence is bad, so take them one by one
        for number, block in enumerate(batch.blocks, batch.first):
            try:
                sentence = batch.parser.parse(block)
                with sentence.blamed():
                    output += self.render([sentence], number)
                signs += self.render.signs([sentence])
            except InputError as error:
                if not self.skip_invalid:
                    return _Outcome(output, signs, error)
                log.warning("%s; sentence %d is skipped", error, number)
                output += self.render([None], number)
        return _Outcome(output, signs)


def render_file(
    path: FilePath, render: Renderer, *, file_format: Format | None = None, jobs: int = 1, skip_invalid: bool = False
) -> Iterator[str]:
    """Yield the output of each batch of sentences as soon as it is ready."""
    work = _Work(render, skip_invalid)
    start = partial(_Arrivals, read_blocks(path, file_format), SentenceParser(file_format), jobs)
    watch = Watch(str(render.models[0]))
    with closing(_in_parallel(work, start, jobs) if jobs > 1 else _in_turn(work, start)) as outcomes:
        for output, signs, error in outcomes:
            for seen in signs:
                watch.see(*seen)
            yield output
            if error:
                raise error


def _in_turn(work: _Work, start_reading: Callable[[], _Arrivals]) -> Generator[_Outcome, None, None]:
    work(None)
    arrivals = start_reading()
    while batch := arrivals.batch(wait=True):
        yield work(batch)
    if arrivals.failure:
        raise arrivals.failure


def _in_parallel(work: _Work, start_reading: Callable[[], _Arrivals], jobs: int) -> Generator[_Outcome, None, None]:
    from imsurreal.system.workers import Worker  # slow to import

    with ExitStack() as stack:
        warned = set[str]()
        workers = [stack.enter_context(closing(Worker(work, warned=warned))) for _ in range(jobs)]
        for worker in workers:
            worker.submit(None)
        for worker in workers:
            worker.result()
        arrivals, turns = start_reading(), cycle(workers)
        pending: deque[Worker] = deque()  # who has each batch, in the file's order
        while pending or not arrivals.ended:
            if len(pending) < _BATCHES_AHEAD * jobs and (batch := arrivals.batch(wait=not pending)):
                pending.append(next(turns))
                pending[-1].submit(batch)
            elif pending:
                yield pending.popleft().result()
    if arrivals.failure:
        raise arrivals.failure
