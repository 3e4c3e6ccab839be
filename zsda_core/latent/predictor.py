"""The fixed predictor of one domain."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.metaestimators import available_if

from zsda_core.latent import inference
from zsda_core.latent.posterior import Posterior
from zsda_core.nn.devices import tensor_for, to_array

if TYPE_CHECKING:
    from zsda_core.latent.domain_vectors import LatentEstimator


@dataclass(frozen=True, eq=False)
class DomainPredictor:
    """One domain's fixed predictor, from ``adapt`` or ``at``. It treats each row on its own.

    Attributes
    ----------
    posterior : Posterior
        The domain's; from ``at``, the point itself with a ``std`` of zero.
    points : array of shape (n_points, n_latent)
        The values of z that predictions are averaged over.
    pooled_share : float
        For the mixed model with few sources: the weight of its pooled network in that average.

    References
    ----------
    Kumagai and Iwata (2018), Eq. 7.

    Examples
    --------
    >>> from zsda_core import LatentDomainClassifier
    >>> X, y = [[0.0], [0.1], [0.9], [1.0]], ["low", "low", "high", "high"]
    >>> predictor = LatentDomainClassifier(max_epochs=50, random_state=0).fit(X, y).adapt(X)
    >>> predictor.points.shape
    (10, 2)
    """

    _model: "LatentEstimator"
    posterior: Posterior
    points: np.ndarray
    pooled_share: float = 0.0

    @property
    def classes_(self) -> np.ndarray:
        return np.asarray(self._model.classes_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """A class or a number for each row, of shape (n_rows,)."""
        return np.asarray(self._model._decide(self._expectations(X)))

    @available_if(lambda self: is_classifier(self._model))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each row's class probabilities, of shape (n_rows, n_classes)."""
        return self._expectations(X)

    def _expectations(self, X: ArrayLike) -> np.ndarray:
        network, x = self._model._read(X)
        expected = inference.predict(network, x, tensor_for(network, self.points))
        if self.pooled_share:
            expected = expected.lerp(inference.predict_pooled(network, x), self.pooled_share)
        return to_array(expected)
