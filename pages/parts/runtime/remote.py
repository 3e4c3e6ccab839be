"""A view's generator, run in a worker process and followed from the server.

Workers import this module, so it must not import Streamlit.
"""

import io
import pickle
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
from cachetools import LRUCache

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.methods.built_in import BUILT_IN
from zsda_core.methods.method import Method
from zsda_core.processes import UnsendableError, Worker, idle_workers
from zsda_core.registry import METHODS
from zsda_core.views import cache

Work = Callable[..., Iterator[Any]]

_WAKE_SECONDS = 0.1
# A worker reports this often. Each report costs a copy of the result so far.
_REPORT_SECONDS = 0.25
# A job that is no longer wanted is killed, unless it pauses at a result within this time.
_GRACE_SECONDS = 1

# In the server: the job that last paused in each worker.
_paused: WeakKeyDictionary[Worker, Hashable] = WeakKeyDictionary()


def start_spare() -> None:
    """Have a worker waiting, with its imports done, so that no visitor waits for those."""
    if not idle_workers():
        worker = Worker()
        worker.start(_warm_up)
        worker.release()


def follow(key: Hashable, work: Work, args: Sequence[Any]) -> Generator[Any, None, None]:
    """Yield the latest result of ``work(*args)`` ten times a second, whether it is new or not.

    Closing this generator pauses the work, which goes on from there if ``key`` is asked for soon.
    """
    worker = Worker.take(preferred=lambda each: _paused.get(each) == key)
    given = {data.full_fingerprint: data for data in cache.data_sets_in(args)}
    own = {name: method for name, method in METHODS.items() if name not in BUILT_IN}
    latest, has_begun, is_over = None, False, False
    try:
        while not worker.wait(_WAKE_SECONDS):
            yield None
        has_begun = True
        worker.start(_begin, key, work, args, own)
        while not is_over:
            if worker.wait(_WAKE_SECONDS):
                report, is_over = worker.result()
                if not is_over:
                    worker.start(_advance, key)
                if report is not None:
                    latest = _Reader(report, given, latest).load()
            yield latest
    except UnsendableError:  # a user's method that cannot leave this process
        yield from work(*args)
    finally:
        if has_begun and not worker.wait(_GRACE_SECONDS):
            worker.kill()
        else:
            if has_begun and not is_over:
                _paused[worker] = key
            worker.release()


def forget(fingerprint: str) -> None:
    """Have the waiting workers drop what they hold of these data."""
    for worker in [Worker.take() for _ in range(idle_workers())]:
        if worker.wait(0):
            worker.start(_forget, fingerprint)
        worker.release()


class _Writer(cloudpickle.Pickler):
    """Leaves out what the server has: its data sets, and the earlier items of a growing tuple."""

    def __init__(self, file: io.BytesIO, given: set[str], last: Any) -> None:
        super().__init__(file)
        self._given = given
        self._places = {id(item): i for i, item in enumerate(last if type(last) is tuple else ())}

    def persistent_id(self, value: Any) -> str | int | None:
        if isinstance(value, DomainDataset) and value.full_fingerprint in self._given:
            return value.full_fingerprint
        return self._places.get(id(value))


class _Reader(pickle.Unpickler):
    def __init__(self, report: bytes, given: dict[str, DomainDataset], last: Any) -> None:
        super().__init__(io.BytesIO(report))
        self._given, self._last = given, last

    def persistent_load(self, name: str | int) -> Any:
        return self._given[name] if isinstance(name, str) else self._last[name]


# The rest runs in a worker.


@dataclass
class _Running:
    results: Iterator[Any]
    given: set[str]
    latest: Any = None
    reported: Any = None


# The job in hand, and the last that were paused.
_running: LRUCache[Hashable, _Running] = LRUCache(3)


def _warm_up() -> None:
    import torch

    torch.optim.Adam([torch.zeros(1)])  # the first optimiser takes seconds to import its parts
    import_module("zsda_core.views.lessons.figures")  # and with it, nearly all the views


def _begin(
    key: Hashable, work: Work, args: Sequence[Any], own: dict[str, Method]
) -> tuple[bytes | None, bool]:
    METHODS.update(own)
    if key not in _running:
        given = {data.full_fingerprint for data in cache.data_sets_in(args)}
        _running[key] = _Running(work(*args), given)
    _running[key].reported = None
    return _advance(key)


def _advance(key: Hashable) -> tuple[bytes | None, bool]:
    """Work for a moment. Returns the latest result if it is new, and whether it is the last."""
    job, until, is_over = _running.pop(key), time.monotonic() + _REPORT_SECONDS, True
    for result in job.results:
        job.latest = result
        if time.monotonic() > until:
            _running[key], is_over = job, False
            break
    if job.latest is job.reported:
        return None, is_over
    report = io.BytesIO()
    try:
        _Writer(report, job.given, job.reported).dump(job.latest)
    except (TypeError, pickle.PicklingError) as error:
        raise UnsendableError(str(error)) from error
    job.reported = job.latest
    return report.getvalue(), is_over


def _forget(fingerprint: str) -> None:
    cache.forget(fingerprint)
    cache.drop_from(_running, fingerprint)
