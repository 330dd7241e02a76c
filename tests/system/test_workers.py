"""Worker processes, and what a program that trains may be doing meanwhile."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial

import pytest
from support import run

import imsurreal
from imsurreal.nn.engine import GRAPH_LOCK
from imsurreal.system.workers import Packed, Worker, WorkerDiedError, call_isolated, report, run_isolated

BRIEF = {"max_step": 4, "width": 8}


def python(*arguments, **options):
    result = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_each_call_has_a_new_interpreter_and_its_reports_arrive(monkeypatch):
    def call(data):
        report(sum(data))
        return os.getpid(), hasattr(sys, "only_in_the_parent")

    monkeypatch.setattr(sys, "only_in_the_parent", True, raising=False)
    heard, calls = [], [partial(call, Packed([1, 2]))] * 3
    outcomes = dict(run_isolated(calls, 2, heard.append))
    pids, inherited = zip(*(outcomes[index].result() for index in range(3)))
    assert (len({os.getpid(), *pids}), any(inherited), heard) == (4, False, [3, 3, 3])


def test_errors_and_deaths_come_back():
    class PickyError(Exception):
        def __init__(self, one, two):
            super().__init__(one + two)

    def fail():
        raise PickyError("no ", "good")

    outcomes = dict(run_isolated([partial(int, "x"), fail, partial(os._exit, 3)], 3))
    with pytest.raises(ValueError, match="invalid literal"):
        outcomes[0].result()
    with pytest.raises(RuntimeError, match="PickyError: no good"):
        outcomes[1].result()
    with pytest.raises(WorkerDiedError, match=r"died \(status 3\)"):
        outcomes[2].result()


def test_workers_that_share_a_job_give_each_warning_once(caplog):
    def warn(number):
        log = logging.getLogger("imsurreal.test")
        log.warning("the same")
        log.warning("first seen in %d", number, extra={"once": "seen"})
        log.warning("only %d", number)

    warned = set()
    for number in (1, 2):
        with closing(Worker(warn, warned=warned)) as worker:
            worker.submit(number)
            worker.result()
    assert caplog.messages == ["the same", "first seen in 1", "only 1", "only 2"]


def test_a_worker_may_have_workers():
    assert call_isolated(partial(call_isolated, partial(abs, -2))) == 2


def test_a_busy_worker_ends_with_a_killed_parent():
    script = """if True:
        import time
        from imsurreal.system.workers import call_isolated
        call_isolated(lambda: (print("busy", flush=True), time.sleep(600)))"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"busy"
        parent.kill()
        assert parent.communicate(timeout=120) == (b"", b"")  # the worker held these pipes too


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_cannot_strike_a_worker_as_it_starts():
    with closing(Worker(time.sleep)) as worker:
        os.kill(worker._process.pid, signal.SIGINT)
        worker.submit(0)
        assert worker.result() is None


def test_training_goes_on_while_another_thread_is_realizing(dev_file, tmp_path):
    results = []
    train = partial(imsurreal.train, dev_file, tmp_path / "m", tasks=["space"], changes=BRIEF)
    thread = threading.Thread(target=lambda: results.append(train()), daemon=True)
    with GRAPH_LOCK:  # as `realize` holds it
        thread.start()
        thread.join(120)
    assert [result.steps for result in results] == [{"space": 4}]


@pytest.mark.parametrize("source", ["-c", "-"])
def test_a_program_without_a_file_can_train(source, dev_file, tmp_path):
    script = f"import imsurreal; print(imsurreal.train({str(dev_file)!r}, 'm', tasks=['space'], changes={BRIEF}).steps)"
    assert python(source, script, input=script, cwd=tmp_path) == "{'space': 4}\n"


def test_training_and_realizing_need_neither_fork_nor_fcntl(dev_file, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os, sys\nsys.modules['fcntl'] = None\ndel os.fork\n")
    options = {"env": os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}}
    check = "import os, sys, imsurreal.replication.work; print(sys.modules['fcntl'], hasattr(os, 'fork'))"
    assert python("-W", "ignore", "-c", check, **options) == "None False\n"
    run("train", "-t", dev_file, "-m", tmp_path / "m", "--tasks", "tsp", "--max-step", 4, "--hid-dim", 8, **options)
    said = run("realize", dev_file, "-m", tmp_path / "m", "--jobs", 2, **options).stdout.splitlines()
    assert said == [draft.text for draft in imsurreal.load(tmp_path / "m").realize_all(imsurreal.read(dev_file))]


def test_help_and_commands_without_a_model_do_not_start_dynet(dev_file):
    script = f"""if True:
        import sys
        from imsurreal.cli import cli
        import imsurreal.replication.runners
        for arguments in (["--help"], ["train", "--help"], ["prepare", {str(dev_file)!r}]):
            cli(arguments, standalone_mode=False)
        print("dynet" in sys.modules)"""
    assert python("-c", script).endswith("False\n")
