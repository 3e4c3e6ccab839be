"""From each method's loss on each held-out domain to a choice, and a range for a new domain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.experiments.advice.calibration import COVERAGE
from zsda_core.metrics import Metric

LABELS_MEAN = "labels-mean"
# They ignore the features, so they are controls to beat, and add nothing to a better method.
CONTROLS = LABELS_MEAN, "constant"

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
    """``losses`` has a row for each time a domain was held out, and a column per method, simplest
    first. ``losses_of`` gives such a column for the average of some methods' predictions.
    """

    losses: pd.DataFrame
    metric: Metric
    losses_of: Callable[[Sequence[str]], pd.Series]

    @cached_property
    def order(self) -> list[str]:
        return list(self.losses.mean().sort_values(kind="stable").index)

    def score(self, method: str) -> float:
        """Over the domains, each counting alike."""
        return self.metric.from_loss(self.losses[method].mean())

    def gap(self, method: str, leader: str) -> float:
        """How far ``method`` is behind: in score, or as a share of the leader's error."""
        return _gap(self.metric, self.losses[method].mean(), self.losses[leader].mean())

    def is_clearly_behind(self, method: str, leader: str) -> bool:
        return is_clearly_behind(self.metric, self.losses[method], self.losses[leader])

    def is_clearly_close(self, method: str, leader: str) -> bool:
        """Whether the same test rules out any gap that is more than small."""
        ours, theirs = self.losses[method], self.losses[leader]
        worst = ours.mean() + _margin(ours - theirs)
        return method == leader or _gap(self.metric, worst, theirs.mean()) <= SMALL_GAP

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

        Otherwise the domains are too few or too unlike to choose by, and any one pick would be a
        gamble. So the contenders are averaged, less as many of the weakest as hold the average
        behind the leader.
        """
        leader = self.order[0]
        contenders = [name for name in self.order if self.gap(name, leader) <= CONTENDING_GAP]
        if all(self.is_clearly_close(self.simplest, rival) for rival in contenders):
            return [self.simplest]
        members = [name for name in contenders if name == leader or name not in CONTROLS]
        best = self.losses[leader].mean()
        while _gap(self.metric, self.losses_of(members).mean(), best) > NEGLIGIBLE_GAP:
            members.pop()
        return [name for name in self.losses if name in members]


def is_clearly_behind(metric: Metric, ours: pd.Series, theirs: pd.Series) -> bool:
    """By a one-sided paired t-test of the losses over the domains, at 5%."""
    is_certain = (ours - theirs).groupby(level=0).mean().mean() > _margin(ours - theirs)
    return bool(is_certain and _gap(metric, ours.mean(), theirs.mean()) > NEGLIGIBLE_GAP)


def _gap(metric: Metric, loss: float, best_loss: float) -> float:
    score, best = metric.from_loss(loss), metric.from_loss(best_loss)
    return best - score if metric.higher_is_better else (score - best) / max(best, 1e-12)


def _margin(losses: pd.Series, level: float = 0.95) -> float:
    """Student's, for their mean. A period that several folds held out counts once."""
    by_domain = losses.groupby(level=0).mean()
    if len(by_domain) < 2:
        return np.inf
    return float(stats.t.ppf(level, len(by_domain) - 1) * by_domain.sem())


def interval(metric: Metric, losses: pd.Series) -> Range:
    """A 95% interval for the score over these domains. One domain alone gives NaN."""
    if np.isinf(margin := _margin(losses, 0.975)):
        return Range(np.nan, np.nan)
    return Range(*sorted(metric.from_loss(losses.mean() + end) for end in (-margin, margin)))


def expected_range(metric: Metric, losses: pd.Series) -> Range:
    """The scores between which four new domains in five should fall.

    This is Student's prediction interval, on a scale where losses are nearly Gaussian: the arcsine
    of the root of one that is bounded, such as an error rate, or else the logarithm.
    """
    if metric.limits:
        worst = max(map(metric.loss, metric.limits))
        angles = _prediction_interval(np.arcsin(np.sqrt(losses.clip(0) / worst)))
        ends = worst * np.sin(angles.clip(0, np.pi / 2)) ** 2
    else:
        # One domain that is predicted exactly would otherwise lie infinitely far from the rest.
        floor = losses.mean() / 100 + 1e-24
        ends = np.exp(_prediction_interval(np.log(losses + floor))) - floor
    return Range(*sorted(map(metric.from_loss, ends)))


def _prediction_interval(values: pd.Series) -> np.ndarray:
    n = values.index.nunique()
    margin = stats.t.ppf((1 + COVERAGE) / 2, n - 1) * values.std() * np.sqrt(1 + 1 / n)
    return np.array([values.mean() - margin, values.mean() + margin])
