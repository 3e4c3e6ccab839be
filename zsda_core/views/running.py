"""How a view has its long work done: at once, or by a server that queues it and shows progress."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

from zsda_core.views.cache import shared

T = TypeVar("T")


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


def at_once(
    slot: str, doing: str, work: Callable[..., Iterator[T]], *args: Any, training: bool = False
) -> T:
    """The ``Runner`` for a site, a notebook or a test."""
    return _last_result(work, *args)


@shared
def _last_result(work: Callable[..., Iterator[T]], *args: Any) -> T:
    return deque(work(*args), maxlen=1).pop()
