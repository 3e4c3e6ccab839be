"""The advice's ranking of the methods."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from zsda_core.figures import style
from zsda_core.figures.style import CONTRAST, GREY, OURS
from zsda_core.metrics import Metric

# In the column ``method``, the row for the average of the chosen ones.
AVERAGE = "(average)"


def method_scores(metric: Metric, ranking: pd.DataFrame, chosen: list[str]) -> go.Figure:
    """Each method's score on held-out sources with its 95% interval, best on top.

    The colour says whether a method adapts, and a ring that it is chosen.
    """
    ring = {"color": CONTRAST, "size": 16, "symbol": "circle-open", "line": {"width": 2}}
    is_average, adapts = ranking["method"] == AVERAGE, ranking["adapts"]
    traces = [
        _marks("chosen", ranking[ranking["method"].isin(chosen)], ring),
        _with_intervals("adapts", ranking[adapts], OURS),
        _with_intervals("does not adapt", ranking[~adapts & ~is_average], GREY),
    ]
    if is_average.any():
        traces.append(_with_intervals("their average", ranking[is_average], CONTRAST))
    across = {
        "title_text": f"{metric.label} on held-out sources, with its 95% interval",
        "tickformat": metric.brief_format if metric.unit else None,
        "hoverformat": metric.chart_format,
    }
    downward = style.named_axis("", ranking["label"]) | {"range": [len(ranking) - 0.5, -0.5]}
    return style.figure(traces, across, downward)


def _marks(name: str, rows: pd.DataFrame, marker: dict[str, Any]) -> style.Trace:
    return {
        "name": name,
        "x": rows["score"].to_numpy(),
        "y": rows.index.to_numpy(),
        "mode": "markers",
        "marker": marker,
        "hoverinfo": "x",
        "showlegend": len(rows) > 0,
    }


def _with_intervals(name: str, rows: pd.DataFrame, colour: str) -> style.Trace:
    bars = {
        "array": (rows["high"] - rows["score"]).to_numpy(),
        "arrayminus": (rows["score"] - rows["low"]).to_numpy(),
        "color": colour,
        "thickness": 1.2,
        "width": 2,
    }
    return _marks(name, rows, {"color": colour, "size": 8}) | {"error_x": bars}
