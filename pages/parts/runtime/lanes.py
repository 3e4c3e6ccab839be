"""The bounded queues in which long work runs, away from every page's thread."""

import logging
import os
import threading
import time
from collections.abc import Generator, Hashable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from pages.parts.runtime import visitors
from zsda_core.processes import WorkerDiedError
from zsda_core.views.cache import BUDGET, drop_from, weigh

T = TypeVar("T")

MAX_WAITING = 40


class QueueFullError(ValueError):
    pass


@dataclass(eq=False)
class Job(Generic[T]):
    """Work that yields ever more complete results. ``latest`` is the last, and ``count`` counts."""

    key: Hashable
    results: Generator[T, None, None] | None
    latest: T | None = None
    count: int = 0
    error: str | None = None
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    @property
    def wanted(self) -> bool:
        return any(self in list(visitor.jobs.values()) for visitor in visitors.everyone())


def _result_bytes(job: Job[Any]) -> int:
    return weigh(job.latest)


class Lane:
    """First come, first served. Equal jobs are one job, which runs while anyone waits for it.

    A job that nobody wants any more is closed at its next result, and one in a worker process has
    ten a second. One that draws in the server itself may take longer, so each place in the lane has
    one stand-in that serves the queue meanwhile.
    """

    def __init__(self, workers: int, budget: int) -> None:
        self._workers = workers
        self._lock = threading.Lock()
        self._waiting: list[Job[Any]] = []
        self._running: list[Job[Any]] = []
        self._finished: LRUCache[Hashable, Job[Any]] = LRUCache(budget, _result_bytes)

    def request(
        self,
        visitor: visitors.Visitor,
        slot: tuple[str, str],
        key: Hashable,
        results: Generator[T, None, None],
    ) -> Job[T]:
        """The job with this key, which replaces the one in the visitor's ``slot``."""
        with self._lock:
            held = visitor.jobs.pop(slot, None)
            if held and held.key == key and held.done:
                visitor.jobs[slot] = held
                return held
            active = (job for job in self._running + self._waiting if job.key == key)
            job = self._finished.get(key) or next(active, None) or self._enqueue(key, results)
            visitor.jobs[slot] = job
            self._start_next()
            return job

    def place(self, job: Job[Any]) -> int:
        """1 for the next to run, and 0 for a job that does not wait."""
        with self._lock:
            self._start_next()
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def store(self, key: Hashable, result: T) -> Job[T]:
        """Record a result that is already known."""
        job = Job(key, None, result, 1)
        with self._lock:
            self._finish(job)
        return job

    def knows(self, key: Hashable) -> bool:
        with self._lock:
            jobs = self._running + self._waiting
            return key in self._finished or any(job.key == key for job in jobs)

    def forget(self, fingerprint: str) -> None:
        with self._lock:
            drop_from(self._finished, fingerprint)

    def _enqueue(self, key: Hashable, results: Generator[Any, None, None]) -> Job[Any]:
        self._drop_unwanted()
        if len(self._waiting) >= MAX_WAITING:
            raise QueueFullError(f"The queue is full, with {MAX_WAITING} jobs. Try again shortly.")
        job = Job(key, results)
        self._waiting.append(job)
        return job

    def _start_next(self) -> None:
        self._drop_unwanted()
        while self._waiting and self._has_room():
            job = self._waiting.pop(0)
            self._running.append(job)
            threading.Thread(target=self._work, args=(job,), daemon=True).start()

    def _has_room(self) -> bool:
        wanted = sum(job.wanted for job in self._running)
        return wanted < self._workers and len(self._running) < 2 * self._workers

    def _drop_unwanted(self) -> None:
        self._waiting = [job for job in self._waiting if job.wanted]

    def _finish(self, job: Job[Any]) -> None:
        job.results = None
        with suppress(ValueError):  # larger than the whole budget: only its visitors hold it
            if job.error is None:
                self._finished[job.key] = job
        job.finished.set()

    def _work(self, job: Job[Any]) -> None:
        results = job.results
        assert results is not None
        with closing(results):
            try:
                for result in results:
                    if result is not job.latest:
                        job.latest, job.count = result, job.count + 1
                    time.sleep(0)  # let a waiting page have the interpreter
                    with self._lock:
                        if not job.wanted:
                            return self._make_way(job)
            except Exception as error:  # the lane must outlive any one job
                job.error = _explain(error)
        with self._lock:
            self._finish(job)
            self._make_way(job)

    def _make_way(self, job: Job[Any]) -> None:
        self._running.remove(job)
        self._start_next()


def _explain(error: Exception) -> str:
    if isinstance(error, ValueError):
        return str(error)
    if isinstance(error, WorkerDiedError):
        return f"The computation failed. {error}"
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return f"The computation failed ({type(error).__name__}); see the server's log."


# Two lanes, so that a second's work never waits behind a class's worth of training.
_WORKERS = min(4, max(1, (os.cpu_count() or 2) // 2))
TRAINING = Lane(_WORKERS, BUDGET // 4)
QUICK = Lane(_WORKERS, BUDGET // 4)
