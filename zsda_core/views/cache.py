"""Results that all visitors share: each computed once, and all within a budget of bytes.

A key holds the fingerprint of the data, so a result reaches only those who hold the same data.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import plotly.graph_objects as go
import torch
from cachetools import LRUCache, cached

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.split import Split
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
_data_keys: WeakKeyDictionary[DomainDataset, str] = WeakKeyDictionary()


def key_of(value: Any) -> Hashable:
    """Data sets and models are known by their ``fingerprint``, and plain values by themselves."""
    if isinstance(value, dict):
        return tuple((name, key_of(item)) for name, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(key_of(item) for item in value)
    if isinstance(value, np.ndarray) and value.dtype == object:
        return key_of(value.tolist())
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, DomainDataset):
        return _key_of_data(value)
    if isinstance(value, Split):
        return _key_of_data(value.data), value.targets, value.sources
    key: Hashable = getattr(value, "fingerprint", value)
    return key


def _key_of_data(data: DomainDataset) -> str:
    """A model holds its data's encoder, so equal features from two encoders are not equal data."""
    if data not in _data_keys:
        encoder = repr(data.encoder and data.encoder.to_json()).encode()
        parts = data.fingerprint, data.full_fingerprint, hashlib.sha256(encoder).hexdigest()
        _data_keys[data] = " ".join(parts)
    return _data_keys[data]


def data_sets_in(value: Any) -> list[DomainDataset]:
    """Those among a call's arguments, or in the splits and scenes there."""
    if isinstance(value, DomainDataset):
        return [value]
    if isinstance(value, list | tuple):
        return [data for item in value for data in data_sets_in(item)]
    fields = getattr(value, "__dataclass_fields__", ())
    return [data for name in fields for data in data_sets_in(getattr(value, name, None))]


def drop_from(cache: MutableMapping[Hashable, Any], fingerprint: str) -> None:
    """Remove all that was computed from the data set or the model file with this fingerprint."""
    for key in [key for key in cache if fingerprint in repr(key)]:
        del cache[key]


def forget(fingerprint: str) -> None:
    with _changed:
        drop_from(_results, fingerprint)


def call_key(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Hashable:
    return function.__module__, function.__qualname__, key_of(args), key_of(kwargs)


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Cache ``function`` for everyone. Callers must not change what it returns."""

    def key(*args: Any, **kwargs: Any) -> Hashable:
        return call_key(function, *args, **kwargs)

    return wraps(function)(cached(_results, key=key, condition=_changed)(function))


class Disk(Protocol):
    """Where a server keeps a job's results beyond its own life."""

    def load(self, key: Hashable) -> Any: ...
    def save(self, key: Hashable, result: Any) -> None: ...


# A server sets this in the thread of each job.
DISK: ContextVar[Disk | None] = ContextVar("disk", default=None)


class _Outcomes(MutableMapping[str, Outcome]):
    """It can be asked for any outcome on its data, and lists those that have passed through it."""

    def __init__(self, data: DomainDataset) -> None:
        self._data_key, self._disk = key_of(data), DISK.get()
        self._seen: dict[str, Outcome] = {}

    def __getitem__(self, name: str) -> Outcome:
        if name not in self._seen:
            key = "outcome", self._data_key, name
            with _changed:
                found = _results.get(key)
            if found := found or (self._disk and self._disk.load(key)):
                self._seen[name] = found
        return self._seen[name]

    def __setitem__(self, name: str, outcome: Outcome) -> None:
        is_known, self._seen[name] = self._seen.get(name) is outcome, outcome
        if is_known or "error" in outcome:  # a failure may not happen the next time
            return
        key = "outcome", self._data_key, name
        with _changed, suppress(ValueError):  # larger than the whole budget
            _results[key] = outcome
        if self._disk:
            self._disk.save(key, outcome)

    def __delitem__(self, name: str) -> None:
        del self._seen[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._seen)

    def __len__(self) -> int:
        return len(self._seen)


def outcomes_on(data: DomainDataset) -> MutableMapping[str, Outcome]:
    """Trials' outcomes by name, so that work which is stopped and begun again loses none."""
    return _Outcomes(data)


@shared
def figure(draw: Callable[..., go.Figure], *args: Any) -> str:
    """``draw(*args)`` as JSON for a ``Chart``, made once for all visitors."""
    return str(draw(*args).to_json())


hover_images = shared(hover_sheet)
