"""One fitted subspace: its rows, its spectrum and its directions."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import clouds, style
from zsda_core.figures.clouds import at
from zsda_core.inspection.layouts import Drawn, Layout
from zsda_core.inspection.slpp_effect import tell_classes_apart

_LEAST_EIGENVALUE = 1e-6
_DIRECTIONS_A_LINE = 6


def rows_and_means(
    data: DomainDataset,
    drawn: Drawn,
    layout: Layout,
    classes: np.ndarray,
    by_domain: bool = False,
    titles: Sequence[str] = (),
    start: Layout | None = None,
) -> go.Figure:
    """Source rows as squares, target rows as circles, and the means of ``classes``.

    With ``start``, a layout of the same rows, there are two frames: that, and then ``layout``.
    """
    paint = clouds.by_domain if by_domain else clouds.by_class
    source, target = np.split(layout.places, [len(drawn.source)])
    plain_means = {"color": style.PAPER} if by_domain else {}
    traces = [
        clouds.source_points(data, drawn.source, **paint(data, drawn.source)) | at(source),
        clouds.row_points("target", data, drawn.target, **paint(data, drawn.target)) | at(target),
        clouds.mean_points(data, classes, **plain_means) | at(layout.means),
        clouds.source_key(),
        *([style.key_entry("target rows")] if len(target) else []),
        clouds.mean_key(),
        *(clouds.domain_key(data, drawn.rows) if by_domain else []),
    ]
    if start is None:
        return clouds.cloud_figure(traces, [layout], titles)
    frames = [
        {"data": [*map(at, np.split(stage.places, [len(drawn.source)])), at(stage.means)]}
        for stage in (start, layout)
    ]
    return clouds.cloud_figure(traces, [start, layout], titles, frames)


def spectrum(eigenvalues: np.ndarray) -> go.Figure:
    """The eigenvalues of Eq. 5 on a log scale, with a line at 1."""
    numbers = np.arange(1, len(eigenvalues) + 1)
    curve = {
        "uid": "eigenvalues",
        "x": numbers,
        "y": np.maximum(eigenvalues, _LEAST_EIGENVALUE),
        "mode": "lines+markers",
        "line": {"color": style.GREY, "width": 1},
        "marker": {
            "color": np.where(tell_classes_apart(eigenvalues), style.OURS, style.GREY),
            "size": 7,
        },
        "hovertemplate": "eigenvector %{x}: λ = %{y:.3g}<extra></extra>",
    }
    one = {
        "x": [0.5, len(numbers) + 0.5],
        "y": [1, 1],
        "mode": "lines",
        "line": {"color": style.GREY, "dash": "dot", "width": 1},
        "hoverinfo": "skip",
    }
    whole = {"dtick": 1} if len(numbers) <= 20 else {}
    return style.figure(
        [one, curve],
        {"title_text": "eigenvector", "showgrid": False, "range": one["x"], **whole},
        {"title_text": "eigenvalue λ", "type": "log", "dtick": 1},
    )


def directions(components: np.ndarray, shape: tuple[int, int]) -> go.Figure:
    """Each row of ``components`` as a numbered image of pixel weights, on a scale of its own."""
    peaks = np.abs(components).max(axis=1, keepdims=True)
    tiles = (components / np.where(peaks, peaks, 1)).reshape(-1, *shape)
    head, gap = math.ceil(shape[0] / 3), math.ceil(shape[1] / 8)
    room = [(0, -len(tiles) % _DIRECTIONS_A_LINE), (head, 0), (0, gap)]
    padded = np.pad(tiles, room, constant_values=np.nan)
    _, height, width = padded.shape
    mosaic = np.vstack(
        [np.hstack(line) for line in padded.reshape(-1, _DIRECTIONS_A_LINE, height, width)]
    )
    line, column = np.divmod(np.arange(len(tiles)), _DIRECTIONS_A_LINE)
    weights = {
        "uid": "directions",
        "type": "heatmap",
        "z": mosaic.astype(np.float32),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#c44e00"], [0.5, "#f0f0f0"], [1, "#1f63a8"]],
        "showscale": False,
        "hoverinfo": "skip",
    }
    numbers = {
        "x": column * width + (shape[1] - 1) / 2,
        "y": line * height + head / 2 - 0.3,
        "mode": "text",
        "text": [str(i + 1) for i in range(len(tiles))],
        "hoverinfo": "skip",
    }
    fixed = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return style.figure(
        [weights, numbers],
        {**fixed, "range": [-0.5, mosaic.shape[1] - 0.5]},
        {**fixed, "range": [mosaic.shape[0] - 0.5, -0.5], "scaleanchor": "x"},
    )
