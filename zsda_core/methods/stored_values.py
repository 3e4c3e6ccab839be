"""Nested dicts and lists of arrays and plain values, as JSON beside a dict of tensors."""

from typing import Any

import numpy as np

# What the names in a file may take beyond the file's own size, once they are padded.
_SPARE_CHARACTERS = 10_000_000


def encode(value: Any, path: str, tensors: dict[str, np.ndarray]) -> Any:
    """``value`` as JSON, with each numeric array moved to ``tensors`` under its path."""
    if isinstance(value, dict):
        if any(str(key).startswith("$") or "/" in str(key) for key in value):  # a user's names
            return {"$pairs": encode(list(value.items()), path, tensors)}
        return {key: encode(item, f"{path}/{key}", tensors) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item, f"{path}/{i}", tensors) for i, item in enumerate(value)]
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return {"$text": value.tolist(), "object": value.dtype == object}
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf":
            raise ValueError(f"A model file cannot hold {value.dtype} labels. Make them text.")
        tensors[path] = np.asarray(value, order="C")  # safetensors scrambles any other order
        return {"$array": path}
    return value.item() if isinstance(value, np.generic) else value


class Decoder:
    """The reverse of ``encode``, for a file that may be a stranger's."""

    def __init__(self, tensors: dict[str, np.ndarray], file_size: int) -> None:
        # Each tensor serves once, since each use may copy it.
        self.unused = dict(tensors)
        # NumPy pads every text to the longest of its array, so a small file could claim gigabytes.
        self.spare_characters = _SPARE_CHARACTERS + file_size

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "$array" in value:
            return self.unused.pop(value["$array"])
        if "$text" in value:
            return self._texts(value["$text"], value["object"])
        if "$pairs" in value:
            return dict(self.decode(value["$pairs"]))
        return {key: self.decode(item) for key, item in value.items()}

    def _texts(self, texts: list[Any], as_objects: bool) -> np.ndarray:
        if as_objects:
            return np.array(texts, dtype=object)
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("a list of names holds something else")
        self.spare_characters -= len(texts) * max(map(len, texts), default=0)
        if self.spare_characters < 0:
            raise ValueError("its names are too many and too long")
        return np.array(texts, dtype=str)
