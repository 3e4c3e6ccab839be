"""What a few labels of a new domain buy. Every score is on rows whose labels were not shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import Evaluation, features_for
from zsda_core.experiments.gaps import row_losses
from zsda_core.registry import offers

# How many labels the sources' opinion is worth to the plain rival, as it reweights the classes.
_PRIOR_LABELS = 5


@dataclass(frozen=True, eq=False)
class LabelCurve:
    """One model on one domain: an entry for each number of labels in ``counts``.

    ``posteriors`` is empty for a model without domain vectors.
    """

    counts: list[int]
    found: list[Evaluation]
    posteriors: list[Any]

    @property
    def losses(self) -> list[float]:
        return [float(row_losses(each).mean()) for each in self.found]


def set_aside(data: DomainDataset, domain: str, most: int, seed: int = 0) -> np.ndarray:
    """The rows whose labels may be shown, in a random order: at most half of those with one."""
    labelled = np.random.default_rng(seed).permutation(data.labelled_rows(domain))
    return labelled[: min(most, len(labelled) // 2)]


def predict_with_labels(
    model: Any, data: DomainDataset, domain: str, shown: np.ndarray
) -> tuple[np.ndarray, Any]:
    """Predictions for all of the domain's rows given the labels of ``shown``, and any posterior.

    A label of a class that the model lacks is passed over.
    """
    rows = data.rows(domain)
    X, y, is_shown = features_for(model, data, rows), data.y[rows], np.isin(rows, shown)
    if is_classifier(model):
        is_shown &= np.isin(y, model.classes_)
    if "domain vectors" not in offers(model):
        return _plain_correction(model, X, y, is_shown), None
    predictor = model.adapt(X, data.mask(y, ~is_shown))
    return predictor.predict(X), predictor.posterior


def _plain_correction(model: Any, X: Any, y: np.ndarray, is_shown: np.ndarray) -> np.ndarray:
    """The rival: add the mean error on the labels, or scale each class to its count among them."""
    if not is_classifier(model):
        predicted: np.ndarray = model.predict(X)
        return predicted + (np.mean(y[is_shown] - predicted[is_shown]) if is_shown.any() else 0)
    probabilities = model.predict_proba(X)
    counted = (y[is_shown, None] == model.classes_).sum(axis=0)
    expected, prior = probabilities[is_shown].sum(axis=0), _PRIOR_LABELS / len(model.classes_)
    corrected = probabilities * (counted + prior) / (expected + prior)
    return np.asarray(model.classes_[corrected.argmax(axis=1)])


def label_curve(
    model: Any, data: DomainDataset, domain: str, counts: Sequence[int], seed: int = 0
) -> LabelCurve:
    """Reveal the first labels of ``set_aside``, and score each time on the same other rows."""
    aside, rows = set_aside(data, domain, max(counts), seed), data.rows(domain)
    scored = ~np.isin(rows, aside)
    reachable, found, posteriors = [n for n in counts if n <= len(aside)], [], []
    for count in reachable:
        predicted, posterior = predict_with_labels(model, data, domain, aside[:count])
        found.append(Evaluation(None, data, rows[scored], predicted[scored]))
        if posterior is not None:
            posteriors.append(posterior)
    return LabelCurve(reachable, found, posteriors)
