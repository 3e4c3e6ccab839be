"""How a page asks for long work and follows it."""

import math
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

import streamlit as st

from pages.parts.common.ending import PageEndError, halt
from pages.parts.runtime import kept, remote, server, state, visitors
from pages.parts.runtime.environment import POLL_SECONDS
from pages.parts.runtime.lanes import QUICK, TRAINING, Job, Lane, QueueFullError
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.views.cache import DISK, call_key
from zsda_core.views.phrases import plain
from zsda_core.views.running import is_directing

T = TypeVar("T")

_PATIENCE_SECONDS = 0.7
# Once a job has run for this long, another worker is started for the next.
_SPARE_AFTER_SECONDS = 1
_MOST_CELLS_AT_ONCE, _MOST_SCORES_AT_ONCE, _MOST_DOMAINS_AT_ONCE = 4_000_000, 170_000, 200


def run(
    slot: str,
    doing: str,
    work: Callable[..., Iterator[T]],
    *args: Any,
    training: bool = False,
    on_stop: Callable[[Job[T]], None] | None = None,
) -> tuple[T | None, bool]:
    """The latest result that ``work(*args)`` has yielded, if any, and whether it is the last.

    ``work`` is a generator function that calls no ``st.*`` and never changes a result once it is
    yielded. It runs in another process, so its arguments and results are copies. Each ``slot``
    holds one job per tab, so a new request drops the one before. Until the job is done, this draws
    its progress with a button to stop it, and reruns the page as results come. It takes one place
    in the page either way, so the charts below stay mounted.
    """
    key = call_key(work, *args)
    lane = TRAINING if training else QUICK
    visitor = visitors.current()
    with st.container(key=f"job-{slot}"):
        if st.session_state.get(f"cancelled {slot}") == key:
            st.button(f"Resume: {doing}", key=f"resume {slot}", on_click=resume, args=(slot,))
            return None, False
        held = visitor.jobs.get(_in_tab(slot))
        is_new = work is not _call and not (held and held.key == key) and not lane.knows(key)
        if is_new and (found := kept.load(key, args)) is not None:
            visitor.jobs[_in_tab(slot)] = lane.store(key, found)
        try:
            job = lane.request(visitor, _in_tab(slot), key, _results(key, work, args))
        except QueueFullError as error:
            st.button("Try again", key=f"retry {slot}")
            halt(str(error))
        if job is not held:
            job.finished.wait(_PATIENCE_SECONDS)
        done, count, latest = job.done, job.count, job.latest
        if job.error:
            halt(plain(job.error), st.error)
        if not done:
            with st.container(horizontal=True, vertical_alignment="center"):
                label = "Stop" if on_stop and latest is not None else "Cancel"
                st.button(label, key=f"stop {slot}", on_click=_stop, args=(slot, job, on_stop))
                _follow(slot, doing, lane, job, count)
    return latest, done


def _results(
    key: Hashable, work: Callable[..., Iterator[T]], args: Sequence[Any]
) -> Generator[T, None, None]:
    """In the job's thread. The last result is on the disk before the job counts as done."""
    if work is _call:  # it is there to fill the server's own cache
        yield from work(*args)
        return
    disk, latest = kept.JobDisk(key, args), None
    spare_at = time.monotonic() + _SPARE_AFTER_SECONDS
    DISK.set(disk)
    is_remote = server.is_serving and not is_directing(work)
    with closing(remote.follow(key, work, args) if is_remote else _here(work, args)) as results:
        for latest in results:
            if server.is_serving and time.monotonic() > spare_at:
                remote.start_spare()
                spare_at = math.inf  # or each quick job that borrows the spare would start another
            yield latest
    disk.save(key, latest)


def _here(work: Callable[..., Iterator[T]], args: Sequence[Any]) -> Generator[T, None, None]:
    yield from work(*args)


def file(result: T, work: Callable[..., Iterator[T]], *args: Any) -> None:
    """Record what the training ``work(*args)`` would end with, such as a model that was stopped."""
    TRAINING.store(key := call_key(work, *args), result)
    kept.save(visitors.current(), key, args, result)


def result(
    slot: str,
    doing: str,
    work: Callable[..., Iterator[T]],
    *args: Any,
    training: bool = False,
) -> T:
    """The app's ``Runner``: as ``run``, but the page ends here until the last result is in."""
    latest, done = run(slot, doing, work, *args, training=training)
    if latest is None or not done:
        raise PageEndError
    return latest


def so_far(
    slot: str, doing: str, work: Callable[..., Iterator[T]], *args: Any, training: bool = False
) -> T:
    """The ``Runner`` for a view that grows: the page ends here only until a first result is in."""
    latest, _ = run(slot, doing, work, *args, training=training)
    if latest is None:
        raise PageEndError
    return latest


def is_large(data: DomainDataset) -> bool:
    """Whether going through these data may take more than a moment."""
    n_rows, n_features = data.X.shape
    n_classes = 1 if data.classes is None else len(data.classes)
    return (
        n_rows * n_features > _MOST_CELLS_AT_ONCE
        or n_rows * max(n_classes, 10) > _MOST_SCORES_AT_ONCE
        or len(data.domain_names) > _MOST_DOMAINS_AT_ONCE
    )


def call(data: DomainDataset, slot: str, doing: str, function: Callable[..., T], *args: Any) -> T:
    """``function(*args)``, as a job if the data are large. The page ends here until it is in.

    For small data it runs at once, so that a click on a map never waits behind others' work.
    """
    if not is_large(data):
        drop(slot)
        return function(*args)
    return result(slot, doing, _call, function, *args)[0]


def _call(function: Callable[..., T], *args: Any) -> Iterator[tuple[T]]:
    yield (function(*args),)  # in a tuple, since None would mean "no result yet"


def resume(slot: str) -> None:
    st.session_state.pop(f"cancelled {slot}", None)


def drop(slot: str) -> None:
    visitors.current().jobs.pop(_in_tab(slot), None)


def _in_tab(slot: str) -> tuple[str, str]:
    return visitors.current_tab(), slot


def _stop(slot: str, job: Job[T], on_stop: Callable[[Job[T]], None] | None) -> None:
    if job.done:
        return
    drop(slot)
    if on_stop and job.latest is not None:
        on_stop(job)
    else:
        st.session_state[f"cancelled {slot}"] = job.key


@st.fragment(run_every=POLL_SECONDS)
def _follow(slot: str, doing: str, lane: Lane, job: Job[Any], shown: int) -> None:
    # The first call is part of the page's own run, which must reach its end.
    polled = st.session_state.get(f"polled {slot}") == state.session().run
    st.session_state[f"polled {slot}"] = state.session().run
    dropped = visitors.current().jobs.get(_in_tab(slot)) is not job
    if polled and (job.done or job.count != shown or dropped):
        st.rerun()
    place = lane.place(job)
    st.caption(f"Waiting in the queue: place {place}." if place else f"{doing} …")
