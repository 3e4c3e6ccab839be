"""The latent estimator for either task: its network, a domain's posterior, and adapting."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted
from torch import Generator, Tensor, nn

from zsda_core.adapting import few_rows_warnings
from zsda_core.latent import given_labels, inference
from zsda_core.latent.assessment import Assessor
from zsda_core.latent.inference import N_DRAWS, Model
from zsda_core.latent.initial_weights import spread_the_sources
from zsda_core.latent.model import LatentArchitecture, LatentDomainModel
from zsda_core.latent.posterior import Posterior
from zsda_core.latent.predictor import DomainPredictor
from zsda_core.nn.devices import in_chunks, tensor_for
from zsda_core.nn.estimator import NetworkEstimator
from zsda_core.nn.likelihoods import Gaussian
from zsda_core.nn.network import Network
from zsda_core.nn.rows import TrainingRows
from zsda_core.nn.settings import Preset
from zsda_core.nn.training import Assessment
from zsda_core.validation import check_choice, check_count

_MOST_LATENT = 10_000


@dataclass(eq=False, repr=False, kw_only=True)
class LatentEstimator(NetworkEstimator):
    """``estimators.py`` has its classifier and regressor, and describes their parameters."""

    n_latent: int = 2
    conditioning: str = "head"
    encoder: str | nn.Module = "auto"

    _architecture_class: ClassVar = LatentArchitecture
    # ``Classifier`` or ``Regressor`` brings it.
    _decide: ClassVar[Callable[..., np.ndarray]]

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

        ``X`` and ``y`` are as for ``posterior``. It is a snapshot, which a refit does not change.
        """
        network, x = self._read(X)
        posterior = _infer(network, x)
        rows, known = given_labels.known(y, len(x), self.classes_ if is_classifier(self) else None)
        shown, points, log_evidence = x[rows], self._draw(posterior), 0.0

        def log_likelihood(Z: np.ndarray) -> np.ndarray:
            chunks = inference.expect_at(network, shown, Z)
            return np.sum(
                [self._log_likelihood(each, known[part]) for part, each in chunks], axis=0
            )

        if len(rows):
            posterior, points, log_evidence = given_labels.with_labels(posterior, log_likelihood)
        pooled_share = self._pooled_share(network, shown, known, log_evidence)
        return DomainPredictor(copy.copy(self), posterior, points, pooled_share)

    def at(self, z: ArrayLike) -> DomainPredictor:
        """The predictor at one point of the latent space (Eq. 1): a snapshot, as from ``adapt``."""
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
        chunks = inference.expect_at(network, x, self._read_points(Z))
        return np.concatenate([each if proba else self._decide(each) for _, each in chunks], axis=1)

    def domain_warnings(self, sizes: Mapping[str, int]) -> list[str]:
        """What to doubt in the answers for domains with these numbers of rows."""
        return few_rows_warnings(sizes, lambda _: "z is inferred from very little, and may be off")

    def _log_likelihood(self, expectations: np.ndarray, y: np.ndarray) -> np.ndarray:
        """ln p(y) at each point, from expectations of shape (n_points, n_rows, n_outputs)."""
        if is_classifier(self):
            return given_labels.class_log_likelihood(expectations, y)
        return given_labels.number_log_likelihood(expectations[..., 0], y, self._label_noise())

    def _pooled_share(self, network: Any, x: Tensor, y: np.ndarray, log_evidence: float) -> float:
        """The weight of a network without z in the prediction. Only the mixed model has one."""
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
            return torch.cat([network.features(chunk, z) for chunk in in_chunks(rows)])

        return inference.by_domain(of_one_domain, x, codes)

    def _chosen_network(self) -> str | nn.Module:
        if self.network == "auto" and self.conditioning == "film":
            return "deep"
        return super()._chosen_network()

    def _design(self, preset: Preset) -> LatentArchitecture:
        check_count("n_latent", self.n_latent, most=_MOST_LATENT)
        check_choice("conditioning", self.conditioning, ("head", "film"))
        if not isinstance(self.encoder, nn.Module):
            check_choice("encoder, unless it is a torch module,", self.encoder, ("auto",))
        shared, film = vars(super()._design(preset)), self.conditioning == "film"
        return LatentArchitecture(**shared, n_latent=int(self.n_latent), film=film)

    def _build(self, generator: Generator) -> Network:
        assert isinstance(self._architecture, LatentArchitecture)
        return LatentDomainModel(self._architecture, self._likelihood, generator)

    def _start(self, network: Any, rows: TrainingRows) -> None:
        self._noise = inference.fixed_noise(self._seed, int(self.n_latent))
        spread_the_sources(network, rows, film=self.conditioning == "film")

    def _assessor(self, rows: TrainingRows) -> Callable[[Any], Assessment]:
        return Assessor(rows, self.device)

    def _source_posterior(self, rows: TrainingRows | None) -> Posterior:
        """The sources' posteriors under the best weights: from ``rows``, or else as recorded."""
        if rows is None:
            best = self.history_[self.best_epoch_]
            return Posterior(np.asarray(best.means), np.asarray(best.stds))
        network = self.module_
        means = inference.mean_eta_by_domain(network, tensor_for(network, rows.X), rows.domain)
        return inference.posterior_from(network, means)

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
