"""A checkpoint in a model file, which may be a stranger's: the best weights and every epoch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from zsda_core.nn.history import history_from_arrays, history_to_arrays
from zsda_core.nn.training import Checkpoint, Weights
from zsda_core.validation import check_count


def checkpoint_to_state(checkpoint: Checkpoint) -> dict[str, Any]:
    return {
        "weights": {name: tensor.numpy() for name, tensor in checkpoint.best_weights.items()},
        "best_epoch": checkpoint.best_epoch,
        "validation_score": np.array([checkpoint.best_score]),
        "history": history_to_arrays(checkpoint.history),
    }


def checkpoint_from_state(state: dict[str, Any]) -> Checkpoint:
    """Training goes on from the best weights, with a fresh optimiser."""
    history, best_epoch = history_from_arrays(state["history"]), state["best_epoch"]
    check_count("best_epoch", best_epoch, least=0)
    if best_epoch >= len(history):
        raise ValueError("the epochs are miscounted")
    weights = {name: torch.tensor(array) for name, array in state["weights"].items()}
    return Checkpoint(
        history, weights, best_epoch, float(state["validation_score"][0]), weights, {}
    )


def check_shapes(weights: Weights, build: Callable[[], nn.Module]) -> None:
    """Refuse weights that are not those of ``build()``, before any memory is taken for it."""
    with torch.device("meta"):  # tensors with a shape, and no values
        expected = {name: (each.shape, each.dtype) for name, each in build().state_dict().items()}
    if {name: (each.shape, each.dtype) for name, each in weights.items()} != expected:
        raise ValueError("the weights are not those of the network that it describes")
    if not all(each.isfinite().all() for each in weights.values()):
        raise ValueError("the weights are not finite")
