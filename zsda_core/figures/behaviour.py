"""What the model at a point of the latent space does on one domain."""

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.figures import images, samples, style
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
    return samples.against_truth(data, rows, predicted)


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
    names = [canvas.region_names(predictor) for predictor in predictors]
    picture = canvas.figure(regions, rows, names[-1])
    for frame, words in zip(picture.frames, names, strict=False):  # one point has no frame
        frame.data = (*frame.data, {key: words[key] for key in ("x", "y", "text")})
        frame.traces = (0, 2)
    return picture
