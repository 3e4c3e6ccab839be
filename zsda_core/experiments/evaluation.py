"""A fitted model's predictions for some rows of a data set, and their scores."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from zsda_core.baselines.adapters import call
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.intervals import score_interval
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.built_in import offers
from zsda_core.methods.protocols import (
    Model,
    VectorModel,
    has_epochs,
    has_label_vectors,
    has_probabilities,
)
from zsda_core.metrics import (
    Interval,
    Metric,
    class_scores,
    default_metric,
    listed_metrics,
    metric_for,
)
from zsda_core.predicting import Predictor


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's predictions for some ``rows`` of a data set. Only labelled rows are scored.

    Attributes
    ----------
    score : float or None
        The accuracy, from 0 to 1, or the RMSE. None if no row has a label.
    scores : dict
        ``accuracy`` and ``balanced_accuracy``, or ``rmse``. ``score_by`` gives any other.
    probabilities : DataFrame or None
        A column for each class, if the model gives probabilities.
    interval : (float, float) or None
        A 95% interval for ``score``, over these rows or, if the data have groups, over those. A
        single group gives None. ``interval_by`` gives any other metric's.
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

    model: Model | None
    data: DomainDataset
    rows: np.ndarray
    predicted: np.ndarray
    # For when the model is gone, and cannot be asked for them.
    kept_probabilities: pd.DataFrame | None = field(default=None, kw_only=True)

    @classmethod
    def of(cls, model: Model, data: DomainDataset, rows: np.ndarray, **details: Any) -> Self:
        if hasattr(model, "without_used_labels"):  # the advice may have given it some
            data = model.without_used_labels(data)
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

    @cached_property
    def probabilities(self) -> pd.DataFrame | None:
        if not has_probabilities(self.model) or len(self.rows) == 0:
            return self.kept_probabilities
        table = apply(self.model, "predict_proba", self.data, self.rows)
        return pd.DataFrame(table, columns=as_text(np.asarray(self.model.classes_)), copy=False)

    @property
    def metric(self) -> Metric:
        """That of ``score`` and ``interval``."""
        return default_metric(self.data.task)

    def score_by(self, name: str) -> float | None:
        """None if no row has a label, or the metric needs probabilities that are lacking."""
        metric = metric_for(self.data.task, name)
        return metric.score(*self._answers_for(metric))

    def interval_by(self, name: str) -> Interval | None:
        """A 95% interval for ``score_by(name)``."""
        metric = metric_for(self.data.task, name)
        return score_interval(metric, *self._answers_for(metric), self.groups)

    def _answers_for(self, metric: Metric) -> tuple[np.ndarray, np.ndarray, pd.DataFrame | None]:
        truth, predicted = self.labelled_pairs
        if metric.needs == "predictions" or self.probabilities is None:
            return truth, predicted, None
        return as_text(truth), predicted, self.probabilities[self.data.labelled[self.rows]]

    @property
    def groups(self) -> np.ndarray | None:
        """The group of each labelled row, if the data have groups."""
        return groups_of(self.data, self.rows[self.data.labelled[self.rows]])

    @property
    def score(self) -> float | None:
        return self.score_by(self.metric.name)

    @property
    def scores(self) -> dict[str, float | None]:
        return {each.name: self.score_by(each.name) for each in listed_metrics(self.data.task)}

    @property
    def interval(self) -> Interval | None:
        return self.interval_by(self.metric.name)

    @property
    def auroc(self) -> float | None:
        return self.score_by("auroc") if len(getattr(self.model, "classes_", [])) == 2 else None

    @property
    def per_class(self) -> pd.DataFrame:
        return class_scores(*self.labelled_pairs)

    @property
    def row_losses(self) -> np.ndarray:
        """The part of each labelled row in the loss of ``score``."""
        assert self.metric.row_losses is not None
        return self.metric.row_losses(*self.labelled_pairs)

    def within(self, domain: str) -> "Evaluation":
        """The part that is about one domain."""
        part = self.data.domain[self.rows] == domain
        kept = None if self.kept_probabilities is None else self.kept_probabilities[part]
        return Evaluation(
            self.model, self.data, self.rows[part], self.predicted[part], kept_probabilities=kept
        )


def groups_of(data: DomainDataset, rows: np.ndarray) -> np.ndarray | None:
    return None if data.groups is None else data.groups[rows]


def predict(model: Model, data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    """Any estimator's predictions for these rows, with each domain among them as one target."""
    predicted = apply(model, "predict", data, rows)
    if offers(model) or data.classes is None or predicted.dtype.kind not in "iu":
        return predicted
    # Whole numbers, where the classes are words, come from a fit on pack(encode=True).
    are_words = pd.isna(pd.to_numeric(data.classes, errors="coerce")).all()
    are_indices = np.isin(predicted, range(len(data.classes))).all()
    return data.classes[predicted] if are_words and are_indices else predicted


def apply(model: Model, method: str, data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    X = features_for(model, data, rows)
    # Our own models take names, by which they find what they stored of a domain.
    domains = data.domain[rows] if isinstance(model, Predictor) else data.target_codes(rows)
    return np.asarray(call(model, method, X, sample_domain=domains))


def features_for(model: Model, data: DomainDataset, rows: np.ndarray) -> Any:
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


def domain_posterior(model: VectorModel, data: DomainDataset, domain: str) -> Posterior:
    """From all of the domain's rows; or, for a source of the mixed model, as it was learned."""
    if has_label_vectors(model) and domain in model.source_domains_:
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


def validation_warning(model: Model) -> str | None:
    if not (
        has_epochs(model) and model.validation_fraction > 0 and np.isnan(model.validation_score_)
    ):
        return None
    return (
        "The sources have too few rows or groups to keep any back for validation, so the last "
        "epoch was kept, and may be overfitted."
    )
