"""The likelihood that suits a network's labels: as it is fitted, and from a model file."""

from typing import Any

import numpy as np

from zsda_core.fitting import TrainingData
from zsda_core.nn.likelihoods import Categorical, Gaussian, Likelihood


def fit_likelihood(data: TrainingData, scale_targets: bool) -> Likelihood:
    if data.classes is not None:
        return Categorical(len(data.classes))
    mean, spread = float(data.labels.mean()), float(data.labels.std()) or 1.0
    return Gaussian(mean, spread, 1.0) if scale_targets else Gaussian(0.0, 1.0, spread)


def encode_targets(labels: np.ndarray, likelihood: Likelihood) -> np.ndarray:
    """Class indices as they are, and numbers as the likelihood takes them."""
    if isinstance(likelihood, Categorical):
        return labels
    return ((labels - likelihood.centre) / likelihood.scale).astype(np.float32)


def stored_gaussian(stored: dict[str, Any]) -> Gaussian:
    centre, *scales = (float(stored[name]) for name in ("centre", "scale", "spread"))
    if not (np.isfinite([centre, *scales]).all() and min(scales) > 0):
        raise ValueError("the targets' centre and scale are not usable")
    return Gaussian(centre, *scales)
