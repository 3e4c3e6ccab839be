"""The plain use of a new domain's few labels: a fit to their residuals, shrunken towards zero.

This is a linear mixed model of the residuals, whose variances come from the held-out sources.
Outputs and truths have a column for each class, or one column of numbers.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

# With more, a few labels say nothing of any one slope, and their variances are costly.
MOST_SLOPES = 40

# A mean residual beyond this many standard errors is believed, whatever the sources showed.
_BEYOND_CHANCE = 2
_EM_STEPS = 30

# An "offset": a number to add, or a factor for each class. For numbers, perhaps "slopes" too.
Correction = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Shrinkage:
    """Variances of a method's residuals: of their mean ``between`` domains, and ``within`` one.

    ``slopes`` has, for each feature, the variance between domains of the residuals' slope on it.
    """

    between: float
    within: float
    slopes: np.ndarray | None = None

    @classmethod
    def of(cls, residuals: np.ndarray, domains: np.ndarray) -> Self:
        by_domain = pd.DataFrame(residuals).groupby(domains)
        within = float(np.nan_to_num(by_domain.var().mean().sum()))
        between = ((by_domain.mean() ** 2).sum(axis=1) - within / by_domain.size()).mean()
        return cls(max(float(between), 0), within)

    def with_slopes(self, X: np.ndarray, residuals: np.ndarray, domains: np.ndarray) -> Self:
        """By expectation maximisation, on each domain's rows less their means."""
        table = pd.DataFrame(np.column_stack([X, residuals]), dtype=float)
        table -= table.groupby(domains).transform("mean")
        units = table.std().replace(0, 1).to_numpy()
        parts = [part.to_numpy() / units for _, part in table.groupby(domains)]
        products = np.array([part.T @ part for part in parts])
        xx, xr, rr = products[:, :-1, :-1], products[:, :-1, -1:], products[:, -1, -1]
        variances, noise = np.full(X.shape[1], 0.1 / X.shape[1]), 1.0
        for _ in range(_EM_STEPS):
            # The Gaussian posterior of each domain's slopes, and its second moments.
            covariances = np.linalg.inv(xx / noise + np.diag(1 / variances))
            means = covariances @ xr / noise
            moments = covariances + means @ means.transpose(0, 2, 1)
            variances = np.diag(moments.mean(axis=0))
            squares = rr.sum() - 2 * np.sum(means * xr) + np.sum(moments * xx)
            noise = max(squares / max(len(table) - len(parts), 1), 1e-6)
        slopes = variances * (units[-1] / units[:-1]) ** 2
        return replace(self, within=noise * units[-1] ** 2, slopes=slopes)

    def correction(
        self, outputs: np.ndarray, truth: np.ndarray, X: np.ndarray, given: np.ndarray
    ) -> Correction:
        """From one domain's ``outputs`` and ``X``, and the ``truth`` of the rows ``given``."""
        residuals = truth - outputs[given]
        mean, chance = residuals.mean(axis=0), self.within / len(given)
        between = max(self.between, np.sum(mean**2) - _BEYOND_CHANCE**2 * chance)
        if self.slopes is not None:
            centre, spreads = X.mean(axis=0, dtype=float), np.sqrt([between, *self.slopes])
            terms = np.column_stack([np.ones(len(given)), X[given] - centre]) * spreads
            ridge = terms.T @ terms + self.within * np.eye(len(spreads))
            weights = spreads * np.linalg.solve(ridge, terms.T @ residuals[:, 0])
            return {"offset": weights[:1] - centre @ weights[1:], "slopes": weights[1:]}
        shift = mean * (between / (between + chance) if between > 0 else 0)
        if outputs.shape[1] == 1:
            return {"offset": shift}
        return {"offset": (1 + shift / outputs[given].mean(axis=0).clip(1e-3)).clip(1e-6)}


NO_SHRINKAGE = Shrinkage(between=1, within=0)


def corrected(outputs: np.ndarray, X: np.ndarray, correction: Correction) -> np.ndarray:
    if outputs.shape[1] > 1:
        scaled = outputs * correction["offset"]
        return np.asarray(scaled / scaled.sum(axis=1, keepdims=True))
    trend = X @ correction["slopes"][:, None] if "slopes" in correction else 0
    return np.asarray(outputs + correction["offset"] + trend)
