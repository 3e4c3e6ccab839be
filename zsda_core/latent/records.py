"""What training and inference report: plain arrays and numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Posterior:
    """The diagonal Gaussian q(z | X) of Eq. 3, for one domain or for several.

    Attributes
    ----------
    mean, std : array of shape (n_latent,) or (n_domains, n_latent)
    """

    mean: np.ndarray
    std: np.ndarray

    @property
    def kl(self) -> np.ndarray:
        """Each domain's divergence from the prior N(0, I), in nats."""
        return np.sum((self.mean**2 + self.std**2 - 1) / 2 - np.log(self.std), axis=-1)


@dataclass(frozen=True, eq=False)
class Epoch:
    """The state of training after one epoch.

    Attributes
    ----------
    number : int
        0 is before any update.
    log_likelihood : float
        The mean over the epoch's training rows; for regression, of the targets as scaled.
    kl : float
        The mean over the source domains, in nats; 0 for a method without domain vectors.
    validation_score : float
        Accuracy in [0, 1] or RMSE, on the sources' validation rows; NaN if there are none.
    means, stds : array of shape (n_sources, n_latent), or None without domain vectors
        Each source's posterior, inferred from a fixed sample of its rows.
    """

    number: int
    log_likelihood: float
    kl: float
    validation_score: float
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
        Epoch(number, float(likelihood), float(kl), float(score), *posterior)
        for number, (likelihood, kl, score, *posterior) in enumerate(
            zip(*curves, *posteriors, strict=True)
        )
    ]
