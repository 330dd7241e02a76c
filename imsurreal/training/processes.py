"""Runs each job in a process of its own: DyNet has one graph a process, and never frees a model's memory."""

import gc
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from imsurreal.errors import InputError

Job = Callable[[Callable[[Any], None]], Any]  # is given a function to report with, and returns a result


def _work(job: Job, sender: Connection, inherited: Sequence[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears of it too, and ends this process
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for receiver in inherited:  # so that the next report fails if the parent is killed
        receiver.close()
    gc.freeze()  # the collector would copy, page by page, the data that is shared with the parent
    try:
        sender.send(("result", job(lambda message: sender.send(("report", message)))))
    except BrokenPipeError:
        os._exit(1)
    except Exception as error:
        error.add_note(traceback.format_exc())
        sender.send(("error", error))


def run_isolated(jobs: Sequence[Job], at_once: int, listen: Callable[[Any], None]) -> list[Any]:
    """Run jobs, `at_once` at a time, and return their results. `listen` hears their reports in this process."""
    context = multiprocessing.get_context("fork")
    waiting = list(enumerate(jobs))[::-1]
    running: dict[Any, tuple[int, BaseProcess]] = {}
    results: list[Any] = [None] * len(jobs)
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                number, job = waiting.pop()
                receiver, sender = context.Pipe(duplex=False)
                started = context.Process(target=_work, args=(job, sender, [receiver, *running]))
                started.start()
                running[receiver] = number, started
                sender.close()
            for ready in wait(list(running)):
                assert isinstance(ready, Connection)
                number, process = running[ready]
                try:
                    kind, content = ready.recv()
                except EOFError:
                    process.join()
                    raise InputError(
                        f"a training process died (status {process.exitcode}); run again to resume"
                    ) from None
                if kind == "error":
                    raise content
                if kind == "report":
                    listen(content)
                else:
                    results[number] = content
                    process.join()
                    del running[ready]
        return results
    finally:
        for _, process in running.values():
            process.kill()
            process.join()
