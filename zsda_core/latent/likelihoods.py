"""p(y | outputs), for classes and for numbers. Outputs have shape (n_outputs, n_rows)."""

import math
from dataclasses import dataclass

import numpy as np

from zsda_core.latent.backend import Array, Backend

# As a share of the targets' variance. Keeps the likelihood bounded on data without noise.
_SMALLEST_VARIANCE = 1e-4


@dataclass(frozen=True)
class Categorical:
    """A softmax over the outputs; ``y`` holds class indices."""

    n_outputs: int

    def slope(self, backend: Backend, outputs: Array, y: Array) -> tuple[Array, Array]:
        """The mean log-likelihood, and the derivative of its negative by the outputs."""
        xp, n_rows = backend.xp, len(y)
        labels = y, backend.put(np.arange(n_rows))
        shifted = outputs - xp.amax(outputs, 0)
        slope = xp.exp(shifted)
        total = slope.sum(0)
        log_likelihood = (shifted[labels] - xp.log(total)).sum() / n_rows
        slope /= total * n_rows
        slope[labels] -= 1 / n_rows
        return log_likelihood, slope

    def expectation(self, outputs: np.ndarray) -> np.ndarray:
        """Class probabilities, from outputs of shape (..., n_outputs, n_rows)."""
        odds = outputs - outputs.max(axis=-2, keepdims=True)
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=-2, keepdims=True)
        return odds

    def score(self, outputs: np.ndarray, y: np.ndarray) -> float:
        return float(np.mean(outputs.argmax(axis=0) == y))

    def is_worse(self, score: float, other: float) -> bool:
        return score < other


@dataclass(frozen=True)
class Gaussian:
    """Noise around the one output; ``y`` holds ``(target - centre) / scale``.

    ``spread`` is the standard deviation of those values.

    The variance is its maximum-likelihood value on the batch. A fixed one would set the balance
    between likelihood and KL by the targets' spread, and not by how well they can be predicted.
    """

    centre: float
    scale: float
    spread: float = 1.0
    n_outputs = 1

    def slope(self, backend: Backend, outputs: Array, y: Array) -> tuple[Array, Array]:
        """The mean log-likelihood, and the derivative of its negative by the outputs."""
        errors = outputs - y
        variance = errors[0] @ errors[0] / len(y) + _SMALLEST_VARIANCE * self.spread**2
        errors /= variance * len(y)
        return -(backend.xp.log(2 * math.pi * variance) + 1) / 2, errors

    def expectation(self, outputs: np.ndarray) -> np.ndarray:
        return outputs.astype(np.float64) * self.scale + self.centre

    def score(self, outputs: np.ndarray, y: np.ndarray) -> float:
        return self.scale * math.sqrt(np.mean((outputs[0] - y) ** 2))

    def is_worse(self, score: float, other: float) -> bool:
        return score > other


Likelihood = Categorical | Gaussian
