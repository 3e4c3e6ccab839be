"""The plain use of a new domain's few labels: their mean residual, shrunken towards zero.

Outputs and truths have a column for each class, or one column of numbers.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

# A mean residual beyond this many standard errors is believed, whatever the sources showed.
_BEYOND_CHANCE = 2


class Shrinkage(NamedTuple):
    """The variances of a method's residuals between held-out domains, and within them."""

    between: float
    within: float

    @classmethod
    def of(cls, residuals: np.ndarray, domains: np.ndarray) -> Self:
        by_domain = pd.DataFrame(residuals).groupby(domains)
        within = float(np.nan_to_num(by_domain.var().mean().sum()))
        between = ((by_domain.mean() ** 2).sum(axis=1) - within / by_domain.size()).mean()
        return cls(max(float(between), 0), within)

    def share(self, residuals: np.ndarray) -> float:
        """How much of these residuals' mean is the domain's own, and not chance."""
        chance, seen = self.within / len(residuals), np.sum(residuals.mean(axis=0) ** 2)
        between = max(self.between, seen - _BEYOND_CHANCE**2 * chance)
        return float(between / (between + chance)) if between > 0 else 0.0


NO_SHRINKAGE = Shrinkage(between=1, within=0)


def offset_from(outputs: np.ndarray, truth: np.ndarray, shrinkage: Shrinkage) -> np.ndarray:
    """From one domain's labelled rows: a number to add, or a factor for each class."""
    residuals = truth - outputs
    shift = shrinkage.share(residuals) * residuals.mean(axis=0)
    if outputs.shape[1] == 1:
        return np.asarray(shift)
    return np.asarray(1 + shift / outputs.mean(axis=0).clip(1e-3)).clip(1e-6)


def with_offset(outputs: np.ndarray, offset: np.ndarray) -> np.ndarray:
    if outputs.shape[1] == 1:
        return np.asarray(outputs + offset)
    scaled = outputs * offset
    return np.asarray(scaled / scaled.sum(axis=1, keepdims=True))
