"""The mixed model's estimators: domain vectors that do little harm, and learn from a few labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch import Generator, Tensor, nn

from zsda_core.latent import inference
from zsda_core.latent.domain_vectors import LatentEstimator
from zsda_core.latent.mixed_model import MixedModel
from zsda_core.latent.mixed_posterior import MIN_SOURCES
from zsda_core.latent.model import LatentArchitecture
from zsda_core.latent.posterior import Posterior
from zsda_core.nn.devices import in_chunks, tensor_for, to_array
from zsda_core.nn.rows import TrainingRows
from zsda_core.nn.training import Assessment
from zsda_core.predicting import Classifier, Regressor


@dataclass(eq=False, repr=False, kw_only=True)
class MixedEstimator(LatentEstimator):
    max_epochs: int = 50
    # No parameters here: the mixed model has neither FiLM nor a learned η.
    conditioning: str = field(default="head", init=False)
    encoder: str | nn.Module = field(default="auto", init=False)

    _usual_network = "small"

    def _build(self, generator: Generator) -> MixedModel:
        assert isinstance(self._architecture, LatentArchitecture)
        return MixedModel(self._architecture, self._likelihood, generator)

    def _start(self, network: MixedModel, rows: TrainingRows) -> None:
        self._noise = inference.fixed_noise(self._seed, int(self.n_latent))
        x = tensor_for(network, rows.X)
        network.source_moments.copy_(inference.mean_eta_by_domain(network, x, rows.domain))

    def _assessor(self, rows: TrainingRows) -> Callable[[MixedModel], Assessment]:
        x, y, domain = (
            torch.tensor(part[rows.held_back], device=self.device)
            for part in (rows.X, rows.y, rows.domain)
        )

        def assess(network: MixedModel) -> Assessment:
            sources = inference.as_posterior(network.sources())
            details = {"kl": float(sources.kl.mean()), "means": sources.mean, "stds": sources.std}
            if len(y) == 0:
                return Assessment(math.nan, details)
            if network.pooled is not None and len(network.means) < MIN_SOURCES:
                # It is sure to be the network that a new domain gets, so it chooses the epoch.
                outputs = [network.pooled(rows) for rows in in_chunks(x)]
            else:
                outputs = list(map(network.outputs, in_chunks(x), in_chunks(network.means[domain])))
            return Assessment(network.likelihood.score(torch.cat(outputs), y), details)

        return assess

    def _trained(self, precision: torch.dtype) -> MixedModel:
        network: MixedModel = super()._trained(precision)
        network.q.fit(network.source_moments, network.sources())
        return network

    @property
    def _falls_back(self) -> bool:
        """Whether a domain with no labels gets the pooled network."""
        return self.module_.pooled is not None and not self.module_.q.is_informed

    def _expect(self, network: Any, x: Tensor, codes: np.ndarray) -> Tensor:
        if self._falls_back:
            return inference.predict_pooled(network, x)
        return super()._expect(network, x, codes)

    def _pooled_share(self, network: Any, x: Tensor, y: np.ndarray, log_evidence: float) -> float:
        """With labels, the two networks are weighed by how well each explains them."""
        if not self._falls_back or len(y) == 0:
            return float(self._falls_back)
        expected = to_array(inference.predict_pooled(network, x))
        return float(expit(self._log_likelihood(expected[None], y)[0] - log_evidence))

    def _label_noise(self) -> float:
        return self._training_noise()

    def _source_posterior(self, rows: TrainingRows | None) -> Posterior:
        return inference.as_posterior(self.module_.sources())


class MixedDomainClassifier(Classifier, MixedEstimator):
    """One shared network, with a small departure from it for each domain.

    It is used as ``LatentDomainClassifier`` is. A new domain's vector is guessed from its columns'
    means and spreads, but only as far as that works for sources that are left out. Otherwise the
    posterior stays wide, and ``adapt(X, y)`` narrows it with a few labels. With fewer than ten
    sources and nothing known of z, it predicts by a plain network of the pooled sources.

    Parameters
    ----------
    n_latent : int, default=2
    network : {"auto", "small", "paper", "deep", "conv"} or torch.nn.Module, default="auto"
        "auto" is "small". The other parameters are ``BaselineClassifier``'s.
    max_epochs : int, default=50

    Attributes
    ----------
    source_posterior_ : Posterior
        Learned from each source's labels, so it differs from ``posterior`` of the same rows.

    References
    ----------
    Laird and Ware (1982), "Random-Effects Models for Longitudinal Data", for mixed models.
    ``zsda_core/latent/mixed_model.py`` states this one.

    Examples
    --------
    >>> from zsda_core import load_dataset
    >>> data = load_dataset("vowels")
    >>> speaker = data.domain_names[-1]
    >>> model = MixedDomainClassifier(random_state=0).fit(*data.pack(target=speaker))
    >>> model.score(data.X[data.rows(speaker)], data.y[data.rows(speaker)]) > 0.75
    True
    """


@dataclass(eq=False, repr=False, kw_only=True)
class MixedDomainRegressor(Regressor, MixedEstimator):
    """``MixedDomainClassifier``'s model and parameters, with a Gaussian likelihood.

    Examples
    --------
    Three sites differ by an offset that their rows do not show. One label finds a fourth's.

    >>> X = np.tile(np.linspace(0, 1, 40), 3)[:, None]
    >>> site = np.repeat([0, 1, 2], 40)
    >>> model = MixedDomainRegressor(random_state=0).fit(X, X[:, 0] + 2.0 * site, site)
    >>> predictor = model.adapt([[0.0], [1.0]], [3.0, np.nan])
    >>> predictor.predict([[1.0]]).round().tolist()
    [4.0]
    """

    scale_targets: bool = True
