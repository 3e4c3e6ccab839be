"""What all estimators with domain vectors share: posteriors, adapting, and their stored state."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from zsda_core.latent import given_labels, inference
from zsda_core.latent.inference import Model
from zsda_core.latent.model import LatentArchitecture
from zsda_core.latent.posterior import Posterior
from zsda_core.latent.predictor import DomainPredictor
from zsda_core.nn.devices import in_chunks, tensor_for, to_array
from zsda_core.nn.estimator import NetworkEstimator
from zsda_core.nn.likelihoods import Gaussian
from zsda_core.nn.rows import TrainingRows
from zsda_core.nn.settings import Preset
from zsda_core.validation import check_count, is_blank, is_masked

# L of Eq. 7.
N_DRAWS = 10

_MOST_LATENT = 10_000

# ``predict_at`` takes about this many numbers at once: a row's features or outputs, at each point.
_NUMBERS_AT_ONCE = 2**22


@dataclass(eq=False, repr=False, kw_only=True)
class DomainVectorEstimator(NetworkEstimator):
    n_latent: int = 2

    _architecture_class: ClassVar = LatentArchitecture

    @abstractmethod
    def _features(self, network: Any, x: Tensor, z: Tensor) -> Tensor:
        """h of these rows at one z."""

    @abstractmethod
    def _source_posterior(self, rows: TrainingRows | None) -> Posterior:
        """The sources' posteriors under the best weights."""

    def posterior(self, X: ArrayLike, y: ArrayLike | None = None) -> Posterior:
        """q(z | X) for the rows of one domain (Eq. 3), narrowed by any labels in ``y``.

        Parameters
        ----------
        X : array or DataFrame of shape (n_rows, n_features)
        y : array of shape (n_rows,), optional
            Masked where a row has no label, as by ``pack``: NaN, None, "" or the class -1.

        Returns
        -------
        Posterior
            ``mean`` and ``std`` have shape (n_latent,).
        """
        return self.adapt(X, y).posterior

    def subset_posteriors(self, X: ArrayLike, subsets: ArrayLike) -> Posterior:
        """The posterior of each subset of ``X``, from row indices of shape (n_subsets, size).

        Returns
        -------
        Posterior
            ``mean`` and ``std`` have shape (n_subsets, n_latent).
        """
        (network, x), indices = self._read(X), np.asarray(subsets)
        usable = indices.ndim == 2 and indices.size and indices.dtype.kind in "iu"
        if not usable or indices.min() < 0 or indices.max() >= len(x):
            raise ValueError(
                f"subsets must hold row numbers from 0 to {len(x) - 1}, in an integer array of "
                "shape (n_subsets, size)."
            )
        etas = inference.eta_of_each(network, x)
        means = [etas[subset].mean(dim=0) for subset in indices.astype(np.int64)]
        return inference.posterior_from(network, torch.stack(means))

    def adapt(self, X: ArrayLike, y: ArrayLike | None = None) -> DomainPredictor:
        """The predictor of the domain that ``X`` comes from (Eq. 7). Nothing is trained.

        Parameters
        ----------
        X, y
            As for ``posterior``.

        Returns
        -------
        DomainPredictor
            A snapshot, which a refit does not change.
        """
        network, x = self._read(X)
        posterior = _infer(network, x)
        rows, known = self._known_labels(y, len(x))
        shown, points, log_evidence = x[rows], self._draw(posterior), 0.0

        def log_likelihood(Z: np.ndarray) -> np.ndarray:
            chunks = self._expect_at(network, shown, Z)
            return np.sum(
                [self._log_likelihood(each, known[part]) for part, each in chunks], axis=0
            )

        if len(rows):
            posterior, points, log_evidence = given_labels.with_labels(posterior, log_likelihood)
        pooled_share = self._pooled_share(network, shown, known, log_evidence)
        return DomainPredictor(copy.copy(self), posterior, points, pooled_share)

    def at(self, z: ArrayLike) -> DomainPredictor:
        """The predictor at one point of the latent space (Eq. 1).

        Returns
        -------
        DomainPredictor
            A snapshot, which a refit does not change.
        """
        points = self._read_points([z])
        posterior = Posterior(points[0], np.zeros_like(points[0]))
        return DomainPredictor(copy.copy(self), posterior, points)

    def predict_at(self, X: ArrayLike, Z: ArrayLike, proba: bool = False) -> np.ndarray:
        """``at(z).predict(X)`` for each row z of ``Z``.

        Returns
        -------
        array of shape (n_points, n_rows)
            With ``proba``, a classifier's probabilities, of shape (n_points, n_rows, n_classes).
        """
        if proba and not is_classifier(self):
            raise ValueError("A regressor has no probabilities: leave proba=False.")
        network, x = self._read(X)
        chunks = self._expect_at(network, x, self._read_points(Z))
        return np.concatenate([each if proba else self._decide(each) for _, each in chunks], axis=1)

    def _expect_at(
        self, network: Model, x: Tensor, Z: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Some rows at a time, with their expectations of shape (n_points, n_rows, n_outputs)."""
        points = tensor_for(network, Z)
        width = max(x.shape[1], network.likelihood.n_outputs, network.h.n_outputs)
        step = max(_NUMBERS_AT_ONCE // (width * max(len(points), N_DRAWS)), 1)
        for start in range(0, len(x), step):
            rows = slice(start, start + step)
            yield rows, to_array(network.likelihood.expectation(network(x[rows], points)))

    def _known_labels(self, y: ArrayLike | None, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have a label, and those labels as class indices or as numbers."""
        if y is None:
            return np.arange(0), np.arange(0)
        # As objects, since NumPy would spell out a NaN or a -1 in a list of texts.
        given = np.asarray(y, dtype=object)
        if given.shape != (n_rows,):
            raise ValueError(
                f"y has shape {given.shape}, but X has {n_rows} rows. Give one label per row, and "
                "None where there is none."
            )
        if not is_classifier(self):
            rows = np.flatnonzero(~is_blank(given))
            numbers = np.asarray(pd.to_numeric(given[rows], errors="coerce"), dtype=np.float64)
            if not np.isfinite(numbers).all():
                raise ValueError("y must hold finite numbers, and NaN where a row has no label.")
            return rows, numbers
        classes = self.classes_
        rows = np.flatnonzero(~is_masked(given, classes))
        indices = pd.Index(classes, dtype=object).get_indexer(pd.Index(given[rows], dtype=object))
        if (indices < 0).any():
            raise ValueError(
                f"y holds {given[rows][indices < 0][0]!r}, a class that the sources lack. Mask it."
            )
        return rows, indices

    def _log_likelihood(self, expectations: np.ndarray, y: np.ndarray) -> np.ndarray:
        """ln p(y) at each point, from expectations of shape (n_points, n_rows, n_outputs)."""
        if is_classifier(self):
            return given_labels.class_log_likelihood(expectations, y)
        return given_labels.number_log_likelihood(expectations[..., 0], y, self._label_noise())

    def _pooled_share(self, network: Any, x: Tensor, y: np.ndarray, log_evidence: float) -> float:
        return 0.0

    def _label_noise(self) -> float:
        """A regressor's error within a domain whose z is known, in the targets' own unit."""
        return self.validation_score_ if self.validation_score_ > 0 else self._training_noise()

    def _training_noise(self) -> float:
        """That error on the training rows: a Gaussian's mean log-likelihood is −ln(σ √(2πe))."""
        assert isinstance(self._likelihood, Gaussian)
        fit = self.history_[self.best_epoch_].log_likelihood
        return self._likelihood.scale * math.exp(-fit) / math.sqrt(2 * math.pi * math.e)

    def _read_points(self, Z: Any) -> np.ndarray:
        check_is_fitted(self)
        points, n_latent = np.array(Z, dtype=np.float64), self._noise.shape[1]
        if points.shape[1:] != (n_latent,) or not points.size or not np.isfinite(points).all():
            raise ValueError(
                f"A point of this model's latent space is a list of {n_latent} finite numbers."
            )
        return points

    def _draw(self, posterior: Posterior) -> np.ndarray:
        return np.asarray(posterior.mean + self._noise * posterior.std)

    def _expect(self, network: Model, x: Tensor, codes: np.ndarray) -> Tensor:
        def of_one_domain(rows: Tensor) -> Tensor:
            draws = self._draw(_infer(network, rows))
            return inference.predict(network, rows, tensor_for(network, draws))

        return inference.by_domain(of_one_domain, x, codes)

    def _represent(self, network: Model, x: Tensor, codes: np.ndarray) -> Tensor:
        def of_one_domain(rows: Tensor) -> Tensor:
            z = tensor_for(network, _infer(network, rows).mean)
            return torch.cat([self._features(network, chunk, z) for chunk in in_chunks(rows)])

        return inference.by_domain(of_one_domain, x, codes)

    def _design(self, preset: Preset) -> LatentArchitecture:
        check_count("n_latent", self.n_latent, most=_MOST_LATENT)
        shared = vars(super()._design(preset))
        return LatentArchitecture(**shared, n_latent=int(self.n_latent), film=False)

    def _start(self, network: Any, rows: TrainingRows) -> None:
        # ε of Eq. 7, fixed so that the same rows get the same answer. Opposite pairs shift no mean.
        shape = N_DRAWS // 2, int(self.n_latent)
        half = np.random.default_rng([self._seed, 3]).standard_normal(shape)
        self._noise = np.vstack([half, -half])

    def _take_best_weights(self, rows: TrainingRows | None) -> None:
        super()._take_best_weights(rows)
        self.source_posterior_ = self._source_posterior(rows)

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"noise": self._noise, "sources": vars(self.source_posterior_)}

    def _restore(self, state: dict[str, Any]) -> None:
        noise, sources, history = state["noise"], Posterior(**state["sources"]), state["history"]
        n_latent = state["architecture"]["n_latent"]
        means = [sources.mean, *history["means"]]
        stds = [sources.std, *history["stds"]]
        shapes = {array.shape for array in means + stds}
        if noise.shape != (N_DRAWS, n_latent) or shapes != {(len(self.source_domains_), n_latent)}:
            raise ValueError("the posteriors or their draws have the wrong shape")
        if not (np.isfinite(means + stds).all() and np.isfinite(noise).all() and np.min(stds) > 0):
            raise ValueError("the posteriors or their draws are not finite")
        super()._restore(state)
        self._noise, self.source_posterior_ = noise, sources


def _infer(network: Model, x: Tensor) -> Posterior:
    return inference.posterior_from(network, inference.mean_eta(network, x))
