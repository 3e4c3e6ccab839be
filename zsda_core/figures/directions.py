"""What changes between two domains: in their rows, and in the rule along the line between them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import names, style

_MOST_BARS = 8


def largest(stages: pd.DataFrame, title: str, form: str = "") -> go.Figure:
    """Bars for the columns that end furthest from zero. Several lines become frames."""
    order = np.argsort(-stages.iloc[-1].abs().to_numpy(), kind="stable")[:_MOST_BARS]
    values = stages.to_numpy(float)[:, order]
    bars = {"type": "bar", "orientation": "h", "x": values[-1], "hoverinfo": "x", "width": 0.6}
    frames = [{"data": [{"type": "bar", "x": line}]} for line in values]
    across = {"title_text": title, "range": style.span(np.append(values, 0)), "tickformat": form}
    downward = style.named_axis("", names.clipped(stages.columns[order]))
    return style.figure(
        [bars | {"marker_color": style.OURS}],
        across | {"zeroline": True},
        downward | {"range": [max(len(order), 3) - 0.5, -0.5]},
        frames if len(frames) > 1 else [],
        margin={"t": 4},
    )


def mean_images(data: DomainDataset, domains: Sequence[str]) -> go.Figure:
    means = [
        data.X[data.rows(name)].mean(axis=0).reshape(data.image_shape or ()) for name in domains
    ]
    width = means[0].shape[1]
    greys = {"colorscale": [[0, "#000"], [1, "#fff"]], "showscale": False, "hoverinfo": "skip"}
    middles = (np.arange(len(means)) + 0.5) * width - 0.5
    ticks = {"tickvals": middles, "ticktext": names.labels(domains), "constrain": "domain"}
    return style.figure(
        [{"type": "heatmap", "z": np.hstack(means), **greys}],
        ticks | {"showgrid": False},
        {"visible": False, "autorange": "reversed", "scaleanchor": "x", "constrain": "domain"},
        margin={"t": 4},
    )


def moved_predictions(predicted: np.ndarray) -> go.Figure:
    """Each row's number at the start, against that at each point, with a frame for each."""
    ends = style.span(predicted)
    same = {"x": ends, "y": ends, "mode": "lines", "line": {"color": style.GREY, "dash": "dot"}}
    dots = {"x": predicted[0], "y": predicted[-1], "mode": "markers", "hoverinfo": "x+y"}
    return style.figure(
        [dots | {"marker": {"color": style.OURS, "size": 4}}, same | {"hoverinfo": "skip"}],
        {"title_text": "prediction at the start", "range": ends},
        {"title_text": "prediction here", "range": ends},
        [{"data": [{"y": line.astype(np.float32)}], "traces": [0]} for line in predicted],
        margin={"t": 4},
    )
