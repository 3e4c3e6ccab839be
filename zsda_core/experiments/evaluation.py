"""A fitted model's predictions for some rows of a data set, and their scores."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from zsda_core import metrics
from zsda_core.baselines.adapters import call
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.registry import offers


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's predictions for some ``rows`` of a data set. Only labelled rows are scored.

    Attributes
    ----------
    score : float or None
        The accuracy, from 0 to 1, or the RMSE. None if no row has a label.
    scores : dict
        ``accuracy`` and ``balanced_accuracy``, or ``rmse``.
    interval : (float, float) or None
        A 95% interval for ``score``, over these rows.
    auroc : float or None
        The area under the ROC curve, for a model of two classes that gives probabilities.
    per_class : DataFrame
        ``rows`` and ``accuracy`` for each class.

    Examples
    --------
    >>> data = DomainDataset([[0.0], [1.0]], ["a", "b"], ["field", "field"])
    >>> Evaluation(None, data, np.arange(2), np.array(["a", "a"])).score
    0.5
    """

    model: Any
    data: DomainDataset
    rows: np.ndarray
    predicted: np.ndarray

    @classmethod
    def of(cls, model: Any, data: DomainDataset, rows: np.ndarray, **details: Any) -> Self:
        predicted = data.y[:0] if len(rows) == 0 else predict(model, data, rows)
        return cls(model, data, rows, predicted, **details)

    @property
    def labelled_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """True and predicted labels, where there is a true one. 12 in one file may be "12"."""
        known = self.data.labelled[self.rows]
        truth, predicted = self.data.y[self.rows[known]], self.predicted[known]
        if self.data.task == "regression" or truth.dtype.kind == predicted.dtype.kind != "O":
            return truth, predicted
        return as_text(truth), as_text(predicted)

    @property
    def score(self) -> float | None:
        return metrics.score(self.data.task, *self.labelled_pairs)

    @property
    def scores(self) -> dict[str, float | None]:
        return metrics.scores(self.data.task, *self.labelled_pairs)

    @property
    def interval(self) -> tuple[float, float] | None:
        return metrics.interval(self.data.task, *self.labelled_pairs)

    @property
    def auroc(self) -> float | None:
        classes = getattr(self.model, "classes_", [])
        if len(classes) != 2 or not hasattr(self.model, "predict_proba"):
            return None
        truth, names = as_text(self.labelled_pairs[0]), as_text(np.asarray(classes))
        if set(truth) != set(names):
            return None
        second = apply(self.model, "predict_proba", self.data, self.rows)[:, 1]
        return float(roc_auc_score(truth == names[1], second[self.data.labelled[self.rows]]))

    @property
    def per_class(self) -> pd.DataFrame:
        return metrics.class_scores(*self.labelled_pairs)

    def within(self, domain: str) -> "Evaluation":
        """The part that is about one domain."""
        part = self.data.domain[self.rows] == domain
        return Evaluation(self.model, self.data, self.rows[part], self.predicted[part])


def predict(model: Any, data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    """Any estimator's predictions for these rows, with each domain among them as one target."""
    predicted = apply(model, "predict", data, rows)
    if offers(model) or data.classes is None or predicted.dtype.kind not in "iu":
        return predicted
    # Whole numbers, where the classes are words, come from a fit on pack(encode=True).
    are_words = pd.isna(pd.to_numeric(data.classes, errors="coerce")).all()
    are_indices = np.isin(predicted, range(len(data.classes))).all()
    return data.classes[predicted] if are_words and are_indices else predicted


def apply(model: Any, method: str, data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    X = features_for(model, data, rows)
    return np.asarray(call(model, method, X, sample_domain=data.target_codes(rows)))


def features_for(model: Any, data: DomainDataset, rows: np.ndarray) -> Any:
    """These rows as ``model`` takes them: matched by column name where both sides have names."""
    X, wanted = data.X[rows], getattr(model, "feature_names_in_", None)
    if wanted is not None and data.feature_names:
        if missing := sorted(set(wanted) - set(data.feature_names)):
            raise ValueError(
                f"The data lack columns that the model needs: {', '.join(missing[:8])}."
            )
        return pd.DataFrame(X, columns=data.feature_names, copy=False)[list(wanted)]
    if X.shape[1] != getattr(model, "n_features_in_", X.shape[1]):
        raise ValueError(
            f"The model takes {model.n_features_in_} features, but these data have {X.shape[1]}."
        )
    return X if wanted is None else pd.DataFrame(X, columns=wanted, copy=False)


def domain_posterior(model: Any, data: DomainDataset, domain: str) -> Any:
    """From all of the domain's rows; or, for a source of the mixed model, as it was learned."""
    if "label vectors" in offers(model) and domain in model.source_domains_:
        sources, place = model.source_posterior_, model.source_domains_.index(domain)
        return replace(sources, mean=sources.mean[place], std=sources.std[place])
    return model.posterior(features_for(model, data, data.rows(domain)))


def as_text(labels: np.ndarray) -> np.ndarray:
    return np.array(
        [
            str(label).removesuffix(".0") if isinstance(label, float) else str(label)
            for label in labels.tolist()
        ],
        dtype=str,
    )


def validation_warning(model: Any) -> str | None:
    validates = "epochs" in offers(model) and model.validation_fraction > 0
    if not (validates and np.isnan(model.validation_score_)):
        return None
    return (
        "The sources have too few rows or groups to keep any back for validation, so the last "
        "epoch was kept, and may be overfitted."
    )
