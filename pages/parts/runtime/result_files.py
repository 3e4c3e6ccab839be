"""A job's result as an .npz file: its arrays, its models as model files, and the rest as JSON.

This is no pickle. A file can name only zsda's own classes, and reading it calls none of them.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.encoder import Encoder
from zsda_core.methods.method import Method
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes
from zsda_core.methods.protocols import Model
from zsda_core.metrics import METRICS, Metric
from zsda_core.registry import METHODS

_PACKAGE = "zsda_core."
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


def to_bytes(result: Any, given: Sequence[DomainDataset] = ()) -> bytes:
    """The ``given`` data sets are only referred to. Raises ValueError for what no file can hold."""
    writer, file = _Writer(given), io.BytesIO()
    outline = json.dumps(writer.write(result)).encode()
    np.savez(file, *writer.arrays, outline=np.frombuffer(outline, np.uint8), allow_pickle=False)
    return file.getvalue()


def from_bytes(content: bytes, given: Sequence[DomainDataset] = ()) -> Any:
    """Raises ValueError if the classes are no longer as they were."""
    with np.load(io.BytesIO(content), allow_pickle=False) as file:
        try:
            return _Reader(given, file).read(json.loads(file["outline"].tobytes()))
        except (LookupError, TypeError, AttributeError, ImportError) as error:
            raise ValueError(f"This result is from another version of zsda ({error}).") from error


class _Writer:
    """A plain value stands for itself. Anything else is a list: its kind, and then its parts."""

    def __init__(self, given: Sequence[DomainDataset]) -> None:
        self.arrays: list[np.ndarray] = []
        self._given = [data.full_fingerprint for data in given]

    def write(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return value
        kind, *parts = self._take_apart(value)
        return [kind, *map(self.write, parts)]

    def _take_apart(self, value: Any) -> list[Any]:
        match value:
            case np.generic():
                return ["scalar", np.asarray(value)]
            case np.ndarray() if value.dtype == object:
                return ["objects", value.shape, value.ravel().tolist()]
            case np.ndarray():
                self.arrays.append(value)
                return ["array", f"arr_{len(self.arrays) - 1}"]
            case bytes():
                return ["bytes", value.hex()]
            case pd.MultiIndex():
                return ["levels", *map(value.get_level_values, range(value.nlevels))]
            case pd.Index():
                return ["index", value.to_numpy(), str(value.dtype), value.name]
            case pd.Series():
                return ["series", value.to_numpy(), value.index, str(value.dtype), value.name]
            case pd.DataFrame():
                columns = [column.reset_index(drop=True) for _, column in value.items()]
                return ["frame", value.index, value.columns, *columns]
            case BaseEstimator():
                return ["model", np.frombuffer(model_to_bytes(cast(Model, value)), np.uint8)]
            case DomainDataset() if value.full_fingerprint in self._given:
                return ["given", self._given.index(value.full_fingerprint)]
            case Encoder():
                return ["encoder", value.to_json()]
            case Method():
                return ["method", value.label]
            case Metric():
                return ["metric", value.name]
        kind = type(value)
        if kind in _COLLECTIONS.values():
            return [kind.__name__, *value]
        if kind is dict:
            return ["dict", *value.items()]
        if not kind.__module__.startswith(_PACKAGE) or callable(value):
            raise ValueError(f"A result file cannot hold a {kind.__name__}.")
        content = str(value) if isinstance(value, str) else None
        state = value._asdict() if hasattr(value, "_asdict") else _state_of(value)
        return ["own", kind.__module__, kind.__name__, content, state]


def _state_of(value: Any) -> dict[str, Any]:
    """Without what it only caches. A fingerprint stays, since other results are filed under it."""
    cached = {n for n in vars(value) if isinstance(getattr(type(value), n, None), cached_property)}
    state = {name: part for name, part in vars(value).items() if name not in cached}
    if isinstance(getattr(type(value), "fingerprint", None), cached_property):
        state["fingerprint"] = value.fingerprint
    return state


class _Reader:
    def __init__(self, given: Sequence[DomainDataset], arrays: Any) -> None:
        self._given, self._arrays = given, arrays

    def read(self, stored: Any) -> Any:
        if not isinstance(stored, list):
            return stored
        kind, *parts = stored
        return self._put_together(kind, *map(self.read, parts))

    def _put_together(self, *stored: Any) -> Any:
        match stored:
            case "scalar", array:
                return array[()]
            case "objects", shape, items:
                return np.fromiter(items, object, len(items)).reshape(shape)
            case "array", name:
                return self._arrays[name]
            case "bytes", digits:
                return bytes.fromhex(digits)
            case "levels", *levels:
                return pd.MultiIndex.from_arrays(levels)
            case "index", values, dtype, name:
                return pd.Index(values, dtype, name=name, tupleize_cols=False)
            case "series", values, index, dtype, name:
                return pd.Series(values, index, dtype, name)
            case "frame", index, names, *columns:
                frame = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)))
                return frame.set_axis(index).set_axis(names, axis="columns")
            case "model", content:
                return model_from_bytes(content.tobytes())
            case "given", number:
                return self._given[number]
            case "encoder", description:
                return Encoder.from_json(description)
            case "method", label:
                return {method.label: method for method in METHODS.values()}[label]
            case "metric", name:
                return METRICS[name]
            case "dict", *pairs:
                return dict(pairs)
            case "own", module, name, content, state if module.startswith(_PACKAGE):
                return _instance(getattr(import_module(module), name), content, state)
        return _COLLECTIONS[stored[0]](stored[1:])


def _instance(kind: Any, content: str | None, state: dict[str, Any]) -> Any:
    if not kind.__module__.startswith(_PACKAGE):
        raise TypeError(f"{kind} is not a class of ours")
    if issubclass(kind, tuple):
        return tuple.__new__(kind, [state[name] for name in kind._fields])
    made = object.__new__(kind) if content is None else str.__new__(kind, content)
    vars(made).update(state)
    if is_dataclass(kind) and not all(hasattr(made, field.name) for field in fields(kind)):
        raise TypeError(f"{kind} has other fields")
    return made
