"""Label-shift correction (Saerens, Latinne and Decaestecker 2002), on a logistic regression."""

from typing import ClassVar

import numpy as np

from zsda_core.baselines.linear import AdaptedLinear
from zsda_core.learned import Array
from zsda_core.predicting import Classifier

_ROUNDS = 100
# A prior: the sources' shares count for this many rows a class. Without it, a small domain's other
# differences are taken for a change of shares, and whole classes vanish.
PRIOR_ROWS = 5


def reweighted(probabilities: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """By Bayes' rule, where each class is ``ratios`` times as common as in the sources."""
    weighted = probabilities * ratios
    return weighted / weighted.sum(axis=1, keepdims=True)


def likeliest_shares(probabilities: np.ndarray, source_shares: np.ndarray) -> np.ndarray:
    """A domain's class shares, from its rows' probabilities, by expectation–maximisation."""
    shares, prior = source_shares, PRIOR_ROWS * len(source_shares) * source_shares
    for _ in range(_ROUNDS):
        counts = reweighted(probabilities, shares / source_shares).sum(axis=0) + prior
        shares = counts / counts.sum()
    return shares


class LabelShiftClassifier(Classifier, AdaptedLinear):
    """A domain's adaptation is its class shares."""

    _learned: ClassVar = AdaptedLinear._learned | {
        "source_shares": Array("classes"),
        "adaptations": Array("domains classes"),
    }

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        super()._fit(X, y, codes)
        self.source_shares_ = np.bincount(y) / len(y)

    def _adapt(self, rows: np.ndarray) -> np.ndarray:
        return likeliest_shares(self._expect(rows), self.source_shares_)

    def _expect_adapted(self, X: np.ndarray, adaptation: np.ndarray) -> np.ndarray:
        return reweighted(self._expect(X), adaptation / self.source_shares_)
