"""A shift report's figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import style, tables
from zsda_core.figures.style import CONTRAST, OURS


def separation(auc: pd.DataFrame) -> go.Figure:
    """Each pair's AUC, from clear at 0.5 to dark at 1."""
    matrix = tables.heat_table(auc.round(2), "", "", ".2f")
    return matrix.update_traces(zmin=0.5, zmax=1)


def distributions(
    data: DomainDataset, column: int, title: str, domains: Sequence[str], targets: Sequence[str]
) -> go.Figure:
    """One feature in each domain: the median, the middle half, and the middle nine tenths."""
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    values = pd.Series(data.X[:, column]).groupby(data.domain)
    quantiles = values.quantile(shares).unstack().loc[list(domains)].sort_values(0.5)
    fields = ("lowerfence", "q1", "median", "q3", "upperfence")
    places, held_out = np.arange(len(quantiles)), quantiles.index.isin(targets)
    boxes = [
        {"type": "box", "name": name, "x": places[part], "showlegend": True}
        | {"line": {"color": colour, "width": 1.5}}
        | dict(zip(fields, quantiles[part].to_numpy().T, strict=True))
        for name, colour, part in (("source", OURS, ~held_out), ("held out", CONTRAST, held_out))
        if part.any()
    ]
    across = style.named_axis("", quantiles.index, 24)
    return style.figure(boxes, across, {"title_text": style.text(title)})
