"""From each method's loss on each held-out domain to a choice, and a range for a new domain."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.task import Task

COVERAGE = 0.8

# Gaps, in accuracy or as a share of the RMSE. One up to the first is always a tie, and one up to
# the second unless the domains agree on it.
NEGLIGIBLE_GAP, SMALL_GAP = 0.005, 0.02


class Range(NamedTuple):
    low: float
    high: float


def as_score(loss: float, task: Task) -> float:
    """The accuracy for an error rate, or the RMSE for a mean squared error."""
    return float(np.clip(1 - loss, 0, 1) if task == "classification" else np.sqrt(max(loss, 0)))


@dataclass(frozen=True, eq=False)
class Ranking:
    """``losses`` has a row per held-out domain, and a column per method, simplest first."""

    losses: pd.DataFrame
    task: Task

    @cached_property
    def order(self) -> list[str]:
        return list(self.losses.mean().sort_values(kind="stable").index)

    def score(self, method: str) -> float:
        """Over the domains, each counting alike."""
        return as_score(self.losses[method].mean(), self.task)

    def interval(self, method: str) -> Range:
        """A 95% interval for ``score``, over the domains."""
        losses = self.losses[method]
        margin = stats.t.ppf(0.975, len(losses) - 1) * losses.sem()
        return Range(*sorted(as_score(losses.mean() + end, self.task) for end in (-margin, margin)))

    def gap(self, method: str, leader: str) -> float:
        """How far ``method`` is behind: in accuracy, or as a share of the leader's RMSE."""
        ours, best = self.score(method), self.score(leader)
        return best - ours if self.task == "classification" else (ours - best) / max(best, 1e-12)

    def is_clearly_behind(self, method: str, leader: str) -> bool:
        """By a one-sided paired t-test over the domains, at 5%."""
        differences = self.losses[method] - self.losses[leader]
        margin = stats.t.ppf(0.95, len(differences) - 1) * differences.sem()
        return bool(self.gap(method, leader) > NEGLIGIBLE_GAP and differences.mean() > margin)

    @cached_property
    def tied(self) -> list[str]:
        """The leader and those that are as good, simplest first."""
        leader = self.order[0]
        return [
            method
            for method in self.losses.columns
            if self.gap(method, leader) <= SMALL_GAP and not self.is_clearly_behind(method, leader)
        ]

    @property
    def choice(self) -> str:
        return self.tied[0]

    def expected(self, method: str) -> Range:
        """The scores between which four new domains in five should fall.

        This is Student's prediction interval, on a scale where scores are nearly Gaussian: the
        arcsine of the root of an accuracy, or the logarithm of an RMSE.
        """
        scores = np.array([as_score(loss, self.task) for loss in self.losses[method]])
        classifies, n = self.task == "classification", len(scores)
        values = np.arcsin(np.sqrt(scores)) if classifies else np.log(scores + 1e-12)
        margin = stats.t.ppf((1 + COVERAGE) / 2, n - 1) * values.std(ddof=1) * np.sqrt(1 + 1 / n)
        ends = values.mean() + np.array([-margin, margin])
        low, high = np.sin(ends.clip(0, np.pi / 2)) ** 2 if classifies else np.exp(ends)
        return Range(float(low), float(high))
