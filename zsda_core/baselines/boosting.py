"""Gradient-boosted trees on the pooled sources."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_count


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(ClassicEstimator):
    n_trees: int = 50

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> Any:
        check_count("n_trees", self.n_trees)
        classifies = is_classifier(self)
        trees = HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor
        model = trees(max_iter=self.n_trees, early_stopping=False, random_state=0)
        return model.fit(X[codes >= 0], y)


class BoostingClassifier(Classifier, Boosting):
    pass


class BoostingRegressor(Regressor, Boosting):
    pass
