"""One method on one split of a data set: what the app, the command line and the tables share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments import metrics
from zsda_core.registry import make_estimator


@dataclass(frozen=True)
class Evaluation:
    """A model's predictions for some rows of a data set. Only labelled rows are scored."""

    data: DomainDataset
    rows: np.ndarray
    predicted: np.ndarray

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


def as_text(labels: np.ndarray) -> np.ndarray:
    return np.array(
        [
            str(label).removesuffix(".0") if isinstance(label, float) else str(label)
            for label in labels.tolist()
        ],
        dtype=str,
    )


def fit_arguments(
    model: Any, data: DomainDataset, target: Names = None, sources: Names = None
) -> dict[str, Any]:
    """Keyword arguments for ``model.fit``, with the target's labels masked."""
    X, y, sample_domain = data.pack(target, sources)
    arguments = {
        "X": pd.DataFrame(X, columns=data.feature_names, copy=False) if data.feature_names else X,
        "y": y,
        "sample_domain": sample_domain,
        "domain_names": data.domain_names,
    }
    if data.groups is not None and has_fit_parameter(model, "groups"):
        arguments["groups"] = data.groups[data.packed_rows(target, sources)]
    return arguments


def iter_fit(
    model: Any, data: DomainDataset, target: Names = None, sources: Names = None
) -> Iterator[Any]:
    """Fit ``model``, yielding each epoch or step; a model without any yields itself once."""
    arguments = fit_arguments(model, data, target, sources)
    if hasattr(model, "iter_fit"):
        yield from model.iter_fit(**arguments)
    else:
        yield model.fit(**arguments)


def fit_method(
    method: str,
    data: DomainDataset,
    target: Names = None,
    sources: Names = None,
    seed: int = 0,
    **params: Any,
) -> Any:
    """The named method, fitted on this split."""
    model = make_estimator(method, data.task, seed, **params)
    return model.fit(**fit_arguments(model, data, target, sources))


def features_for(model: Any, data: DomainDataset, rows: np.ndarray) -> Any:
    """These rows as ``model`` takes them: matched by column name where both sides have names."""
    X, wanted = data.X[rows], getattr(model, "feature_names_in_", None)
    if wanted is not None and data.feature_names:
        if missing := sorted(set(wanted) - set(data.feature_names)):
            raise ValueError(
                f"The data lack columns that the model needs: {', '.join(missing[:8])}."
            )
        return pd.DataFrame(X, columns=data.feature_names, copy=False)[list(wanted)]
    if X.shape[1] != model.n_features_in_:
        raise ValueError(
            f"The model takes {model.n_features_in_} features, but these data have {X.shape[1]}."
        )
    return X if wanted is None else pd.DataFrame(X, columns=wanted, copy=False)


def target_codes(data: DomainDataset, rows: np.ndarray) -> np.ndarray:
    """The ``sample_domain`` that makes each domain among ``rows`` one set."""
    codes: np.ndarray = -pd.factorize(data.domain[rows])[0] - 1
    return codes


def evaluate(model: Any, data: DomainDataset, domains: Names) -> Evaluation:
    """Predict every row of ``domains``, each domain as one set."""
    rows = data.rows(domains)
    if len(rows) == 0:
        return Evaluation(data, rows, data.y[:0])
    X, codes = features_for(model, data, rows), target_codes(data, rows)
    return Evaluation(data, rows, model.predict(X, sample_domain=codes))


def validation_warning(model: Any) -> str | None:
    if not (getattr(model, "validation_fraction", 0) and np.isnan(model.validation_score_)):
        return None
    return (
        "The sources have too few rows or groups to keep any back for validation, so the last "
        "epoch was kept, and may be overfitted."
    )
