"""What a model does on one domain, for the pictures in assets/web/live/behaviour.

Each kind of picture has its ``drawing``, which stays as it is, and rows that are ``asked`` of the
model. The browser evaluates those at each z. ``shown`` is what Python makes of them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from zsda_core.experiments.evaluation import features_for
from zsda_core.figures import images, samples, style
from zsda_core.figures.regions import Canvas, Labels
from zsda_core.latent.predictor import DomainPredictor
from zsda_core.methods.protocols import VectorModel

_BINS, _MOST_CLASSES = 20, 150


@dataclass(frozen=True, eq=False)
class Picture:
    """Answers under sample images, or a regression curve."""

    drawing: dict[str, Any]
    asked: Any
    labels: Labels

    def shown(self, predictor: DomainPredictor) -> np.ndarray:
        return self.labels.numbers(predictor.predict(self.asked))


class Regions(Picture):
    def shown(self, predictor: DomainPredictor) -> np.ndarray:
        return predictor.predict_proba(self.asked).astype(np.float32)


class Shares(Picture):
    """The share of the rows that gets each class, or a target in each range."""

    def shown(self, predictor: DomainPredictor) -> np.ndarray:
        return _shares(super().shown(predictor), self.drawing["edges"])


def picture(model: VectorModel, labels: Labels, domain: str) -> Picture:
    """Its regions or curve, its answers for sample images, or else the shares of its answers."""
    data = labels.data
    rows = data.rows(domain)
    if samples.is_flat(data):
        return _flat(model, labels, rows)
    if images.has_images(data):
        rows = samples.examples(data, domain, 20 if data.thumbnails is None else 12)
        sheet = images.sheet(data, rows, len(rows)).url
        drawing = {"kind": "images", "sheet": sheet, "truth": labels.truth(rows)}
        return Picture(drawing, features_for(model, data, rows), labels)
    X, truth = features_for(model, data, rows), labels.truth(data.labelled_rows(domain))
    if labels.classes is None:
        edges = np.histogram_bin_edges(np.concatenate([truth, model.predict(X)]), _BINS)
    else:
        edges = np.linspace(0, len(labels.classes), min(len(labels.classes), _MOST_CLASSES) + 1)
    return Shares({"kind": "shares", "edges": edges, "truth": _shares(truth, edges)}, X, labels)


def _flat(model: VectorModel, labels: Labels, rows: np.ndarray) -> Picture:
    data, canvas = labels.data, Canvas.around(labels.data)
    rows = style.sample_rows(rows if labels.classes is not None else rows[data.labelled[rows]])
    drawing = {"axes": canvas.axes, "places": canvas.places(rows), "truth": labels.truth(rows)}
    if labels.classes is None:
        return Picture(drawing | {"kind": "curve"}, canvas.grid(model), labels)
    drawing |= {"kind": "regions", "crowd": canvas.crowd()}
    return Regions(drawing, canvas.grid(model), labels)


def _shares(numbers: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A number beyond the edges counts towards the nearest range."""
    counts, _ = np.histogram(numbers.clip(edges[0], edges[-1]), edges)
    return counts / max(len(numbers), 1)
