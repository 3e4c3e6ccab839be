"""Tilted digits in the browser: test digits under a dial, and pads on which to write one's own."""

from collections.abc import Sequence

import numpy as np
from plotly.colors import sample_colorscale

from zsda_core.datasets import digits
from zsda_core.figures.parts import Dragged, Live, as_json
from zsda_core.figures.style import ORDERED
from zsda_core.figures.weights import weights_of
from zsda_core.inspection import latent_space
from zsda_core.inspection.probes import Path
from zsda_core.views.cache import shared
from zsda_core.views.lessons.exhibit import Facts
from zsda_core.views.vectors.facts import of_rotation
from zsda_core.views.vectors.ready_models import TILTED, ready
from zsda_core.views.vectors.training import Models

# The dial goes well past the sources, to where both networks fail. Scores are measured every 7.5°.
DIAL_LIMITS = [(-135, 135)]
_MEASURED_TILTS = np.linspace(-135, 135, 37)
_FIRST_TILT = 60
_N_HANDS = 8


def _models() -> Models:
    return ready("between", TILTED)


@shared
def _path() -> Path:
    """The test digits' vector, and each network's accuracy on them, at each measured tilt."""
    latent, baseline = _models().latent, _models().baseline
    posteriors, ours, theirs = [], [], []
    for tilt in _MEASURED_TILTS:
        X, y = digits.turned_digits(tilt, digits.TEST_DIGITS)
        posteriors.append(latent.posterior(X))
        ours.append(np.mean(latent.predict(X) == y))
        theirs.append(np.mean(baseline.predict(X) == y))
    return Path(_MEASURED_TILTS, latent_space.stack(posteriors), np.array(ours), np.array(theirs))


def hands() -> np.ndarray:
    """Line n has the n-th test digit of each class, however well or badly it is read."""
    labels = digits.mnist()[1][digits.TEST_DIGITS]
    return np.array([np.flatnonzero(labels == digit)[:_N_HANDS] for digit in range(10)]).T


def _usual_lean() -> float:
    """The median slant of the training digits' ink, in degrees. MNIST's writers lean right."""
    images = digits.mnist()[0][digits.TRAINING_DIGITS]
    places = np.indices(images.shape[1:]).reshape(2, -1)
    spreads = np.array([np.cov(places, aweights=image.ravel()) for image in images])
    return float(np.degrees(np.median(np.arctan(spreads[:, 0, 1] / spreads[:, 0, 0]))))


def overall() -> dict[str, float]:
    """Each network's accuracy over the tilts between the sources."""
    path, between = _path(), np.isin(_MEASURED_TILTS, digits.TILTS_BETWEEN)
    return {
        "adapted": path.scores[between].mean(),
        "baseline": path.baseline_scores[between].mean(),
    }


def facts() -> Facts:
    return {**overall(), **of_rotation(_models().latent, _path())}


@shared
def _stored() -> str:
    model, path = _models().latent, _path()
    images, labels = (array[digits.TEST_DIGITS] for array in digits.mnist())
    rows = hands().ravel()
    tilts = [int(name) for name in model.source_domains_]
    colours = sample_colorscale(ORDERED, np.linspace(0, 1, len(tilts)))
    means = model.source_posterior_.mean.tolist()
    scores = {"adapted": path.scores, "baseline": path.baseline_scores}
    return as_json(
        {
            "networks": {"adapted": weights_of(model), "baseline": weights_of(_models().baseline)},
            "sources": {"tilts": tilts, "means": means, "colours": colours},
            "images": images[rows].reshape(len(rows), -1),
            "labels": labels[rows],
            "scores": {"tilts": path.amounts, "count": len(labels), **scores},
            "overall": overall(),
            "tilt": _FIRST_TILT,
            "usualLean": _usual_lean(),
        }
    )


def demonstration(tilt: Sequence[float] | None = None, is_writing: bool = False) -> Live:
    """With no ``tilt``, the dial turns by itself until it is touched."""
    label = "Tilted digits, as read with adaptation and without"
    dial = Dragged("tilt", DIAL_LIMITS, tilt)
    key, opening = "pads" if is_writing else "dial", as_json({"isWriting": is_writing})
    return Live("digits", _stored(), key, label, 430, dial, opening)
