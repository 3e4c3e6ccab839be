"""Moving rows between NumPy and the device that a network is on."""

import numpy as np
import torch
from torch import Tensor, nn

# Rows that pass through a network at once outside training, which bounds its activations' memory.
ROWS_AT_ONCE = 4096
# With many classes they are fewer, so that no more than this many scores are held.
SCORES_AT_ONCE = 2**20


def usable_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, TypeError, ImportError) as error:
        raise ValueError(
            f"PyTorch cannot use device={name!r} here. Choose 'cpu', 'cuda' with a GPU and a "
            "CUDA build of PyTorch, or 'mps' on a Mac."
        ) from error


def tensor_for(module: nn.Module, values: np.ndarray) -> Tensor:
    """``values`` on the device, and in the precision, of the module's weights."""
    # torch takes neither read-only arrays nor reversed ones.
    tensor = torch.from_numpy(np.require(values, requirements=["C", "W"]))
    return moved_like(tensor, next(module.parameters()))


def moved_like(values: Tensor, other: Tensor) -> Tensor:
    """In two steps, so that no float64 reaches Apple's GPUs, which have none."""
    return values.to(other.dtype).to(other.device)


def in_chunks(rows: Tensor, scores_per_row: int = 1) -> tuple[Tensor, ...]:
    return rows.split(min(ROWS_AT_ONCE, max(SCORES_AT_ONCE // scores_per_row, 1)))


def to_array(values: Tensor) -> np.ndarray:
    return values.detach().cpu().numpy()
