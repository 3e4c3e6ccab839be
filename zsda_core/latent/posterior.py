"""A domain's posterior, as plain arrays."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Posterior:
    """The diagonal Gaussian q(z | X) of Eq. 3, for one domain or for several.

    Attributes
    ----------
    mean, std : array of shape (n_latent,) or (n_domains, n_latent)

    Examples
    --------
    >>> float(Posterior(np.array([2.0, 0.0]), np.ones(2)).kl)
    2.0
    """

    mean: np.ndarray
    std: np.ndarray

    @property
    def kl(self) -> np.ndarray:
        """Each domain's divergence from the prior N(0, I), in nats."""
        return np.sum((self.mean**2 + self.std**2 - 1) / 2 - np.log(self.std), axis=-1)
