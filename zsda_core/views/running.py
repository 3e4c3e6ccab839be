"""How a view has its long work done: at once, or by a server that queues it and shows progress."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import torch
from threadpoolctl import threadpool_limits

from zsda_core.subspace.self_check import PoorFitWarning
from zsda_core.views.cache import shared

T = TypeVar("T")
Work = TypeVar("Work", bound=Callable[..., Iterator[Any]])

_DIRECTING: set[Callable[..., Any]] = set()


class Runner(Protocol):
    def __call__(
        self,
        slot: str,
        doing: str,
        work: Callable[..., Iterator[T]],
        *args: Any,
        training: bool = False,
    ) -> T:
        """The last result that the generator ``work(*args)`` yields.

        The rest is for a server. A new job replaces the one in the same ``slot``. ``doing`` is
        shown meanwhile, and ``training`` work has a queue of its own.
        """


def directs_workers(work: Work) -> Work:
    """Marks work that hands its fits to ``iter_trials``. A server runs other work in a worker."""
    _DIRECTING.add(work)
    return work


def is_directing(work: Callable[..., Any]) -> bool:
    return work in _DIRECTING


def at_once(
    slot: str, doing: str, work: Callable[..., Iterator[T]], *args: Any, training: bool = False
) -> T:
    """The ``Runner`` for a site, a notebook or a test."""
    return _last_result(work, *args)


@shared
def _last_result(work: Callable[..., Iterator[T]], *args: Any) -> T:
    return deque(work(*args), maxlen=1).pop()


@contextmanager
def fitting_alike() -> Iterator[None]:
    """Give each fit one thread: the app and the site then agree, whatever the machine's load."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    torch.set_num_threads(1)
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", PoorFitWarning)  # the views show it, beside the picture
        yield
