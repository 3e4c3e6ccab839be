"""Label-shift correction (Saerens, Latinne and Decaestecker 2002), on a logistic regression."""

from typing import Any

import numpy as np

from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.predicting import Classifier

_ROUNDS = 100


def reweighted(probabilities: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """By Bayes' rule, where each class is ``ratios`` times as common as in the sources."""
    weighted = probabilities * ratios
    return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))


def likeliest_shares(probabilities: np.ndarray, source_shares: np.ndarray) -> np.ndarray:
    """A domain's class shares, from its rows' probabilities, by expectation–maximisation."""
    shares = source_shares
    for _ in range(_ROUNDS):
        shares = reweighted(probabilities, shares / source_shares).mean(axis=0)
    return shares


class LabelShiftClassifier(Classifier, ClassicEstimator):
    """A prediction depends on the whole set of a domain's rows: never predict in batches."""

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        self.source_shares_ = np.bincount(y) / len(y)
        return self._linear().fit(X[codes >= 0], y)

    def _expect(self, X: np.ndarray, domain: np.ndarray, code: int) -> np.ndarray:
        shares = likeliest_shares(self.model_.predict_proba(domain), self.source_shares_)
        return reweighted(self.model_.predict_proba(X), shares / self.source_shares_)
