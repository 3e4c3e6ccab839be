"""A latent model's scores and its training, as lines and bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.experiments.few_labels import LabelCurve
from zsda_core.figures import style
from zsda_core.figures.style import CONTRAST, GREY, INK, OURS, Trace, figure
from zsda_core.inspection.latent_space import SetSizes
from zsda_core.inspection.probes import Path
from zsda_core.metrics import Metric
from zsda_core.nn.history import Epoch


def score_axis(metric: Metric) -> dict[str, Any]:
    ticks = {"tickformat": metric.brief_format} if metric.unit else {}
    return {"title_text": metric.label, "hoverformat": metric.chart_format, **ticks}


def short_format(metric: Metric) -> str:
    """For a score inside a cell or on a contour: a whole percentage, or else three digits."""
    return metric.brief_format if metric.unit else metric.chart_format


def _line(name: str, x: Any, y: Any, colour: str = OURS, dash: str = "solid") -> Trace:
    looks = {"mode": "lines", "line": {"color": colour, "dash": dash}, "hoverinfo": "x+y"}
    return {"name": name, "x": np.asarray(x), "y": np.asarray(y), "showlegend": True, **looks}


def _band(name: str, x: list[int], low: Any, high: Any, opacity: float) -> Trace:
    outline = _line(name, x + x[::-1], [*low, *high[::-1]], style.fade(OURS, 0))
    return outline | {"fill": "toself", "fillcolor": style.fade(OURS, opacity), "hoverinfo": "skip"}


def _upright(x: float) -> dict[str, Any]:
    line = {"color": INK, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}


def _cursor_frames(places: Sequence[float]) -> list[dict[str, Any]]:
    return [{"layout": {"shapes": [_upright(float(x))]}} for x in places]


def set_size_scores(metric: Metric, study: SetSizes, size: int | None = None) -> go.Figure:
    """The mean score over the subsets of each size, in the band that holds 80% of them."""
    sizes = study.sizes
    low, high = np.quantile(study.scores, [0.1, 0.9], axis=1)
    band = _band("80% of subsets", sizes, low, high, 0.2)
    across = {"title_text": "rows that z is inferred from", "type": "log", "tickvals": sizes}
    mean = _line("mean", sizes, study.scores.mean(axis=1))
    return figure([band, mean], across, score_axis(metric), shapes=[_upright(size)] if size else [])


def training(
    metric: Metric,
    history: Sequence[Epoch],
    baseline: Sequence[Epoch] = (),
    last_epoch: int | None = None,
    cursor: Sequence[int] = (),
) -> go.Figure:
    """Validation score, likelihood and KL by epoch, with a frame for each epoch in ``cursor``."""
    score = score_axis(metric)
    panels = {
        "validation_score": score
        | {"title_text": f"{score['title_text']} on sources", "domain": [0.55, 1]},
        "log_likelihood": {"title_text": "log-lik.", "domain": [0.27, 0.49]},
        "kl": {"title_text": "KL", "domain": [0, 0.21]},
    }
    traces = []
    for number, field in enumerate(panels, 1):
        panel = {"yaxis": f"y{number}", "showlegend": number == 1}
        ours = [getattr(epoch, field) for epoch in history]
        traces.append(_line("with domain vectors", range(len(history)), ours) | panel)
        if baseline and field != "kl":  # the baseline has no z, and so no KL
            theirs = [getattr(epoch, field) for epoch in baseline]
            traces.append(_line("baseline", range(len(theirs)), theirs, CONTRAST, "dot") | panel)
    first, second, third = (style.AXIS | axis for axis in panels.values())
    across = {"title_text": "epoch", "anchor": "y3", "range": [0, last_epoch or len(history) - 1]}
    return figure(traces, across, first, _cursor_frames(cursor), yaxis2=second, yaxis3=third)


def probe_scores(metric: Metric, path: Path, title: str) -> go.Figure:
    """Both models' scores along a probe, with a frame per stage. Doubtful stages are crossed."""
    doubtful = path.doubtful(metric)
    crossed = _line("not to be trusted", path.amounts[doubtful], path.scores[doubtful])
    crossed |= {"mode": "markers", "marker": {"symbol": "x", "color": INK, "size": 7}}
    traces = [
        _line("adapted", path.amounts, path.scores),
        _line("baseline", path.amounts, path.baseline_scores, CONTRAST, "dot"),
        crossed,
    ]
    frames = _cursor_frames(path.amounts.tolist())
    return figure(traces, {"title_text": title}, score_axis(metric), frames)


def label_scores(
    metric: Metric, ours: LabelCurve, rival: LabelCurve, means: list[float | None] | None
) -> go.Figure:
    """Scores against the number of labels used, with a frame for each, and our 95% band."""
    counts = ours.counts
    low, high = zip(*(each.interval or (np.nan, np.nan) for each in ours.found), strict=True)
    band = _band("95% interval", counts, low, high, 0.15)
    traces = [
        band | {"showlegend": False},
        _line("with domain vectors", counts, [each.score for each in ours.found]),
        _line("plain rival", counts, [each.score for each in rival.found], CONTRAST, "dot"),
    ]
    if means:
        traces.append(_line("the labels' mean", counts, np.array(means, float), GREY, "dash"))
    across = {"title_text": "held-out labels used", "dtick": 1 if len(counts) < 12 else 5}
    return figure(traces, across, score_axis(metric), _cursor_frames(counts))


def ranking(values: pd.Series, title: str) -> go.Figure:
    """Named values as bars, from the top down."""
    bars = {"type": "bar", "orientation": "h", "x": values.to_numpy(), "hoverinfo": "x"}
    downward = style.named_axis("", values.index) | {"autorange": "reversed"}
    return figure([bars | {"marker_color": GREY}], {"title_text": title}, downward)
