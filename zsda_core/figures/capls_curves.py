"""Scores and counts of CAPLS runs, with a frame for each step."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from zsda_core.figures import style
from zsda_core.figures.clouds import tick_font
from zsda_core.figures.names import clipped, labels
from zsda_core.figures.style import Trace, figure, text
from zsda_core.figures.tables import heat_table
from zsda_core.inspection.capls_history import VERDICTS, History
from zsda_core.inspection.capls_recording import Recording

_VERDICT_COLOURS = dict(
    zip(VERDICTS, (style.OURS, style.CONTRAST, style.GREY, "#b9ac70"), strict=True)
)
_BRANCH_LOOKS = (
    (style.CONTRAST, "dash"),
    ("#a060d0", "dot"),
    (style.GREY, "dashdot"),
    ("#b9ac70", "longdash"),
    ("#60ab9e", "longdashdot"),
)
_MOST_FLIPS = 8
_MOST_CONFUSED = 70


def step_axis(n_steps: int) -> dict[str, Any]:
    ticks = {"dtick": 1} if n_steps <= 10 else {}
    return {"title_text": "step", "range": [-0.5, n_steps - 0.5], "showgrid": False, **ticks}


def cursor(n_steps: int, reach: Sequence[float]) -> tuple[Trace, list[dict[str, Any]]]:
    """An upright line, to be a figure's first trace, and the frames that move it to each step."""
    line = {
        "uid": "cursor",
        "x": [n_steps - 1] * 2,
        "y": list(reach),
        "mode": "lines",
        "line": {"color": style.fade(style.GREY, 0.35), "width": 6},
        "hoverinfo": "skip",
    }
    return line, [{"data": [{"x": [step, step]}], "traces": [0]} for step in range(n_steps)]


def _curve(name: str, values: Any, colour: str, dash: str = "solid", start: int = 0) -> Trace:
    return {
        "name": name,
        "showlegend": True,
        "x": np.arange(start, len(values)),
        "y": np.asarray(values, dtype=float)[start:],
        "mode": "lines+markers",
        "marker": {"size": 4},
        "line": {"color": colour, "dash": dash, "width": 3 if dash == "solid" else 2},
        "hovertemplate": "step %{x}: %{y:.1%}<extra></extra>",
    }


def _share_figure(
    curves: list[Trace], title: str, reach: Sequence[float], run: Recording
) -> go.Figure:
    line, frames = cursor(len(run.history), reach)
    shares = {"title_text": title, "tickformat": ".0%", "range": reach}
    return figure([line, *curves], step_axis(run.n_steps), shares, frames)


def accuracy(run: Recording) -> go.Figure:
    """Accuracy at each step. With no target labels, the shares of rows selected and changed."""
    progress, reach = run.history.progress, [-0.02, 1.03]
    if not run.history.scored:
        curves = [
            _curve("selected", progress["selected"], style.OURS),
            _curve("changed since step 0", progress["departed"], style.CONTRAST, "dash"),
        ]
        return _share_figure(curves, "share of the target rows", reach, run)
    baseline = np.full(run.n_steps, run.baseline["accuracy"])
    curves = [
        _curve("all rows", progress["accuracy"], style.INK),
        _curve("selected", progress["selected_accuracy"], style.OURS, "dash", 1),
        _curve("unselected", progress["unselected_accuracy"], style.CONTRAST, "dot", 1),
        _curve("source-only SLPP", baseline, style.GREY, "longdash") | {"mode": "lines"},
    ]
    return _share_figure(curves, "accuracy", reach, run)


def comparison(trunk: Recording, branches: Mapping[str, Recording]) -> go.Figure:
    """A run beside its named branches: accuracy or, with no labels, the share of rows changed."""
    scored = trunk.history.scored
    column, title = ("accuracy", "accuracy") if scored else ("departed", "changed since step 0")
    curves = [_curve("original run", trunk.history.progress[column], style.INK)]
    for i, (name, run) in enumerate(branches.items()):
        look = _BRANCH_LOOKS[i % len(_BRANCH_LOOKS)]
        values = run.history.progress[column]
        curves.append(_curve(text(name), values, *look, start=run.model.branched_at_ or 0))
    reach = style.span(np.concatenate([curve["y"] for curve in curves]))
    longest = max([trunk, *branches.values()], key=lambda run: len(run.history))
    return _share_figure(curves, title, reach, longest)


def _verdicts(history: History) -> list[str]:
    """Those that this run's flips can get."""
    verdicts = list(VERDICTS[:3]) if history.scored else []
    return verdicts if history.known.all() else [*verdicts, VERDICTS[3]]


def _bars(verdict: str, **properties: Any) -> Trace:
    colour = {"color": _VERDICT_COLOURS[verdict]}
    return {"type": "bar", "name": verdict, "marker": colour, **properties}


def flips_by_step(run: Recording) -> go.Figure:
    """How many pseudo-labels each step changed, and whether for the better."""
    progress = run.history.progress
    reach = [0, max(1, progress["flipped"].max()) * 1.05]
    line, frames = cursor(len(progress), reach)
    bars = [
        _bars(verdict, y=progress[verdict].to_numpy(), showlegend=True)
        for verdict in _verdicts(run.history)
    ]
    rows = {"title_text": "rows", "range": reach}
    return figure([line, *bars], step_axis(run.n_steps), rows, frames, barmode="stack")


def commonest_flips(run: Recording) -> go.Figure:
    """At each step, the commonest changes from one label to another."""
    history, verdicts = run.history, _verdicts(run.history)
    tables = [history.flips(step).head(_MOST_FLIPS) for step in range(len(history))]
    frames = [
        {
            "data": [{"type": "bar", "x": table[verdict].tolist()} for verdict in verdicts],
            "layout": {"yaxis": _flip_ticks(table.index, history)},
        }
        for table in tables
    ]
    places = list(range(_MOST_FLIPS))
    bars = [_bars(v, orientation="h", x=tables[-1][v].tolist(), y=places) for v in verdicts]
    most = max(table.to_numpy().sum(axis=1).max(initial=1) for table in tables)
    downward = {"range": [_MOST_FLIPS - 0.5, -0.5], "showgrid": False}
    return figure(
        bars,
        {"title_text": "rows, at this step", "range": [0, most * 1.03]},
        downward | _flip_ticks(tables[-1].index, history),
        frames,
        barmode="stack",
        margin={"l": 56, "t": 8},
    )


def _flip_ticks(pairs: Sequence[tuple[Any, Any]], history: History) -> dict[str, Any]:
    short = dict(zip(history.classes.tolist(), labels(history.classes), strict=True))
    names = [f"{short[old]} → {short[new]}" for old, new in pairs]
    return {
        "tickvals": list(range(_MOST_FLIPS)),
        "ticktext": (names + [" "] * _MOST_FLIPS)[:_MOST_FLIPS],
    }


def most_confused(counts: pd.DataFrame) -> np.ndarray:
    """The places of the classes that a picture has room for: those in the most mistakes."""
    table = counts.to_numpy()
    mistakes = table.sum(axis=0) + table.sum(axis=1) - 2 * table.diagonal()
    return np.sort(np.argsort(-mistakes, kind="stable")[:_MOST_CONFUSED])


def confusion_table(counts: pd.DataFrame, lines: str, columns: str) -> go.Figure:
    kept = most_confused(counts)
    if len(kept) < len(counts):
        columns += f" (the {len(kept)} most confused of {len(counts):,} classes)"
    names, font = clipped(counts.index[kept]), tick_font(len(kept))
    shown = pd.DataFrame(counts.iloc[kept, kept].to_numpy(), names, names)
    picture = heat_table(shown, columns, lines)
    return picture.update_layout(xaxis=font, yaxis=font)


def confusion(run: Recording) -> go.Figure:
    """The confusion matrix at each step, all on one scale of colour."""
    history = run.history
    last = history.confusion(-1)
    kept = most_confused(last)
    tables = [history.confusion(step).iloc[kept, kept] for step in range(len(history))]
    most = max(table.to_numpy().max() for table in tables)
    lines = "true class" if history.scored else "pseudo-label at step 0"
    picture = confusion_table(last, lines, "pseudo-label").update_traces(zmax=most)
    small = np.min_scalar_type(most)
    picture.frames = [{"data": [{"type": "heatmap", "z": t.to_numpy(small)}]} for t in tables]
    return picture
