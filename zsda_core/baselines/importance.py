"""Importance weighting (Shimodaira 2000): source rows that look like the target's count more."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from zsda_core.baselines.per_target import PerTargetEstimator
from zsda_core.predicting import Classifier, Regressor

# No row counts for more than this many average ones, or a handful would decide the whole fit.
LARGEST_WEIGHT = 20


def importance_weights(X: np.ndarray, X_target: np.ndarray) -> np.ndarray:
    """p(x | target) / p(x | source) for each source row: a domain classifier's odds.

    SKADA 0.6's ``DiscriminatorReweight`` gives the reciprocal of this, and so is not used.
    """
    is_target = np.repeat([False, True], [len(X), len(X_target)])
    classifier = LogisticRegression(max_iter=1000).fit(np.vstack([X, X_target]), is_target)
    log_odds = classifier.decision_function(X)
    odds = np.exp(log_odds - log_odds.max())
    weights = np.minimum(odds / odds.mean(), LARGEST_WEIGHT)
    return np.asarray(weights / weights.mean())


class Importance(PerTargetEstimator):
    def _fit_for(self, X: np.ndarray, y: np.ndarray, X_target: np.ndarray) -> np.ndarray:
        return self._fit_rule(X, y, importance_weights(X, X_target))


class ImportanceClassifier(Classifier, Importance):
    pass


class ImportanceRegressor(Regressor, Importance):
    pass
