"""Which methods compete on some data, and on which folds. No fold holds a target row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.experiments.outcomes import Outcome, kept_losses, outcome_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import Finished, run_trials
from zsda_core.methods.obstacles import DataShape
from zsda_core.metrics import metric_for
from zsda_core.registry import METHODS, listed_in

MOST_FOLDS = 4


def candidate(name: str, split: Split, seed: int) -> Trial:
    """A method as advice fits it. One that draws nothing is the same under every seed."""
    method = METHODS[name]
    return Trial.of(name, split, seed if method.is_random else 0, method.advice_params)


def score_fold(trial: Trial) -> Outcome:
    """A method that cannot be fitted drops out, and does not stop the others."""
    try:
        return outcome_of(trial.run())
    except ValueError as error:
        return {"error": str(error)}


class Contest:
    """Each suitable method on each fold of a split's sources, ranked by the named metric.

    Attributes
    ----------
    trials : dict
        Each method's trials, one for each fold.
    aside : dict
        Why each of the other methods takes no part.
    """

    def __init__(self, split: Split, seed: int = 0, metric: str | None = None) -> None:
        self.split, self.seed, self.metric = split, seed, metric_for(split.data.task, metric)
        self.has_one_source = len(split.sources) == 1
        self.folds = (_random_parts(split) if self.has_one_source else split).folds(MOST_FOLDS)
        names = [
            name
            for name in listed_in("advice")
            if METHODS[name].supports(split.data.task) and METHODS[name].sees != "some labels"
        ]
        shape = _shape(split, self.folds)
        self.aside = {name: reason for name in names if (reason := METHODS[name].obstacle(shape))}
        self.trials = {
            name: [candidate(name, fold, seed) for fold in self.folds]
            for name in names
            if name not in self.aside
        }

    @property
    def all_trials(self) -> list[Trial]:
        return [trial for trials in self.trials.values() for trial in trials]

    def run(self, jobs: int = 1, scheduler: str | None = None) -> Finished:
        """Each trial with its outcome, as it ends."""
        return run_trials(score_fold, self.all_trials, jobs, scheduler)

    def ranking(self, outcomes: Mapping[Trial, Outcome]) -> Ranking | None:
        """Of the methods that have finished every fold, if there is one."""
        losses = {
            name: pd.concat(pd.Series(kept_losses(t, outcomes[t], self.metric)) for t in trials)
            for name, trials in self.trials.items()
            if all("losses_by_domain" in outcomes.get(trial, {}) for trial in trials)
        }
        finite = {name: each for name, each in losses.items() if np.isfinite(each).all()}
        return Ranking(pd.DataFrame(finite), self.metric) if finite else None


def _shape(split: Split, folds: list[Split]) -> DataShape:
    data = split.data
    return DataShape(
        n_features=data.X.shape[1],
        n_classes=0 if data.classes is None else len(np.unique(data.y[split.source_rows])),
        n_sources=len(split.sources),
        target_sizes=tuple(len(data.rows(name)) for name in split.targets),
        most_held_out=max(len(each.targets) for each in (split, *folds)),
    )


def _random_parts(split: Split) -> Split:
    """The one source, cut into parts that stand in for domains. A group stays in one part."""
    data, rows = split.data, split.source_rows
    groups = rows if data.groups is None else data.groups[rows]
    unit, distinct = pd.factorize(groups, use_na_sentinel=False)
    if len(distinct) < 2 * MOST_FOLDS:
        raise ValueError(
            f"The one source has too few labelled rows or groups ({len(distinct)}) to compare "
            "methods on. Add rows, or another labelled domain."
        )
    part = np.random.default_rng(0).permutation(len(distinct))[unit] % MOST_FOLDS
    return Split.of(DomainDataset(data.X[rows], data.y[rows], part, task=data.task))
