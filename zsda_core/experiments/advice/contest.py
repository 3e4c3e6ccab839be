"""Which methods compete on some data, and on which folds. No fold holds a target row."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.ranking import Ranking
from zsda_core.experiments.gaps import domain_losses
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import Outcome
from zsda_core.methods.method import OwnMethod
from zsda_core.registry import METHODS

MOST_FOLDS = 4

# From the simplest to the most elaborate, which is also roughly the order of their cost.
CANDIDATES: dict[str, dict[str, Any]] = {
    "constant": {},
    "linear": {},
    "boosting": {},
    "centred": {},
    "label-shift": {},
    "importance-weighting": {},
    "coral": {},
    "subspace-alignment": {},
    "optimal-transport": {},
    "baseline": {"max_epochs": 100},
    "capls": {},
    "latent-mixed": {},
    "latent": {"max_epochs": 100},
    "dann": {},
}

_FITTED_FOR_EACH_TARGET = (
    "importance-weighting",
    "coral",
    "subspace-alignment",
    "optimal-transport",
)
_MOST_SEPARATE_FITS = 40
_MOST_BOOSTED_COLUMNS = 20_000  # features × classes
_FEWEST_CAPLS_FEATURES = 64


def candidate(name: str, split: Split, seed: int) -> Trial:
    """A method as advice fits it. One that draws nothing is the same under every seed."""
    return Trial.of(name, split, seed if METHODS[name].is_random else 0, CANDIDATES.get(name))


def score_fold(trial: Trial) -> Outcome:
    """A method that cannot be fitted drops out, and does not stop the others."""
    try:
        return {"losses_by_domain": domain_losses(trial.run())}
    except ValueError as error:
        return {"error": str(error)}


def iter_score_fold(trial: Trial) -> Iterator[Outcome]:
    """As ``score_fold``, after an empty outcome for each epoch."""
    try:
        for model in trial.iter_fit():  # noqa: B007  (the last is the fitted one)
            yield {}
        yield {"losses_by_domain": domain_losses(trial.evaluate(model))}
    except ValueError as error:
        yield {"error": str(error)}


class Contest:
    """Each suitable method on each fold of a split's sources.

    Attributes
    ----------
    trials : dict
        Each method's trials, one for each fold.
    aside : dict
        Why each of the other methods takes no part.
    """

    def __init__(self, split: Split, seed: int = 0) -> None:
        self.split, self.seed = split, seed
        self.has_one_source = len(split.sources) == 1
        self.folds = (_random_parts(split) if self.has_one_source else split).folds(MOST_FOLDS)
        own = [name for name, method in METHODS.items() if isinstance(method, OwnMethod)]
        names = [
            name
            for name in (*CANDIDATES, *own)
            if METHODS[name].supports(split.data.task) and METHODS[name].sees != "some labels"
        ]
        self.aside = {name: reason for name in names if (reason := self._obstacle(name))}
        self.trials = {
            name: [candidate(name, fold, seed) for fold in self.folds]
            for name in names
            if name not in self.aside
        }

    @property
    def all_trials(self) -> list[Trial]:
        return [trial for trials in self.trials.values() for trial in trials]

    def ranking(self, outcomes: Mapping[Trial, Outcome]) -> Ranking | None:
        """Of the methods that have finished every fold, if there is one."""
        losses = {
            name: pd.concat(pd.Series(outcomes[trial]["losses_by_domain"]) for trial in trials)
            for name, trials in self.trials.items()
            if all("losses_by_domain" in outcomes.get(trial, {}) for trial in trials)
        }
        finite = {name: each for name, each in losses.items() if np.isfinite(each).all()}
        return Ranking(pd.DataFrame(finite), self.split.data.task) if finite else None

    def _obstacle(self, name: str) -> str | None:
        method, split, data = METHODS[name], self.split, self.split.data
        if method.adapts and self.has_one_source:
            return "With one source, there is no other domain on which to test it."
        if method.sees == "unlabelled rows" and not split.targets:
            return "It must be fitted for a target, and none is chosen."
        if name in _FITTED_FOR_EACH_TARGET:
            if max(len(each.targets) for each in (split, *self.folds)) > _MOST_SEPARATE_FITS:
                return "It fits a model for each held-out domain, and there are too many."
            if min(len(data.rows(target)) for target in split.targets) < 2:
                return "It needs at least two rows from each target."
        if name == "capls" and data.X.shape[1] < _FEWEST_CAPLS_FEATURES:
            return f"It is meant for embeddings, of {_FEWEST_CAPLS_FEATURES} features or more."
        if name == "boosting" and data.task == "classification":
            n_classes = len(np.unique(data.y[split.source_rows]))
            if data.X.shape[1] * n_classes > _MOST_BOOSTED_COLUMNS:
                return "It would be very slow with so many features and classes."
        return None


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
