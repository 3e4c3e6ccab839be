"""Concept shift: whether a row's domain says something of its label that its features do not.

A model that knows each row's domain is set against one that knows only the domain that a classifier
guesses from the features. The second is as flexible, so covariate shift alone gives the first no
gain. Label shift alone would, so for classes the gain must also hold with their shares made equal.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import config_context
from sklearn.linear_model import RidgeCV

from zsda_core.inspection.shift.label_mix import common_classes
from zsda_core.inspection.shift.sample import FEWEST_ROWS, LEVEL, Sample, folds, with_kernels

# Centring helps a little wherever a feature that does not matter has moved, so more is asked of it.
_LEAST_GAIN_BY_RULES, _LEAST_GAIN_BY_CENTRING = 0.03, 0.15


@dataclass(frozen=True, eq=False)
class ConceptShift:
    """``gain`` is the share of the error that goes when the model knows each row's domain."""

    gain: float
    by_domain: pd.Series
    found: bool


@dataclass(frozen=True, eq=False)
class _Task:
    """Labelled rows to fit by ridge regression. Classes are columns of 0 and 1."""

    X: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    domain: np.ndarray

    def errors(self, X: np.ndarray, *groupings: np.ndarray) -> list[np.ndarray]:
        """Each row's cross-validated squared error under one shared rule.

        The same follows for each of ``groupings``, whose groups may depart from that rule.
        """
        X = with_kernels(X)
        shared = np.zeros_like(self.targets)
        grouped = [np.zeros_like(self.targets) for _ in groupings]
        for train, test in folds(self.domain).split():
            residuals = self.targets - self._predict(X, self.targets, train, slice(None))
            shared[test] = residuals[test]
            for grouping, left in zip(groupings, grouped, strict=True):
                left[test] = residuals[test] - self._departures(X, residuals, grouping, train, test)
        return [self.weights * (left**2).sum(axis=1) for left in (shared, *grouped)]

    def centred(self, grouping: np.ndarray) -> np.ndarray:
        return np.asarray(self.X - pd.DataFrame(self.X).groupby(grouping).transform("mean"))

    def _departures(
        self,
        X: np.ndarray,
        residuals: np.ndarray,
        grouping: np.ndarray,
        train: np.ndarray,
        test: np.ndarray,
    ) -> np.ndarray:
        """What each ``test`` row's own group adds to the shared rule. A small one adds nothing."""
        added = np.zeros_like(residuals)
        for group in np.unique(grouping[test]):
            known, asked = train[grouping[train] == group], test[grouping[test] == group]
            if len(known) >= FEWEST_ROWS / 2:
                added[asked] = self._predict(X, residuals, known, asked)
        return added[test]

    def _predict(
        self, X: np.ndarray, values: np.ndarray, known: np.ndarray, asked: np.ndarray | slice
    ) -> np.ndarray:
        ridge = RidgeCV(alphas=[0.01, 0.3, 10, 300])
        ridge.fit(X[known], values[known], self.weights[known])
        return np.asarray(ridge.predict(X[asked])).reshape(-1, values.shape[1])


def concept_shift(sample: Sample, part: np.ndarray, guessed: np.ndarray) -> ConceptShift:
    """On the rows that ``part`` marks. ``guessed`` is the classifier's domain for every row."""
    X, y, domain = sample.directions[part], sample.data.y[sample.rows[part]], sample.domain[part]
    weightings = [np.ones(len(y))]
    if sample.data.task == "regression":
        targets = y.astype(float)[:, None]
    else:
        classes = common_classes(y)
        targets = np.eye(classes.max() + 1)[classes]
        shares = pd.DataFrame(targets).groupby(domain).transform("mean").to_numpy()
        weightings.append((targets.mean(axis=0) / np.maximum(shares, 1e-9))[targets == 1])
    names = np.array(sample.names)[domain]
    tasks = (_Task(X, targets, weights, domain) for weights in weightings)
    # These are hundreds of small fits, on rows that are already checked. Importing SKADA turns
    # metadata routing on, which none of them needs.
    with config_context(
        assume_finite=True, skip_parameter_validation=True, enable_metadata_routing=False
    ):
        return min((_better_use(task, guessed[part], names) for task in tasks), key=_strength)


def _better_use(task: _Task, guessed: np.ndarray, names: np.ndarray) -> ConceptShift:
    """Of two uses of the domain: a rule of its own, or centring, which needs far fewer rows."""

    def judged(own: np.ndarray, control: np.ndarray, least_gain: float) -> ConceptShift:
        saved = pd.Series(control - own)
        # A floor under the error keeps a rule that is all but exact from showing a large gain.
        scale = control.mean() + 0.01 * task.targets.var(axis=0).sum() + 1e-12
        gain = float(saved.mean() / scale)
        found = gain >= least_gain and saved.mean() > stats.norm.isf(LEVEL) * saved.sem()
        return ConceptShift(gain, saved.groupby(names).mean() / scale, bool(found))

    one_rule, guessed_rules, own_rules = task.errors(task.X, guessed, task.domain)
    by_rules = judged(own_rules, guessed_rules, _LEAST_GAIN_BY_RULES)
    (guessed_centred,) = task.errors(task.centred(guessed))
    (centred,) = task.errors(task.centred(task.domain))
    controls = guessed_rules, one_rule, guessed_centred
    by_centring = judged(centred, min(controls, key=np.mean), _LEAST_GAIN_BY_CENTRING)
    return max(by_rules, by_centring, key=_strength)


def _strength(result: ConceptShift) -> tuple[bool, float]:
    return result.found, result.gain
