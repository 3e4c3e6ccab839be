"""Concept shift: whether a row's domain says something of its label that its features do not.

A model that knows each row's domain is set against one that knows only the domain that a classifier
guesses from the features. The second is as flexible, so covariate shift alone gives the first no
gain. Classes count alike, however rare. Label shift alone would give a gain, so it must also hold
when they are made to count alike within each domain.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.intervals import left_out_means, margin
from zsda_core.inspection.shift.chance import LEVEL, can_tell
from zsda_core.inspection.shift.sample import (
    FEWEST_ROWS,
    MOST_ROWS_EACH,
    Sample,
    ridge,
    with_kernels,
)

# Centring helps a little wherever a feature that does not matter has moved, so more is asked of it.
_LEAST_GAIN_BY_RULES, _LEAST_GAIN_BY_CENTRING = 0.03, 0.15
_MOST_CLASSES = 20
# A domain that is guessed this well has no rows like another's, whose labels could be compared.
_APART = 0.97


@dataclass(frozen=True, eq=False)
class ConceptShift:
    """``gain`` is the share of the error that goes when the model knows each row's domain.

    ``tested`` are the domains in which a changed rule could have been seen.
    """

    gain: float
    by_domain: pd.Series
    found: bool
    tested: list[str]


@dataclass(frozen=True, eq=False)
class _Task:
    """A sample's labels, to fit by ridge regression. Classes are columns of 0 and 1."""

    sample: Sample
    targets: np.ndarray
    weights: np.ndarray

    def errors(self, X: np.ndarray, *groupings: np.ndarray) -> list[np.ndarray]:
        """Each row's cross-validated squared error under one shared rule.

        The same follows for each of ``groupings``, whose parts may depart from that rule.
        """
        X = with_kernels(X)
        shared = np.zeros_like(self.targets)
        grouped = [np.zeros_like(self.targets) for _ in groupings]
        for train, test in self.sample.folds.split():
            residuals = self.targets - self._predict(X, self.targets, train, slice(None))
            shared[test] = residuals[test]
            for grouping, left in zip(groupings, grouped, strict=True):
                left[test] = residuals[test] - self._departures(X, residuals, grouping, train, test)
        return [self.weights * (left**2).sum(axis=1) for left in (shared, *grouped)]

    def _departures(
        self,
        X: np.ndarray,
        residuals: np.ndarray,
        grouping: np.ndarray,
        train: np.ndarray,
        test: np.ndarray,
    ) -> np.ndarray:
        """What each ``test`` row's own part adds to the shared rule. A small one adds nothing."""
        added = np.zeros_like(residuals)
        for part in np.unique(grouping[test]):
            known, asked = train[grouping[train] == part], test[grouping[test] == part]
            if len(known) >= FEWEST_ROWS / 2:
                added[asked] = self._predict(X, residuals, known, asked)
        return added[test]

    def _predict(
        self, X: np.ndarray, values: np.ndarray, known: np.ndarray, asked: np.ndarray | slice
    ) -> np.ndarray:
        model = ridge(X[known], values[known], self.sample.whole[known], self.weights[known])
        return np.asarray(model.predict(X[asked])).reshape(-1, values.shape[1])


def comparable(data: DomainDataset, rows: np.ndarray) -> Sample | None:
    """Of these labelled rows, those of widespread classes, in the domains that have them all.

    Where a class is absent, its rule cannot be seen, and its absence would pass for another rule.
    """
    if data.task == "regression":
        return Sample.of(data, rows)
    y, domain = pd.Series(pd.factorize(data.y[rows])[0]), pd.Series(data.domain[rows])
    common = y.isin(y.value_counts().index[:_MOST_CLASSES])
    has = y[common].groupby(domain).value_counts().unstack(fill_value=0) >= 2
    reach = has.mean().sort_values(ascending=False, kind="stable")
    classes = reach.index[: max(2, (reach >= 0.75).sum())]
    kept = y.isin(classes) & domain.isin(has.index[has.loc[:, classes].all(axis=1)])
    if len(classes) < 2 or not kept.any():
        return None
    # More rows are drawn where a class has under a fifth of its even share.
    rarity = 0.2 / (len(classes) * y[kept].value_counts(normalize=True).min())
    return Sample.of(data, rows[kept], int(MOST_ROWS_EACH * np.clip(rarity, 1, 10)))


def concept_shift(sample: Sample) -> ConceptShift | None:
    """None where there are too few units to tell."""
    if not can_tell(sample):
        return None
    y, domain = sample.data.y[sample.rows], sample.domain
    if sample.data.task == "regression":
        targets, weightings = y.astype(float)[:, None], [np.ones(len(y))]
    else:
        targets = pd.get_dummies(y, dtype=float).to_numpy()
        in_domain = pd.DataFrame(targets).groupby(domain).transform("mean").to_numpy()
        weightings = [
            1 / (targets.shape[1] * (targets * shares).sum(axis=1))
            for shares in (targets.mean(axis=0), in_domain)
        ]
    guessed = sample.domain_scores.argmax(axis=1)
    return min((_better_use(_Task(sample, targets, w), guessed) for w in weightings), key=_strength)


def _better_use(task: _Task, guessed: np.ndarray) -> ConceptShift:
    """Of two uses of the domain: a rule of its own, or centring, which needs far fewer rows."""
    sample, X = task.sample, task.sample.directions
    names, tested = np.array(sample.names)[sample.domain], _tested(sample, guessed)
    variance = np.cov(task.targets.T, aweights=task.weights)

    def judged(own: np.ndarray, controls: list[np.ndarray], least_gain: float) -> ConceptShift:
        control = min(controls, key=np.mean)
        saved = control - own
        # A floor under the error keeps a rule that is all but exact from showing a large gain.
        scale = control.mean() + 0.01 * np.atleast_2d(variance).trace() + 1e-12
        gain = float(saved.mean() / scale)
        is_sure = saved.mean() > margin(left_out_means(saved, sample.whole), LEVEL)
        by_domain = pd.Series(saved).groupby(names).mean() / scale
        return ConceptShift(gain, by_domain, bool(is_sure and gain >= least_gain), tested)

    def centred(grouping: np.ndarray) -> np.ndarray:
        return np.asarray(X - pd.DataFrame(X).groupby(grouping).transform("mean"))

    one_rule, guessed_rules, own_rules = task.errors(X, guessed, sample.domain)
    by_rules = judged(own_rules, [guessed_rules, one_rule], _LEAST_GAIN_BY_RULES)
    controls = [guessed_rules, one_rule, *task.errors(centred(guessed))]
    by_centring = judged(task.errors(centred(sample.domain))[0], controls, _LEAST_GAIN_BY_CENTRING)
    return max(by_rules, by_centring, key=_strength)


def _tested(sample: Sample, guessed: np.ndarray) -> list[str]:
    f_scores = f1_score(sample.domain, guessed, average=None)
    return [name for name, score in zip(sample.names, f_scores, strict=True) if score < _APART]


def _strength(result: ConceptShift) -> tuple[bool, float]:
    return result.found, result.gain
