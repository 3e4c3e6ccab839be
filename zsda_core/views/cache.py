"""Results that all visitors share: each computed once, and all within a budget of bytes.

A key holds the fingerprint of the data, so a result reaches only those who hold the same data.
"""

import os
import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
import plotly.graph_objects as go
import torch
from cachetools import LRUCache, cached

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures.images import hover_sheet

P = ParamSpec("P")
T = TypeVar("T")


def weigh(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that ``value`` keeps alive."""
    seen = set() if seen is None else seen
    if id(value) in seen or (callable(value) and not isinstance(value, torch.nn.Module)):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray | torch.Tensor):
        return value.nbytes + 128
    if isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        parts = list(value)
    else:
        parts = list(getattr(value, "__dict__", {}).values())
    return sys.getsizeof(value) + sum(weigh(part, seen) for part in parts)


BUDGET = int(os.environ.get("ZSDA_CACHE_MB", 512)) * 2**20
_results: LRUCache[Hashable, Any] = LRUCache(BUDGET // 2, getsizeof=weigh)
_changed = threading.Condition()


def key_of(value: Any) -> Hashable:
    """Data sets and models are known by their ``fingerprint``, and plain values by themselves."""
    if isinstance(value, dict):
        return tuple((name, key_of(item)) for name, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(key_of(item) for item in value)
    if isinstance(value, np.ndarray):
        return key_of(value.tolist())
    if isinstance(value, DomainDataset):
        return value.full_fingerprint
    key: Hashable = getattr(value, "fingerprint", value)
    return key


def call_key(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Hashable:
    return function.__code__.co_filename, function.__qualname__, key_of(args), key_of(kwargs)


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Cache ``function`` for everyone. Callers must not change what it returns."""

    def key(*args: Any, **kwargs: Any) -> Hashable:
        return call_key(function, *args, **kwargs)

    return wraps(function)(cached(_results, key=key, condition=_changed)(function))


@shared
def figure(draw: Callable[..., go.Figure], *args: Any) -> str:
    """``draw(*args)`` as JSON for a ``Chart``, made once for all visitors."""
    return str(draw(*args).to_json())


hover_images = shared(hover_sheet)
