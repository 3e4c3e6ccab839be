"""What training reports of each epoch, and that record as arrays for a model file."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Epoch:
    """The state of training after one epoch.

    Attributes
    ----------
    number : int
        0 is before any update.
    log_likelihood : float
        The mean over the epoch's training rows; for regression, of the targets as scaled.
    validation_score : float
        Accuracy in [0, 1] or RMSE, on the sources' validation rows; NaN if there are none.
    kl : float
        The mean over the source domains, in nats; 0 for a method without domain vectors.
    means, stds : array of shape (n_sources, n_latent), or None without domain vectors
        Each source's posterior, inferred from a fixed sample of its rows.
    """

    number: int
    log_likelihood: float
    validation_score: float
    kl: float = 0.0
    means: np.ndarray | None = None
    stds: np.ndarray | None = None


def history_to_arrays(history: list[Epoch]) -> dict[str, np.ndarray]:
    """One array per field, with an entry per epoch."""
    fields = [name for name, value in vars(history[0]).items() if value is not None]
    return {name: np.array([getattr(epoch, name) for epoch in history]) for name in fields}


def history_from_arrays(arrays: dict[str, Any]) -> list[Epoch]:
    curves = [arrays[name].tolist() for name in ("log_likelihood", "kl", "validation_score")]
    posteriors = [arrays[name] for name in ("means", "stds") if name in arrays]
    if arrays["number"].tolist() != list(range(len(curves[0]))):
        raise ValueError("the epochs are not numbered in order")
    return [
        Epoch(number, float(likelihood), float(score), float(kl), *posterior)
        for number, (likelihood, kl, score, *posterior) in enumerate(
            zip(*curves, *posteriors, strict=True)
        )
    ]
