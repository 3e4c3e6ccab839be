"""Label shift, in p(y), and concept shift, in p(y | x). Both need labels in two domains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import RidgeCV

from zsda_core.inspection.shift.columns import rank_shares
from zsda_core.inspection.shift.sample import FEWEST_ROWS, LEVEL, Sample, folds

# Rarer classes than these are counted as one.
_MOST_CLASSES = 20
_LEAST_SHARE_GAP, _LEAST_GAIN = 0.05, 0.03


@dataclass(frozen=True, eq=False)
class LabelShift:
    """``by_domain`` has a row for each domain: its class shares, or one column, its mean label."""

    by_domain: pd.DataFrame
    found: bool


@dataclass(frozen=True, eq=False)
class ConceptShift:
    """``gain`` is the share of the error that goes when each domain may have a rule of its own."""

    gain: float
    by_domain: pd.Series
    found: bool


def labelled_part(sample: Sample) -> np.ndarray:
    """The mask of the sample's labelled rows, in the domains that have enough of them."""
    labelled = sample.data.labelled[sample.rows]
    counts = np.bincount(sample.domain[labelled], minlength=len(sample.names))
    return np.asarray(labelled & (counts[sample.domain] >= FEWEST_ROWS))


def label_shift(sample: Sample, part: np.ndarray) -> LabelShift:
    data, indices = sample.data, np.unique(sample.domain[part])
    rows = data.labelled_rows([sample.names[index] for index in indices])
    y, domain = data.y[sample.rows[part]], sample.domain[part]
    if data.task == "regression":
        means = pd.Series(data.y[rows].astype(float)).groupby(data.domain[rows]).mean()
        return LabelShift(means.to_frame("mean"), bool(rank_shares(y.astype(float), domain, 1)))
    shares = pd.crosstab(data.domain[rows], data.y[rows], normalize="index")
    test = stats.chi2_contingency(pd.crosstab(domain, _common_classes(y)))
    largest_gap = (shares.max() - shares.min()).max()
    return LabelShift(shares, bool(test.pvalue < LEVEL and largest_gap >= _LEAST_SHARE_GAP))


def concept_shift(sample: Sample, part: np.ndarray, guessed: np.ndarray) -> ConceptShift:
    """Whether a row's domain says something of its label that its features do not.

    A model with a rule for each domain is set against one with a rule for each ``guessed`` domain.
    That is as flexible, but knows only the features, so covariate shift alone gives no gain.
    Label shift alone would, so for classes the gain must also hold with their shares made equal.
    """
    X, y, domain = sample.features[part], sample.data.y[sample.rows[part]], sample.domain[part]
    weightings = [np.ones(len(y))]
    if sample.data.task == "regression":
        targets = y.astype(float)[:, None]
    else:
        classes = _common_classes(y)
        targets = np.eye(classes.max() + 1)[classes]
        shares = pd.DataFrame(targets).groupby(domain).transform("mean").to_numpy()
        weightings.append((targets.mean(axis=0) / np.maximum(shares, 1e-9))[targets == 1])
    results = []
    for weights in weightings:
        own, control = _errors(X, targets, weights, domain, guessed[part])
        saved = pd.Series(control - own)
        # A floor under the error keeps a rule that is all but exact from showing a large gain.
        scale = control.mean() + 0.01 * targets.var(axis=0).sum() + 1e-12
        gain = float(saved.mean() / scale)
        found = gain >= _LEAST_GAIN and saved.mean() > stats.norm.isf(LEVEL) * saved.sem()
        by_domain = saved.groupby(np.array(sample.names)[domain]).mean() / scale
        results.append(ConceptShift(gain, by_domain, bool(found)))
    return min(results, key=lambda result: (result.found, result.gain))


def _common_classes(y: np.ndarray) -> np.ndarray:
    """Each label's rank by frequency."""
    ranks = pd.Series(y).value_counts().index.get_indexer(y)
    return np.asarray(np.minimum(ranks, _MOST_CLASSES))


def _errors(
    X: np.ndarray, targets: np.ndarray, weights: np.ndarray, domain: np.ndarray, guessed: np.ndarray
) -> np.ndarray:
    """Each row's cross-validated squared error: with a rule by ``domain``, and by ``guessed``."""

    def fitted(rows: np.ndarray, values: np.ndarray) -> RidgeCV:
        return RidgeCV(alphas=[0.01, 0.3, 10, 300]).fit(X[rows], values[rows], weights[rows])

    errors = np.zeros((2, len(X)))
    for train, test in folds(domain).split():
        residuals = targets - fitted(train, targets).predict(X).reshape(targets.shape)
        for error, grouping in zip(errors, (domain, guessed), strict=True):
            for group in np.unique(grouping[test]):
                known, asked = train[grouping[train] == group], test[grouping[test] == group]
                left = residuals[asked]
                if len(known) >= FEWEST_ROWS / 2:
                    left = left - fitted(known, residuals).predict(X[asked]).reshape(left.shape)
                error[asked] = weights[asked] * (left**2).sum(axis=1)
    return errors
