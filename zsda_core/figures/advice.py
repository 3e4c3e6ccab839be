"""The advice's ranking of the methods."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.figures import style
from zsda_core.figures.latent_curves import score_axis
from zsda_core.figures.style import CONTRAST, GREY, OURS
from zsda_core.task import Task


def method_scores(task: Task, ranking: pd.DataFrame, chosen: list[str]) -> go.Figure:
    """Each method's score on held-out sources with its 95% interval, best on top."""
    groups = np.select(
        [ranking["method"].isin(chosen), ranking["adapts"]], ["chosen", "adapts"], "does not adapt"
    )
    looks = {"chosen": CONTRAST, "adapts": OURS, "does not adapt": GREY}
    traces = []
    for name, colour in looks.items():
        rows = ranking[groups == name]
        bars = {
            "array": (rows["high"] - rows["score"]).to_numpy(),
            "arrayminus": (rows["score"] - rows["low"]).to_numpy(),
        }
        traces.append(
            {
                "name": name,
                "x": rows["score"].to_numpy(),
                "y": rows.index.to_numpy(),
                "error_x": bars | {"color": colour, "thickness": 1.2, "width": 2},
                "mode": "markers",
                "marker": {"color": colour, "size": 12 if name == "chosen" else 8},
                "hoverinfo": "x",
                "showlegend": len(rows) > 0,
            }
        )
    across = score_axis(task)
    across["title_text"] += " on held-out sources, with its 95% interval"
    downward = style.named_axis("", ranking["label"]) | {"range": [len(ranking) - 0.5, -0.5]}
    return style.figure(traces, across, downward)
