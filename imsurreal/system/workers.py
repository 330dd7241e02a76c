"""Worker processes, for training, `realize --jobs` and replication alike.

DyNet has one graph a process and never frees a model's memory, so work is shared among processes and not threads.
loky spawns each as a new interpreter, on every system: it inherits no lock from another thread, and does not run the
caller's script again. Its pools are not used, as a pool reuses its processes, and they outlive a killed parent.
"""

import io
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, NamedTuple

import loky
from loky.backend import get_context, resource_tracker

from imsurreal.errors import InputError
from imsurreal.system.memory import collect_seldom, lasting_objects
from imsurreal.system.registry import inherit, registered
from imsurreal.system.standard_streams import reserve_descriptors

Listener = Callable[[Any], None]


class WorkerDiedError(InputError):
    """A worker process ended without an answer."""


class Outcome(NamedTuple):
    value: Any = None
    error: Exception | None = None

    def result(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


class Packed:
    """Large data, pickled once for any number of workers. It arrives as the data itself."""

    def __init__(self, data: object) -> None:
        self._pickled = pickle.dumps(data, pickle.HIGHEST_PROTOCOL)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self._pickled,)


class Worker:
    """A new process that calls `function` for each `submit`. It ends on an error, on `close`, or with this one.

    `listen` hears what the function gives to `report`, and what it logs is logged here. Workers that share the set
    `warned` give each warning once among them; warnings count as one if their text or `extra={"once": key}` is equal.
    """

    def __init__(
        self, function: Callable[..., Any], listen: Listener | None = None, warned: set[str] | None = None
    ) -> None:
        reserve_descriptors()
        self._listen, self._warned = listen, warned
        self._setup: bytes | None = _dumps((registered(), function))
        context = get_context("loky")
        self.connection, theirs = context.Pipe()
        level = logging.getLogger("imsurreal").getEffectiveLevel()
        # NumPy does no large products here, and a file in the current folder must not stand in for a module.
        environment = {"OPENBLAS_NUM_THREADS": os.environ.get("OPENBLAS_NUM_THREADS", "1"), "PYTHONSAFEPATH": "1"}
        self._process = context.Process(target=_serve, args=(theirs, level), daemon=True, env=environment)
        with theirs, _starting_process():
            self._process.start()

    def submit(self, *arguments: object) -> None:
        with suppress(ConnectionError):  # `receive` will tell of its death
            if self._setup:
                self.connection.send_bytes(self._setup)
                self._setup = None
            self.connection.send(arguments)

    def receive(self) -> Outcome | None:
        """Wait for one message and deal with it. If it is the outcome of a call, return it."""
        try:
            message = self.connection.recv()
        except (EOFError, OSError):
            self._process.join()
            status = self._process.exitcode
            cause = f"signal {-status}" if status < 0 else f"status {status}"
            return Outcome(error=WorkerDiedError(f"a worker process died ({cause}), perhaps for lack of memory"))
        if isinstance(message, Outcome):
            return message
        if isinstance(message, logging.LogRecord):
            self._log(message)
        elif self._listen:
            self._listen(message)
        return None

    def result(self) -> Any:
        """Wait for the earliest call that is still open, and return its value or raise its error."""
        while (outcome := self.receive()) is None:
            pass
        return outcome.result()

    def close(self) -> None:
        self._process.terminate()
        self.connection.close()
        self._process.join()

    def _log(self, record: logging.LogRecord) -> None:
        if self._warned is not None and record.levelno >= logging.WARNING:
            if (key := getattr(record, "once", record.getMessage())) in self._warned:
                return
            self._warned.add(key)
        if (logger := logging.getLogger(record.name)).isEnabledFor(record.levelno):
            logger.handle(record)


def run_isolated(
    calls: Sequence[Callable[[], Any]], at_once: int = 1, listen: Listener | None = None
) -> Generator[tuple[int, Outcome], None, None]:
    """Make each call in a worker of its own, and yield its index and outcome when it ends.

    Closing the iterator ends the workers.
    """
    waiting, warned = deque(enumerate(calls)), set[str]()
    running: dict[Any, tuple[int, Worker]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                index, call = waiting.popleft()
                worker = Worker(call, listen, warned)
                running[worker.connection] = index, worker
                worker.submit()
            for connection in wait(list(running)):
                index, worker = running[connection]
                if (outcome := worker.receive()) is not None:
                    worker.close()
                    del running[connection]
                    yield index, outcome
    finally:
        for _, worker in running.values():
            worker.close()


def call_isolated(call: Callable[[], Any]) -> Any:
    """Make one call in a worker of its own."""
    [(_, outcome)] = run_isolated([call])
    return outcome.result()


def _dumps(message: object) -> bytes:
    """A class that a script defines, such as a registered stage, travels whole: a worker cannot import it."""
    return pickle.dumps(loky.wrap_non_picklable_objects(message, keep_wrapper=False))


@contextmanager
def _starting_process() -> Iterator[None]:
    # A daemon, as a Dask worker or one of ours is, may have no children lest it orphan them. Ours end with it.
    multiprocessing.current_process().daemon = False
    with ExitStack() as stack:
        for stream, redirect in ((sys.stdout, redirect_stdout), (sys.stderr, redirect_stderr)):
            if stream is None:  # loky flushes both
                stack.enter_context(redirect(io.StringIO()))
        if sys.platform != "win32":  # the new process inherits the mask, so Ctrl-C cannot strike while it starts
            from multiprocessing.resource_tracker import ensure_running

            ensure_running()  # both trackers first, as starting one lifts the mask
            resource_tracker.ensure_running()
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


# The rest runs in the worker.

_parent: Connection
_sending = threading.RLock()


def report(message: object) -> None:
    """In a worker, tell the parent's listener."""
    pickled = _dumps(message)
    with _sending:
        try:
            _parent.send_bytes(pickled)
        except OSError:
            os._exit(1)


class _LogToParent(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        report(record)


def _serve(connection: Connection, log_level: int) -> None:
    global _parent
    _parent = connection
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears of it too, and ends this process
    logging.getLogger("imsurreal").setLevel(log_level)
    logging.getLogger().addHandler(_LogToParent(SimpleQueue()))
    inbox: SimpleQueue[bytes] = SimpleQueue()
    try:
        threading.Thread(target=_receive_until_orphaned, args=(inbox,), daemon=True).start()
        with lasting_objects():
            classes, function = pickle.loads(inbox.get())
        collect_seldom()
        inherit(classes)
        while True:
            value = function(*pickle.loads(inbox.get()))
            for stream in filter(None, (sys.stdout, sys.stderr)):
                with suppress(OSError):
                    stream.flush()
            report(Outcome(value))
    except Exception as error:
        report(Outcome(error=_fit_to_send(error)))


def _receive_until_orphaned(inbox: SimpleQueue[bytes]) -> None:
    """The parent's end of the pipe closes with the parent, however that ends."""
    try:
        while True:
            inbox.put(_parent.recv_bytes())
    finally:
        os._exit(1)


def _fit_to_send(error: Exception) -> Exception:
    origin = "".join(traceback.format_exception(error))
    try:
        pickle.loads(_dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In the worker process:\n{origin}")
    return error
