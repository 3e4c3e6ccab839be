"""What is drawn over the map of domains: marks, shading, a path, other fits, earlier epochs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import style
from zsda_core.figures.domain_map import (
    MOST_CONTOURS,
    DomainMap,
    Window,
    contour_trace,
    domain_traces,
    map_epoch,
    map_figure,
    xy,
)
from zsda_core.figures.latent_curves import short_format
from zsda_core.figures.style import GREY, INK, Trace
from zsda_core.inspection import latent_space
from zsda_core.inspection.refits import align
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import VectorModel
from zsda_core.metrics import Metric


def marks(uid: str, places: ArrayLike, name: str = "", **marker: Any) -> Trace:
    """Points over the map, with an entry in its key if they have a ``name``."""
    looks = {"mode": "markers", "marker": {"color": INK, **marker}, "hoverinfo": "skip"}
    return {"uid": uid, **xy(np.asarray(places)), "name": name, "showlegend": bool(name), **looks}


def cross(place: Sequence[float], name: str) -> Trace:
    line = {"color": INK, "width": 2}
    return marks("cross", [place], name, symbol="cross-thin", size=18, line=line)


def landscape(window: Window, scores: np.ndarray, metric: Metric, vector: ArrayLike) -> list[Trace]:
    """Scores of shape (n_up, n_across) that fill ``window``, and a star at their peak.

    Of equal peaks, as on a plateau, the star marks the one nearest to the place ``vector``.
    """
    x, y = (np.linspace(*side, n) for side, n in zip(window, scores.shape[::-1], strict=True))
    best = scores.max() if metric.higher_is_better else scores.min()
    rows, columns = np.nonzero(scores == best)
    peaks = np.column_stack([x[columns], y[rows]])
    peak = peaks[[np.linalg.norm(peaks - np.asarray(vector), axis=1).argmin()]]
    name = "peak" if len(peaks) == 1 else f"nearest of {len(peaks)} equal peaks"
    form = short_format(metric)
    heat = {
        "type": "contour",
        "uid": "landscape",
        "zorder": -1,
        "x": x,
        "y": y,
        "z": scores.astype(np.float32),
        "colorscale": [[0, style.fade(GREY, 0)], [1, style.fade(GREY, 0.3)]],
        "reversescale": not metric.higher_is_better,
        "showscale": False,
        "ncontours": 10,
        "contours": {
            "coloring": "heatmap",
            "showlabels": True,
            "labelformat": form,
            "labelfont_color": INK,
        },
        "line": {"color": GREY, "width": 0.5},
        "hovertemplate": f"held-out score %{{z:{form}}}<extra></extra>",
    }
    return [heat, marks("peak", peak, name, symbol="star", size=12)]


def replay_figure(
    atlas: DomainMap, model: VectorModel, epochs: Sequence[int], data: DomainDataset
) -> go.Figure:
    """The sources' posteriors with a frame for each of ``epochs``, beside the prior."""
    stages = [map_epoch(model, n, data, atlas.plane).thinned(MOST_CONTOURS) for n in epochs]
    origin = np.zeros((1, len(atlas.plane.axes)))
    ring = replace(stages[0], posterior=Posterior(origin, origin + 1)).contours(0, [1])
    prior = {
        **xy(ring),
        "mode": "lines",
        "line": {"color": GREY, "dash": "dot"},
        "hoverinfo": "skip",
    }
    frames = [
        {
            "data": [{"x": t["x"], "y": t["y"]} for t in traces],
            "traces": list(range(1, len(traces) + 1)),
        }
        for traces in map(domain_traces, stages)
    ]
    window = stages[-1].window(ring, *(stage.places for stage in stages))
    return map_figure(
        stages[-1], [prior | {"name": "prior (1σ)", "showlegend": True}], window, frames
    )


def path_figure(
    atlas: DomainMap, means: np.ndarray, labels: Sequence[str], name: str = "the probe"
) -> go.Figure:
    """A path, with a frame for each stage of it. ``name`` is that of the cross which follows it."""
    places = atlas.plane.project(means)
    path = marks("path", places, "path", size=4) | {
        "mode": "lines+markers",
        "line": {"color": INK, "width": 1},
        "hovertext": list(labels),
        "hoverinfo": "text",
    }
    frames = [{"data": [xy(place[None])], "traces": [0]} for place in places]
    return map_figure(atlas, [cross(places[0], name), path], atlas.window(places), frames)


def labels_figure(atlas: DomainMap, posteriors: Sequence[Posterior]) -> go.Figure:
    """One domain's posterior as labels come, with a frame for each of ``posteriors``."""
    moving = replace(atlas, posterior=latent_space.stack(posteriors))
    lines = [moving.contours(i) for i in range(len(posteriors))]
    contour = contour_trace("given-labels", lines[-1], style.CONTRAST, False, 0.3)
    contour["line"]["width"] = 2.5
    frames = [
        {"data": [xy(line), xy(place[None])], "traces": [0, 1]}
        for line, place in zip(lines, moving.places, strict=True)
    ]
    over = [contour, cross(moving.places[-1], "given the labels")]
    return map_figure(atlas, over, atlas.window(moving.places), frames)


def refits_figure(atlas: DomainMap, refits: dict[str, np.ndarray]) -> go.Figure:
    """Other fits' means for the same domains, each aligned to this one's."""
    symbols = ("square-open", "triangle-up-open", "x-thin-open")
    places = {
        name: atlas.plane.project(align(means, atlas.posterior.mean))
        for name, means in refits.items()
    }
    over = [
        marks(f"refit{i}", place, name, color=atlas.colours, symbol=symbols[i % 3], size=10)
        for i, (name, place) in enumerate(places.items())
    ]
    return map_figure(atlas, over, atlas.window(*places.values()))
