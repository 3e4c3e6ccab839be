"""Tables of numbers as pictures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.figures import style
from zsda_core.figures.names import labels
from zsda_core.figures.style import figure

_MOST_ROOMY_LINES = 18


def heat_table(
    values: pd.DataFrame, x: str, y: str, form: str = "d", low_is_good: bool = False
) -> go.Figure:
    """A table as a heat map, with the numbers written in while there is room."""
    small = max(values.shape) <= 12
    lines, columns = (labels(names) for names in (values.index, values.columns))
    cells = {
        "type": "heatmap",
        "z": values.to_numpy(dtype=np.float32),
        "text": [[f"{line} · {column}" for column in columns] for line in lines],
        "hovertemplate": f"%{{text}}: %{{z:{form}}}<extra></extra>",
        "texttemplate": f"%{{z:{form}}}" if small else "",
        "textfont": {"color": style.INK},
        "colorscale": style.WASH,
        "reversescale": low_is_good,
        "showscale": not small,
        "colorbar": {"tickformat": form, **style.COLOUR_BAR},
        **({"zmin": 0, "zmax": values.to_numpy().max()} if form == "d" else {}),
    }
    downward = style.named_axis(y, values.index) | {"autorange": "reversed"}
    if len(values) > _MOST_ROOMY_LINES:
        downward["tickfont"] = {"size": 9}
    return figure([cells], style.named_axis(x, values.columns), downward)
