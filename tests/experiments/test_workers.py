"""Workers end when they are told to, or with their parent, and a death fails one trial alone."""

import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from contextlib import closing

import psutil
import pytest
from sklearn.dummy import DummyClassifier

from zsda_core import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import iter_trials, run_trials

pytestmark = pytest.mark.slow
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux's signals.")

SPLIT = Split.of(DomainDataset([[0.0], [1.0], [2.0]], ["a", "b", "a"], ["s", "s", "t"]), "t")


def trials(count):
    return [Trial.of("linear", SPLIT, seed) for seed in range(count)]


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@on_linux
def test_a_death_fails_its_own_trial_with_the_cause():
    def work(trial):
        if trial.seed < 2:
            os.kill(os.getpid(), signal.SIGKILL) if trial.seed else os._exit(3)
        return {"score": 1}

    assert [outcome for _, outcome in run_trials(work, trials(3))] == [
        {"error": "Its process died, with exit code 3."},
        {"error": "Its process was killed, most likely for lack of memory."},
        {"score": 1},
    ]


def test_errors_and_warnings_reach_the_caller():
    def work(trial):
        warnings.warn("Few rows.", stacklevel=1)
        raise KeyError("gone")

    with pytest.warns(UserWarning, match="Few rows"), pytest.raises(KeyError, match="gone"):
        list(run_trials(work, trials(1)))


def test_closing_kills_the_trial_that_runs():
    def work(trial):
        time.sleep(1000 * trial.seed)
        return {"pid": os.getpid()}

    with closing(iter_trials(work, trials(2))) as ended:
        _, first = next(filter(None, ended))
        assert [next(ended) for _ in range(3)] == [None] * 3
        assert not has_ended(first["pid"])
    assert has_ended(first["pid"])


def test_a_class_that_no_worker_can_import_is_carried_there_and_back():
    class Local(DummyClassifier):
        pass

    trial = Trial.of(Local(), SPLIT)
    ((_, outcome),) = run_trials(lambda t: {"model": t.fit(), "pid": os.getpid()}, [trial])
    assert outcome["pid"] != os.getpid() and has_ended(outcome["pid"])
    assert isinstance(outcome["model"].estimator, Local)


def test_work_that_cannot_be_sent_is_done_here():
    lock = threading.Lock()
    ((_, outcome),) = run_trials(lambda _: {"lock": lock}, trials(1))
    assert outcome["lock"] is lock


# With no guard on __main__, as people write scripts. PyDLL holds the interpreter, as LAPACK does.
PARENT = """
import ctypes, os, time
from zsda_core.processes import Worker
worker = Worker()
worker.start(lambda: (print(os.getpid(), flush=True), ctypes.PyDLL(None).sleep(1000)))
time.sleep(1000)
"""


@on_linux
def test_a_worker_dies_with_its_parent_even_inside_native_code(tmp_path):
    (script := tmp_path / "parent.py").write_text(PARENT)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        time.sleep(0.2)
        parent.kill()
    deadline = time.monotonic() + 30
    while not has_ended(worker):
        assert time.monotonic() < deadline
        time.sleep(0.05)
