"""Zero-shot domain adaptation with latent domain vectors (Kumagai and Iwata)."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from zsda_core.latent import settings
from zsda_core.latent.base import NetworkEstimator, in_chunks
from zsda_core.latent.batches import Sources
from zsda_core.latent.model import LatentNetwork
from zsda_core.latent.network import Architecture
from zsda_core.latent.records import Posterior
from zsda_core.latent.tasks import NetworkClassifier, NetworkRegressor
from zsda_core.latent.training import Checkpoint
from zsda_core.validation import check_choice, check_count

# L of Eq. 7.
N_DRAWS = 10


@dataclass(frozen=True, eq=False)
class DomainPredictor:
    """One domain's fixed predictor, from ``adapt`` or ``at``. It treats each row on its own.

    Attributes
    ----------
    posterior : Posterior
        The domain's; from ``at``, the point itself with a ``std`` of zero.
    points : array of shape (n_points, n_latent)
        The values of z that predictions are averaged over.
    """

    _model: Any
    posterior: Posterior
    points: np.ndarray

    @property
    def classes_(self) -> np.ndarray:
        return np.asarray(self._model.classes_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return np.asarray(self._model._decide(self._expectations(X)))

    @available_if(lambda self: is_classifier(self._model))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self._expectations(X)

    def _expectations(self, X: ArrayLike) -> np.ndarray:
        rows = self._model._read(X)
        return _average(self._model._fitted_network(), rows, self.points).T


@dataclass(eq=False, repr=False, kw_only=True)
class _LatentDomainModel(NetworkEstimator):
    n_latent: int = 2
    conditioning: str = "head"

    def posterior(self, X: ArrayLike) -> Posterior:
        """q(z | X) for the rows of one domain (Eq. 3)."""
        rows = self._read(X)
        return _infer(self._fitted_network(), rows)

    def subset_posteriors(self, X: ArrayLike, subsets: ArrayLike) -> Posterior:
        """The posterior of each subset of ``X``, from row indices of shape (n_subsets, size)."""
        rows, indices = self._read(X), np.asarray(subsets)
        usable = indices.ndim == 2 and indices.size and indices.dtype.kind in "iu"
        if not usable or indices.min() < 0 or indices.max() >= len(rows):
            raise ValueError(
                f"subsets must hold row numbers from 0 to {len(rows) - 1}, in an integer array of "
                "shape (n_subsets, size)."
            )
        network = self._fitted_network()
        embedded = np.ascontiguousarray(network.embed(rows).T)
        pooled = [embedded[subset].mean(axis=0, dtype=np.float64) for subset in indices]
        return network.posterior(np.transpose(pooled))

    def adapt(self, X: ArrayLike) -> DomainPredictor:
        """The predictor of the domain that ``X`` comes from (Eq. 7). A refit does not change it."""
        posterior = self.posterior(X)
        return DomainPredictor(copy.copy(self), posterior, self._draw(posterior))

    def at(self, z: ArrayLike) -> DomainPredictor:
        """The predictor at one point of the latent space (Eq. 1). A refit does not change it."""
        points = self._read_points([z])
        posterior = Posterior(points[0], np.zeros_like(points[0]))
        return DomainPredictor(copy.copy(self), posterior, points)

    def predict_at(self, X: ArrayLike, Z: ArrayLike, proba: bool = False) -> np.ndarray:
        """``at(z).predict(X)`` for each row of ``Z``, of shape (n_points, n_rows).

        With ``proba``, a classifier's probabilities, of shape (n_points, n_rows, n_classes).
        """
        if proba and not is_classifier(self):
            raise ValueError("A regressor has no probabilities: leave proba=False.")
        rows, points, network = self._read(X), self._read_points(Z), self._fitted_network()
        parts = []
        for chunk in in_chunks(rows):
            expectations = self._likelihood.expectation(network.outputs_at(chunk, points)).mT
            parts.append(expectations if proba else self._decide(expectations))
        return np.concatenate(parts, axis=1)

    def _read_points(self, Z: Any) -> np.ndarray:
        check_is_fitted(self)
        points, n_latent = np.array(Z, dtype=np.float64), self._architecture.n_latent
        if points.shape[1:] != (n_latent,) or not points.size or not np.isfinite(points).all():
            raise ValueError(
                f"A point of this model's latent space is a list of {n_latent} finite numbers."
            )
        return points

    def _draw(self, posterior: Posterior) -> np.ndarray:
        return np.asarray(posterior.mean + self._noise * posterior.std)

    def _expect(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        network, order = self._fitted_network(), np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order])) + 1
        if not len(starts):
            return _average(network, X, self._draw(_infer(network, X)))
        domains = np.split(X[order], starts)
        parts = [_average(network, rows, self._draw(_infer(network, rows))) for rows in domains]
        return np.hstack(parts)[:, np.argsort(order)]

    def _auto_network(self) -> str:
        return "deep" if self.conditioning == "film" else "paper"

    def _design(self, preset: settings.Preset) -> Architecture:
        check_count("n_latent", self.n_latent)
        check_choice("conditioning", self.conditioning, ("head", "film"))
        film = self.conditioning == "film"
        return replace(super()._design(preset), n_latent=int(self.n_latent), film=film)

    def _build(self) -> LatentNetwork:
        return LatentNetwork(self._architecture, self._likelihood)

    def _adopt(self, checkpoint: Checkpoint, sources: Sources | None = None) -> None:
        before = getattr(self, "_checkpoint", None)
        if not hasattr(self, "source_posterior_"):
            # In opposite pairs, so that the fixed draws shift no domain's mean.
            shape = N_DRAWS // 2, self._architecture.n_latent
            half = np.random.default_rng([self._seed, 3]).standard_normal(shape)
            self._noise = np.vstack([half, -half])
        super()._adopt(checkpoint)
        if before is not None and before.best_weights is checkpoint.best_weights:
            return
        if sources is None:
            best = checkpoint.history[checkpoint.best_epoch]
            self.source_posterior_ = Posterior(np.asarray(best.means), np.asarray(best.stds))
        else:
            network = self._fitted_network()
            self.source_posterior_ = network.domain_posteriors(sources.X, sources.domain)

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


def _infer(network: LatentNetwork, X: np.ndarray) -> Posterior:
    # Summed in float64, so that the order of the rows leaves no trace in float32.
    total = sum(network.embed(chunk).sum(axis=1, dtype=np.float64) for chunk in in_chunks(X))
    found = network.posterior(np.reshape(total, (-1, 1)) / len(X))
    return Posterior(found.mean[0], found.std[0])


def _average(network: LatentNetwork, X: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Eq. 7, of shape (n_outputs, n_rows)."""
    outputs = (network.outputs_at(chunk, points) for chunk in in_chunks(X))
    return np.hstack([network.likelihood.expectation(part).mean(axis=0) for part in outputs])


class LatentDomainClassifier(_LatentDomainModel, NetworkClassifier):
    """A classifier for unseen domains, each described by a vector inferred from its rows alone.

    A set encoder gives every domain a Gaussian posterior over z, and z sets the weights of the
    last layer. A prediction so depends on the whole set of rows: never predict in batches, but
    call ``adapt`` once and use what it returns.

    Parameters
    ----------
    n_latent : int, default=2
        K, the length of a domain vector.
    conditioning : {"head", "film"}, default="head"
        With "film", z also scales and shifts the hidden units.
    network : {"auto", "paper", "deep", "conv"}, default="auto"
        The kind of h: one dense layer, two with dropout, or convolutions over square images.
        "auto" is "paper", and "deep" with FiLM.
    n_hidden, encoder_layers, dropout, learning_rate, batch_size : default="auto"
        The width of the dense layers, the depth of η, the dropout rate in h, Adam's rate and the
        rows of a batch. "auto" follows ``network``; the paper's are 100, 1, 0, 0.001 and 512.
    max_epochs : int, default=300
    min_updates : int, default=8
        The fewest updates in an epoch. A small table is passed over several times.
    validation_fraction : float, default=0.2
        The share of each source that chooses the epoch. With 0, the last epoch is kept.
    preprocessing : {"auto", "none", "l2", "standardise"}, default="auto"
    warm_start : bool, default=False
        Whether ``fit`` continues an earlier run, up to ``max_epochs`` in all.
    device : str, default="cpu"
        Or a PyTorch device, such as "cuda".
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    source_domains_ : list of str
    source_posterior_ : Posterior
        ``mean`` and ``std`` of shape (n_sources, n_latent), from all of each source's rows.
    history_ : list of Epoch
    best_epoch_ : int
    validation_score_ : float
        The accuracy of that epoch on the sources' validation rows.

    Examples
    --------
    >>> from zsda_core.datasets.synthetic import turning_moons
    >>> data = turning_moons()
    >>> X, y, sample_domain = data.pack(target="90")
    >>> model = LatentDomainClassifier(max_epochs=100, random_state=0).fit(X, y, sample_domain)
    >>> unseen = data.rows("90")
    >>> model.score(data.X[unseen], data.y[unseen]) > 0.75
    True
    >>> model.posterior(data.X[unseen]).mean.shape
    (2,)
    """


@dataclass(eq=False, repr=False, kw_only=True)
class LatentDomainRegressor(_LatentDomainModel, NetworkRegressor):
    """``LatentDomainClassifier``'s model and parameters, with a Gaussian likelihood.

    The paper's network is here the one for its regression task: 10 hidden units and a two-layer
    η. ``validation_score_`` is an RMSE in the targets' own unit.

    Parameters
    ----------
    scale_targets : bool, default=True
        Whether the network is trained on standardised targets. Predictions are in their own unit.
    """
