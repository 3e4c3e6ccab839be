"""What the model at a point of the latent space does on one domain."""

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.figures import images, names, samples, style
from zsda_core.figures.regions import Canvas
from zsda_core.methods.protocols import VectorModel

LABEL = "Its predictions in the chosen domain"


def figure(
    model: VectorModel, data: DomainDataset, rows: np.ndarray, points: np.ndarray
) -> go.Figure:
    """Its regions or curve, its answers for sample images, or else how often it gives each label.

    ``rows`` are of one domain. Several ``points``, of shape (n_points, K), become frames.
    """
    if samples.is_flat(data):
        return _regions(model, data, style.sample_rows(rows), points)
    if images.has_images(data):
        count = 20 if data.thumbnails is None else 12
        shown = samples.examples(data, data.domain[rows[0]], count)
        return answers(model, data, shown.reshape(2, -1), points)
    predicted = model.predict_at(features_for(model, data, rows), points)
    return _against_truth(data, rows, predicted)


def answers(
    model: VectorModel, data: DomainDataset, rows: np.ndarray, points: np.ndarray
) -> go.Figure:
    """Images of ``rows``, of shape (n_lines, n_columns), with the answers at each of ``points``."""
    predicted = model.predict_at(features_for(model, data, rows.ravel()), points)
    return samples.answers(data, rows, predicted)


def _regions(
    model: VectorModel, data: DomainDataset, rows: np.ndarray, points: np.ndarray
) -> go.Figure:
    canvas, predictors = Canvas.around(data), [model.at(z) for z in points]
    regions = [canvas.paint(predictor) for predictor in predictors]
    if data.classes is None or len(data.classes) <= 2:
        return canvas.figure(regions, rows)
    labels = [canvas.region_names(predictor) for predictor in predictors]
    picture = canvas.figure(regions, rows, labels[-1])
    for frame, words in zip(picture.frames, labels, strict=False):  # one point has no frame
        frame.data = (*frame.data, {key: words[key] for key in ("x", "y", "text")})
        frame.traces = (0, 2)  # the regions and their names; the rows between them stay
    return picture


def _against_truth(data: DomainDataset, rows: np.ndarray, predicted: np.ndarray) -> go.Figure:
    """How many rows get each class, beside how many have it; or the spread of both, for numbers.

    Several lines of predictions become frames.
    """
    lines = [*np.atleast_2d(predicted), data.y[rows[data.labelled[rows]]]]
    if data.task == "regression":
        edges = np.histogram_bin_edges(np.concatenate(lines).astype(float), 20)
        places, across = (edges[1:] + edges[:-1]) / 2, {"title_text": "label"}
        counts = [np.histogram(values.astype(float), edges)[0] for values in lines]
    else:
        classes = np.unique(np.concatenate(lines))
        places, across = np.arange(len(classes)), style.named_axis("", names.clipped(classes), 16)
        codes = (np.searchsorted(classes, values) for values in lines)
        counts = [np.bincount(each, minlength=len(classes)) for each in codes]
    *guessed, true = counts
    bar = {"type": "bar", "x": places, "showlegend": True}
    bars = [
        bar | {"name": "predicted", "y": guessed[-1], "marker_color": style.OURS},
        bar | {"name": "true", "y": true, "marker_color": style.GREY},
    ]
    frames = [{"data": [{"type": "bar", "y": count}]} for count in guessed]
    return style.figure(bars, across, {"title_text": "rows"}, frames if len(frames) > 1 else [])
