"""The app's jobs in a real worker: they pause, are killed, and send nothing twice."""

import itertools
import os
import time
from contextlib import closing

import psutil
import pytest
from sklearn.dummy import DummyClassifier

from pages.parts.runtime import remote
from tests.app.odd_data import blobs
from zsda_core import register_method
from zsda_core.processes import WorkerDiedError
from zsda_core.registry import METHODS

pytestmark = pytest.mark.slow


def test_a_stopped_job_goes_on_from_where_it_paused(monkeypatch):
    def counting():
        yield from itertools.count(time.time_ns() * 10**9)

    monkeypatch.setattr(remote, "_GRACE_SECONDS", 60)
    counts = []
    for _ in range(2):
        with closing(remote.follow("counting", counting, ())) as results:
            counts.append(next(filter(None, results)))
    assert 0 < counts[1] - counts[0] < 10**9


def test_a_stopped_job_that_never_pauses_is_killed():
    def stuck():
        time.sleep(0.3)
        yield os.getpid()
        time.sleep(1000)

    with closing(remote.follow("stuck", stuck, ())) as results:
        worker = next(filter(None, results))
    assert not psutil.pid_exists(worker)


def test_a_death_is_reported_with_its_cause():
    def dying():
        yield os._exit(3)

    with pytest.raises(WorkerDiedError, match="exit code 3"):
        list(remote.follow("dying", dying, ()))


def test_a_worker_knows_own_methods_and_sends_back_nothing_that_the_server_has():
    def growing(data):
        from zsda_core.registry import METHODS

        first = [METHODS["mine"].label]
        time.sleep(0.3)
        yield (first,)
        yield first, data

    register_method("mine", DummyClassifier())
    data = blobs()
    first, *_, last = filter(None, remote.follow("growing", growing, (data,)))
    assert first == ([METHODS["mine"].label],) and last[0] is first[0] and last[1] is data
