"""The attributes of domains, ranked by how well the map explains them."""

from collections.abc import Sequence

import plotly.graph_objects as go

from zsda_core.figures import names, style
from zsda_core.inspection.explanations import EXPLAINS, Explanation


def ranking(found: Sequence[Explanation]) -> go.Figure:
    """A bar from chance towards perfect for each, grey unless it explains, and the rival's mark."""

    def shown(share: float | None) -> float | None:
        return None if share is None else max(share, 0)

    facts = [
        f"{each.measure} {each.text(each.score)}, chance {each.text(each.chance)}, "
        f"rival {each.text(each.rival)}"
        for each in found
    ]
    shared = {"y": list(range(len(found))), "hovertext": facts, "hoverinfo": "text"}
    colours = [style.OURS if each.verdict == EXPLAINS else style.GREY for each in found]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [shown(each.share) for each in found],
        "marker": {"color": colours},
        "width": 0.55,
    }
    rival = {
        "mode": "markers",
        "name": "plain rival",
        "x": [shown(each.share_of(each.rival)) for each in found],
        "marker": {"symbol": "line-ns", "size": 22, "line": {"color": style.CONTRAST, "width": 3}},
        "cliponaxis": False,
        "showlegend": any(each.rival is not None for each in found),
    }
    key = style.key_entry("predicted from z", symbol="square", color=style.OURS)
    ticks = {"tickvals": [0, 0.5, 1], "ticktext": ["chance", "halfway", "perfect"]}
    downward = style.named_axis("", names.clipped(each.name for each in found))
    return style.figure(
        [bars | shared, key, rival | shared],
        {"range": [0, 1.03], **ticks},
        downward | {"range": [len(found) - 0.5, -0.5]},
    )
