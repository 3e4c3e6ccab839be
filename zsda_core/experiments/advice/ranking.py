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
# A method that is behind by no more than this may well be the best at the next domain.
CONTENDING_GAP = 0.05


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
        return self._behind(self.score(method), leader)

    def is_clearly_behind(self, method: str, leader: str) -> bool:
        """By a one-sided paired t-test over the domains, at 5%."""
        extra_loss = self.losses[method].mean() - self.losses[leader].mean()
        is_certain = extra_loss > self._margin(method, leader)
        return bool(self.gap(method, leader) > NEGLIGIBLE_GAP and is_certain)

    def is_clearly_close(self, method: str, leader: str) -> bool:
        """Whether the same test rules out any gap that is more than small."""
        worst_loss = self.losses[method].mean() + self._margin(method, leader)
        return self._behind(as_score(worst_loss, self.task), leader) <= SMALL_GAP

    def _behind(self, score: float, leader: str) -> float:
        best = self.score(leader)
        return best - score if self.task == "classification" else (score - best) / max(best, 1e-12)

    def _margin(self, method: str, leader: str) -> float:
        differences = self.losses[method] - self.losses[leader]
        return float(stats.t.ppf(0.95, len(differences) - 1) * differences.sem())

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
    def simplest(self) -> str:
        return self.tied[0]

    @cached_property
    def chosen(self) -> list[str]:
        """The simplest of the tied, if it is shown to be as good as each method that contends.

        Otherwise the domains are too few or too unlike to choose by. Any one pick would be a
        gamble, so all the contenders are chosen, to be averaged.
        """
        leader = self.order[0]
        contenders = [name for name in self.losses if self.gap(name, leader) <= CONTENDING_GAP]
        is_safe = all(self.is_clearly_close(self.simplest, rival) for rival in contenders)
        return [self.simplest] if is_safe else contenders

    @cached_property
    def expected(self) -> Range:
        """The scores between which the chosen should fall, at four new domains in five.

        This is Student's prediction interval, on a scale where scores are nearly Gaussian: the
        arcsine of the root of an accuracy, or the logarithm of an RMSE. An average has no losses
        of its own here. It tends to beat its weaker members, so only the tied ones stand for it.
        """
        is_average = len(self.chosen) > 1
        losses = self.losses[self.tied if is_average else self.chosen].mean(axis=1)
        scores = np.array([as_score(loss, self.task) for loss in losses])
        classifies, n = self.task == "classification", len(scores)
        values = np.arcsin(np.sqrt(scores)) if classifies else np.log(scores + 1e-12)
        margin = stats.t.ppf((1 + COVERAGE) / 2, n - 1) * values.std(ddof=1) * np.sqrt(1 + 1 / n)
        ends = values.mean() + np.array([-margin, margin])
        low, high = np.sin(ends.clip(0, np.pi / 2)) ** 2 if classifies else np.exp(ends)
        return Range(float(low), float(high))
