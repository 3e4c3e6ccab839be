"""Label-shift correction (Saerens, Latinne and Decaestecker 2002), on a logistic regression."""

from typing import Any

import numpy as np

from zsda_core.baselines.classic import ClassicClassifier

_ROUNDS = 100


def corrected(probabilities: np.ndarray, source_shares: np.ndarray) -> np.ndarray:
    """One domain's class probabilities, under the class shares that make its rows likeliest.

    Expectation–maximisation: reweight the probabilities by the shares, and take their mean as the
    new shares.
    """
    shares = source_shares
    for _ in range(_ROUNDS):
        weighted = probabilities * shares / source_shares
        weighted /= weighted.sum(axis=1, keepdims=True)
        shares = weighted.mean(axis=0)
    return np.asarray(weighted)


class LabelShiftClassifier(ClassicClassifier):
    """A prediction depends on the whole set of a domain's rows: never predict in batches."""

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        self.source_shares_ = np.bincount(y) / len(y)
        return self._linear().fit(X[codes >= 0], y)

    def _call(self, method: str, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        probabilities = super()._call(method, X, codes)
        for code in np.unique(codes):
            rows = codes == code
            probabilities[rows] = corrected(probabilities[rows], self.source_shares_)
        return probabilities
