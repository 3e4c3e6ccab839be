"""Logistic or ridge regression on the pooled sources, as they are or adapted to each domain.

A linear rule is one array with a row for each output: the features' weights, and then the bias.
"""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.linear_model import LogisticRegression, Ridge

from zsda_core.adapting import AdaptsToEachDomain
from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.fitting import TrainingData
from zsda_core.learned import Array
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_count

RULE = Array("outputs terms")


class Linear(ClassicEstimator):
    _learned: ClassVar = {"rule": RULE}

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        self.rule_ = self._fit_rule(X, y)

    def _expect(self, X: np.ndarray) -> np.ndarray:
        return self._follow(self.rule_, X)

    def _fit_rule(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """The linear model that all the adapting methods end in, so that they can be compared."""
        model = LogisticRegression(max_iter=1000) if is_classifier(self) else Ridge()
        model.fit(X, y, sample_weight=weights)
        return as_rule(model.coef_, model.intercept_)

    def _follow(self, rule: np.ndarray, X: np.ndarray) -> np.ndarray:
        return self._from_scores(X @ rule[:, :-1].T + rule[:, -1])


def as_rule(weights: np.ndarray, biases: Any) -> np.ndarray:
    return np.column_stack([np.atleast_2d(weights), np.atleast_1d(biases)])


class AdaptedLinear(AdaptsToEachDomain, Linear):
    """A linear model that adapts to each domain. ``rule_`` is its form without adaptation."""

    _learned: ClassVar = Linear._learned | {"adapted_domains": Array("domains", "O")}

    def predict_proba_in(self, domain: ArrayLike, X: ArrayLike) -> np.ndarray:
        return self._expect_in(self._scaled(X), self._adaptation(self._scaled(domain)))

    def _learn(self, data: TrainingData) -> None:
        super()._learn(data)
        domains = self._domains_to_store(data).items()
        self._store_adaptations({d: self.preprocessor_.transform(data.X[i]) for d, i in domains})

    def _domains_to_store(self, data: TrainingData) -> dict[str, np.ndarray]:
        return data.rows_by_name()

    def _expect_adapted(self, X: np.ndarray, adaptation: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _expect_in(self, X: np.ndarray, adaptation: np.ndarray | None) -> np.ndarray:
        return self._expect(X) if adaptation is None else self._expect_adapted(X, adaptation)

    def _expectations(self, X: ArrayLike, sample_domain: ArrayLike | None) -> np.ndarray:
        return self._in_each_domain(self._expect_in, self._scaled(X), sample_domain)


class Centred(AdaptedLinear):
    """Each domain's rows, less their mean."""

    _learned: ClassVar = AdaptedLinear._learned | {
        "centred_rule": RULE,
        "adaptations": Array("domains features"),
    }

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        super()._fit(X, y, codes)
        means = pd.DataFrame(X).groupby(codes).transform("mean").to_numpy()
        self.centred_rule_ = self._fit_rule(X - means, y)

    def _adapt(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows.mean(axis=0))

    def _expect_adapted(self, X: np.ndarray, adaptation: np.ndarray) -> np.ndarray:
        return self._follow(self.centred_rule_, X - adaptation)

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"fewest_rows": self.fewest_rows_}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self.fewest_rows_ = state["fewest_rows"]
        check_count("fewest_rows", self.fewest_rows_)


class LinearClassifier(Classifier, Linear):
    pass


class LinearRegressor(Regressor, Linear):
    pass


class CentredClassifier(Classifier, Centred):
    pass


class CentredRegressor(Regressor, Centred):
    pass
