"""A latent model's scores and its training, as lines and bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.experiments.few_labels import LabelCurve
from zsda_core.figures import style
from zsda_core.figures.style import CONTRAST, GREY, INK, OURS, Trace, figure, texts
from zsda_core.inspection.latent_space import SetSizes
from zsda_core.inspection.probes import Path
from zsda_core.nn.history import Epoch
from zsda_core.task import Task


def score_axis(task: Task) -> dict[str, Any]:
    if task == "classification":
        return {"title_text": "accuracy", "tickformat": ".0%", "hoverformat": ".1%"}
    return {"title_text": "RMSE", "hoverformat": ".3g"}


def _line(name: str, x: Any, y: Any, colour: str = OURS, dash: str = "solid") -> Trace:
    looks = {"mode": "lines", "line": {"color": colour, "dash": dash}, "hoverinfo": "x+y"}
    return {"name": name, "x": np.asarray(x), "y": np.asarray(y), "showlegend": True, **looks}


def _upright(x: float) -> dict[str, Any]:
    line = {"color": INK, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}


def _cursor_frames(places: Sequence[float]) -> list[dict[str, Any]]:
    return [{"layout": {"shapes": [_upright(float(x))]}} for x in places]


def domain_scores(
    task: Task, scores: pd.Series, held_out: np.ndarray, colours: list[str]
) -> go.Figure:
    """A bar per domain. Those of held-out domains are hatched."""
    accuracy = task == "classification"
    bars = {
        "type": "bar",
        "uid": "scores",
        "y": scores.to_numpy(),
        "hovertext": texts(scores.index),
        "hoverinfo": "text+y",
        "texttemplate": ("%{y:.0%}" if accuracy else "%{y:.2f}") if len(scores) <= 10 else "",
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": colours, "pattern_shape": np.where(held_out, "/", "").tolist()},
    }
    up = score_axis(task) | ({"range": [0, 1]} if accuracy else {})
    return figure([bars], style.named_axis("", scores.index, 12), up, margin={"t": 16})


def set_size_scores(task: Task, study: SetSizes, size: int | None = None) -> go.Figure:
    """The mean score over the subsets of each size, in the band that holds 80% of them."""
    sizes, (low, high) = study.sizes, np.quantile(study.scores, [0.1, 0.9], axis=1)
    band = _line("80% of subsets", sizes + sizes[::-1], [*low, *high[::-1]], style.fade(OURS, 0))
    band |= {"fill": "toself", "fillcolor": style.fade(OURS, 0.2), "hoverinfo": "skip"}
    across = {"title_text": "rows that z is inferred from", "type": "log", "tickvals": sizes}
    mean = _line("mean", sizes, study.scores.mean(axis=1))
    return figure([band, mean], across, score_axis(task), shapes=[_upright(size)] if size else [])


def training(
    task: Task,
    history: Sequence[Epoch],
    baseline: Sequence[Epoch] = (),
    last_epoch: int | None = None,
    cursor: Sequence[int] = (),
) -> go.Figure:
    """Validation score, likelihood and KL by epoch, with a frame for each epoch in ``cursor``."""
    score = score_axis(task)
    panels = {
        "validation_score": score
        | {"title_text": f"{score['title_text']} on sources", "domain": [0.55, 1]},
        "log_likelihood": {"title_text": "log-lik.", "domain": [0.27, 0.49]},
        "kl": {"title_text": "KL", "domain": [0, 0.21]},
    }
    runs = [
        ("with domain vectors", history, OURS, "solid"),
        ("baseline", baseline, CONTRAST, "dot"),
    ]
    traces = [
        _line(name, range(len(epochs)), [getattr(epoch, field) for epoch in epochs], colour, dash)
        | {"yaxis": f"y{i}", "showlegend": i == 1}
        for i, field in enumerate(panels, 1)
        for name, epochs, colour, dash in runs[: 1 if field == "kl" else 2]
        if epochs
    ]
    first, second, third = (style.AXIS | axis for axis in panels.values())
    across = {"title_text": "epoch", "anchor": "y3", "range": [0, last_epoch or len(history) - 1]}
    return figure(traces, across, first, _cursor_frames(cursor), yaxis2=second, yaxis3=third)


def probe_scores(task: Task, path: Path, title: str) -> go.Figure:
    """Both models' scores along a probe, with a frame per stage. Doubtful stages are crossed."""
    doubtful = path.doubtful(task)
    crossed = _line("not to be trusted", path.amounts[doubtful], path.scores[doubtful])
    crossed |= {"mode": "markers", "marker": {"symbol": "x", "color": INK, "size": 7}}
    traces = [
        _line("adapted", path.amounts, path.scores),
        _line("baseline", path.amounts, path.baseline_scores, CONTRAST, "dot"),
        crossed,
    ]
    frames = _cursor_frames(path.amounts.tolist())
    return figure(traces, {"title_text": title}, score_axis(task), frames)


def label_scores(task: Task, ours: LabelCurve, rival: LabelCurve) -> go.Figure:
    """Scores against the number of labels used, with a frame for each, and our 95% band."""
    counts = ours.counts
    low, high = zip(*(each.interval or (np.nan, np.nan) for each in ours.found), strict=True)
    band = _line("95% interval", counts + counts[::-1], [*low, *high[::-1]], style.fade(OURS, 0))
    band |= {"fill": "toself", "fillcolor": style.fade(OURS, 0.15), "hoverinfo": "skip"}
    traces = [
        band | {"showlegend": False},
        _line("with domain vectors", counts, [each.score for each in ours.found]),
        _line("plain rival", counts, [each.score for each in rival.found], CONTRAST, "dot"),
    ]
    across = {"title_text": "held-out labels used", "dtick": 1 if len(counts) < 12 else 5}
    return figure(traces, across, score_axis(task), _cursor_frames(counts))


def ranking(values: pd.Series, title: str) -> go.Figure:
    """Named values as bars, from the top down."""
    bars = {"type": "bar", "orientation": "h", "x": values.to_numpy(), "hoverinfo": "x"}
    downward = style.named_axis("", values.index) | {"autorange": "reversed"}
    return figure([bars | {"marker_color": GREY}], {"title_text": title}, downward)
