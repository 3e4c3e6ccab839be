"""What the latent classifier and regressor share: posteriors, adapting, and their stored state."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted
from torch import Generator, Tensor, nn

from zsda_core.latent import inference
from zsda_core.latent.assessment import Assessor
from zsda_core.latent.model import LatentArchitecture, LatentDomainModel
from zsda_core.latent.posterior import Posterior
from zsda_core.latent.predictor import DomainPredictor
from zsda_core.latent.start import spread_the_sources
from zsda_core.nn.devices import SCORES_AT_ONCE, in_chunks, tensor_for, to_array
from zsda_core.nn.estimator import NetworkEstimator
from zsda_core.nn.rows import TrainingRows
from zsda_core.nn.settings import Preset
from zsda_core.validation import check_choice, check_count

# L of Eq. 7.
N_DRAWS = 10

_MOST_LATENT = 10_000

# ``predict_at`` takes this many pairs of a row and a point at once, and fewer with many classes.
_PAIRS_AT_ONCE = 2**16


@dataclass(eq=False, repr=False, kw_only=True)
class LatentEstimator(NetworkEstimator):
    n_latent: int = 2
    conditioning: str = "head"
    encoder: str | nn.Module = "auto"

    _architecture_class: ClassVar = LatentArchitecture

    def posterior(self, X: ArrayLike) -> Posterior:
        """q(z | X) for the rows of one domain (Eq. 3).

        Returns
        -------
        Posterior
            ``mean`` and ``std`` have shape (n_latent,).
        """
        return _infer(*self._read(X))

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

    def adapt(self, X: ArrayLike) -> DomainPredictor:
        """The predictor of the domain that ``X`` comes from (Eq. 7).

        Returns
        -------
        DomainPredictor
            A snapshot, which a refit does not change.
        """
        posterior = self.posterior(X)
        return DomainPredictor(copy.copy(self), posterior, self._draw(posterior))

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
        points = tensor_for(network, self._read_points(Z))

        def predict(rows: Tensor) -> np.ndarray:
            expectations = to_array(network.likelihood.expectation(network(rows, points)))
            return expectations if proba else self._decide(expectations)

        pairs = min(_PAIRS_AT_ONCE, SCORES_AT_ONCE // network.likelihood.n_outputs)
        chunks = x.split(max(pairs // max(len(points), N_DRAWS), 1))
        return np.concatenate([predict(rows) for rows in chunks], axis=1)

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

    def _expect(self, network: LatentDomainModel, x: Tensor, codes: np.ndarray) -> Tensor:
        def of_one_domain(rows: Tensor) -> Tensor:
            draws = self._draw(_infer(network, rows))
            return inference.predict(network, rows, tensor_for(network, draws))

        return inference.by_domain(of_one_domain, x, codes)

    def _represent(self, network: LatentDomainModel, x: Tensor, codes: np.ndarray) -> Tensor:
        def of_one_domain(rows: Tensor) -> Tensor:
            z = tensor_for(network, _infer(network, rows).mean)
            return torch.cat([network.h(chunk, z) for chunk in in_chunks(rows)])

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

    def _build(self, generator: Generator) -> LatentDomainModel:
        assert isinstance(self._architecture, LatentArchitecture)
        return LatentDomainModel(self._architecture, self._likelihood, generator)

    def _start(self, network: LatentDomainModel, rows: TrainingRows) -> None:
        spread_the_sources(network, rows)
        # ε of Eq. 7, fixed so that the same rows get the same answer. Opposite pairs shift no mean.
        shape = N_DRAWS // 2, int(self.n_latent)
        half = np.random.default_rng([self._seed, 3]).standard_normal(shape)
        self._noise = np.vstack([half, -half])

    def _assessor(self, rows: TrainingRows) -> Assessor:
        return Assessor(rows, self.device)

    def _take_best_weights(self, rows: TrainingRows | None) -> None:
        super()._take_best_weights(rows)
        if rows is None:
            best = self.history_[self.best_epoch_]
            self.source_posterior_ = Posterior(np.asarray(best.means), np.asarray(best.stds))
            return
        network = self.module_
        means = inference.mean_eta_by_domain(network, tensor_for(network, rows.X), rows.domain)
        self.source_posterior_ = inference.posterior_from(network, means)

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


def _infer(network: LatentDomainModel, x: Tensor) -> Posterior:
    return inference.posterior_from(network, inference.mean_eta(network, x))
