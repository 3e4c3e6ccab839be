"""From each method's loss on each held-out domain to a choice, and a range for a new domain."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.metrics import (
    Metric,
)

COVERAGE = 0.8

# Gaps, as ``Ranking.gap`` measures them. One up to the first is always a tie, and one up to the
# second unless the domains agree on it.
NEGLIGIBLE_GAP, SMALL_GAP = 0.005, 0.02
# A method that is behind by no more than this may well be the best at the next domain.
CONTENDING_GAP = 0.05


class Range(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Ranking:
    """``losses`` has a row per held-out domain, and a column per method, simplest first."""

    losses: pd.DataFrame
    metric: Metric

    @cached_property
    def order(self) -> list[str]:
        return list(self.losses.mean().sort_values(kind="stable").index)

    def score(self, method: str) -> float:
        """Over the domains, each counting alike."""
        return self.metric.from_loss(self.losses[method].mean())

    def interval(self, method: str) -> Range:
        """A 95% interval for ``score``, over the domains."""
        return Range(*self.metric.mean_interval(self.losses[method].to_numpy()))

    def gap(self, method: str, leader: str) -> float:
        """How far ``method`` is behind: in score, or as a share of the leader's error."""
        return self._behind(self.score(method), leader)

    def is_clearly_behind(self, method: str, leader: str) -> bool:
        """By a one-sided paired t-test over the domains, at 5%."""
        extra_loss = self.losses[method].mean() - self.losses[leader].mean()
        is_certain = extra_loss > self._margin(method, leader)
        return bool(self.gap(method, leader) > NEGLIGIBLE_GAP and is_certain)

    def is_clearly_close(self, method: str, leader: str) -> bool:
        """Whether the same test rules out any gap that is more than small."""
        worst_loss = self.losses[method].mean() + self._margin(method, leader)
        return self._behind(self.metric.from_loss(worst_loss), leader) <= SMALL_GAP

    def _behind(self, score: float, leader: str) -> float:
        best = self.score(leader)
        return best - score if self.metric.higher_is_better else (score - best) / max(best, 1e-12)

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

        This is Student's prediction interval, on a scale where losses are nearly Gaussian: the
        arcsine of the root of one that is bounded, such as an error rate, or else the logarithm.
        An average has no losses of its own here. It tends to beat its weaker members, so only the
        tied ones stand for it.
        """
        is_average = len(self.chosen) > 1
        losses = self.losses[self.tied if is_average else self.chosen].mean(axis=1)
        if self.metric.limits:
            worst = max(map(self.metric.loss, self.metric.limits))
            angles = _prediction_interval(np.arcsin(np.sqrt(losses / worst)))
            ends = worst * np.sin(angles.clip(0, np.pi / 2)) ** 2
        else:
            ends = np.exp(_prediction_interval(np.log(losses + 1e-24)))
        return Range(*sorted(map(self.metric.from_loss, ends)))


def _prediction_interval(values: pd.Series) -> np.ndarray:
    n = len(values)
    margin = stats.t.ppf((1 + COVERAGE) / 2, n - 1) * values.std() * np.sqrt(1 + 1 / n)
    return np.array([values.mean() - margin, values.mean() + margin])
