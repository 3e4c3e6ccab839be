"""What a few labels of a new domain buy. Every score is on rows whose labels were not shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import Evaluation, features_for
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import (
    Model,
    has_probabilities,
    has_vectors,
)

# How many labels the sources' opinion is worth to the plain rival, as it reweights the classes.
_PRIOR_LABELS = 5


@dataclass(frozen=True, eq=False)
class LabelCurve:
    """One model on one domain: an entry for each number of labels in ``counts``.

    ``posteriors`` holds None for a model without domain vectors.
    """

    counts: list[int]
    found: list[Evaluation]
    posteriors: list[Posterior | None]

    @property
    def losses(self) -> list[float]:
        return [float(each.row_losses.mean()) for each in self.found]


def set_aside(data: DomainDataset, domain: str, most: int, seed: int = 0) -> np.ndarray:
    """The rows whose labels may be shown, in a random order: at most half of those with one."""
    labelled = np.random.default_rng(seed).permutation(data.labelled_rows(domain))
    return labelled[: min(most, len(labelled) // 2)]


@dataclass(frozen=True, eq=False)
class PlainCorrection:
    """The rival: add the mean error on the labels, or scale each class to its count among them."""

    model: Model
    X: Any
    y: np.ndarray
    posterior = None

    @property
    def classes_(self) -> np.ndarray:
        assert has_probabilities(self.model)
        return self.model.classes_

    def predict_proba(self, X: Any) -> np.ndarray:
        assert has_probabilities(self.model)
        probabilities = self.model.predict_proba(X)
        if len(self.y) == 0:
            return probabilities
        counted = (self.y[:, None] == self.classes_).sum(axis=0)
        expected = self.model.predict_proba(self.X).sum(axis=0)
        prior = _PRIOR_LABELS / len(self.classes_)
        scaled = probabilities * (counted + prior) / (expected + prior)
        return np.asarray(scaled / scaled.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> np.ndarray:
        if is_classifier(self.model):
            return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])
        offset = np.mean(self.y - self.model.predict(self.X)) if len(self.y) else 0
        return np.asarray(self.model.predict(X) + offset)


def predictor_with_labels(model: Model, data: DomainDataset, domain: str, shown: np.ndarray) -> Any:
    """The domain's predictor, given the labels of the rows ``shown``.

    A model without domain vectors gets a ``PlainCorrection``. A class that it lacks is passed over.
    """
    if has_probabilities(model):
        shown = shown[np.isin(data.y[shown], model.classes_)]
    if not has_vectors(model):
        return PlainCorrection(model, features_for(model, data, shown), data.y[shown])
    rows = data.rows(domain)
    y = data.mask(data.y[rows], ~np.isin(rows, shown))
    return model.adapt(features_for(model, data, rows), y)


def output_columns(predictor: Any, X: Any) -> np.ndarray:
    """A column for each class's probability, or one of numbers."""
    if has_probabilities(predictor):
        return predictor.predict_proba(X)
    return np.asarray(predictor.predict(X))[:, None]


def predict_with_labels(
    model: Model, data: DomainDataset, domain: str, shown: np.ndarray
) -> tuple[np.ndarray, Posterior | None]:
    """That predictor's answers for all of the domain's rows, and its posterior or None."""
    predictor = predictor_with_labels(model, data, domain, shown)
    return predictor.predict(features_for(model, data, data.rows(domain))), predictor.posterior


def iter_label_curve(
    model: Model, data: DomainDataset, domain: str, counts: Sequence[int], seed: int = 0
) -> Iterator[LabelCurve]:
    """Reveal the first labels of ``set_aside``, and score each time on the same other rows."""
    aside, rows = set_aside(data, domain, max(counts), seed), data.rows(domain)
    scored = ~np.isin(rows, aside)
    curve = LabelCurve([], [], [])
    for count in (count for count in counts if count <= len(aside)):
        predicted, posterior = predict_with_labels(model, data, domain, aside[:count])
        found = Evaluation(None, data, rows[scored], predicted[scored])
        curve = LabelCurve(
            [*curve.counts, count], [*curve.found, found], [*curve.posteriors, posterior]
        )
        yield curve


def label_curve(
    model: Model, data: DomainDataset, domain: str, counts: Sequence[int], seed: int = 0
) -> LabelCurve:
    *_, curve = iter_label_curve(model, data, domain, counts, seed)
    return curve


def scores_of_the_mean(
    data: DomainDataset, domain: str, curve: LabelCurve, seed: int = 0
) -> list[float | None]:
    """The control for numbers: at each count, predict the labels' mean and read no feature."""
    aside, scored = set_aside(data, domain, max(curve.counts), seed), curve.found[0].rows
    means = [data.y[aside[:count]].mean() for count in curve.counts[1:]]
    found = [Evaluation(None, data, scored, np.full(len(scored), mean)) for mean in means]
    return [None, *(each.score for each in found)]
