"""Where a network's arithmetic runs: in NumPy, or in PyTorch on any of its devices.

The networks use only operations that both libraries spell alike. NumPy serves dense networks on
the CPU, since at these sizes an update is mostly call overhead, and NumPy's is the smaller.
"""

from functools import lru_cache
from typing import Any

import numpy as np

# A NumPy array or a torch tensor, according to the backend.
Array = Any


@lru_cache(maxsize=64)
def _constant(value: int, length: int, dtype: np.dtype) -> np.ndarray:
    return np.full(length, value, dtype)


class Backend:
    """NumPy. ``xp`` is the module of array functions."""

    xp: Any = np

    def put(self, array: np.ndarray) -> Array:
        return array

    def fetch(self, array: Array) -> np.ndarray:
        """The values as a NumPy array, which may share their memory."""
        return np.asarray(array)

    def take_rows(self, array: Array, rows: Array) -> Array:
        return array.take(rows, axis=0)

    def rectify(self, array: Array) -> Array:
        """ReLU in place. NumPy vectorises ``maximum`` against a row of zeros, but not a scalar."""
        return np.maximum(array, _constant(0, array.shape[-1], array.dtype), out=array)

    def row_sums(self, array: Array) -> Array:
        """Sums over the last axis of a matrix, as a product: several times faster than ``sum``."""
        return array @ _constant(1, array.shape[-1], array.dtype)


class TorchBackend(Backend):
    def __init__(self, device: str) -> None:
        import torch

        self.xp = torch
        try:
            self.device = torch.empty(0, device=device).device
        except (RuntimeError, AssertionError, TypeError, ImportError) as error:
            raise ValueError(
                f"PyTorch cannot use device={device!r} here. Choose 'cpu', or 'cuda' with a GPU "
                "and a CUDA build of PyTorch."
            ) from error

    def put(self, array: np.ndarray) -> Array:
        dtype = self.xp.float32 if array.dtype.kind == "f" else None
        return self.xp.tensor(array, dtype=dtype, device=self.device)

    def fetch(self, array: Array) -> np.ndarray:
        return np.asarray(array.cpu())

    def take_rows(self, array: Array, rows: Array) -> Array:
        return array.index_select(0, rows)

    def rectify(self, array: Array) -> Array:
        return array.relu_()

    def row_sums(self, array: Array) -> Array:
        return array.sum(-1)


def choose_backend(device: str, needs_torch: bool = False) -> Backend:
    return Backend() if device == "cpu" and not needs_torch else TorchBackend(device)
