"""The rows of a CAPLS run as they move, with a frame for each step or phase."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import clouds, names, samples, style
from zsda_core.figures.capls_curves import cursor, step_axis
from zsda_core.figures.clouds import CIRCLE, CROSS, OPEN, STAR, TRIANGLE, at
from zsda_core.figures.style import Trace, key_entry, text
from zsda_core.inspection.capls_history import History
from zsda_core.inspection.capls_recording import Moment, Recording, moments

_LANE_HEIGHT = 0.55
_OUTLINE = {"width": 1.3, "color": style.PAPER}


def projection(
    data: DomainDataset,
    run: Recording,
    colouring: str = "pseudo-label",
    phases: bool = False,
    picked: Sequence[int] = (),
    plain: bool = False,
) -> go.Figure:
    """The subspace at each step or phase. Selected rows are filled, and flipped ones triangles.

    ``picked`` rows of the data set are ringed. A ``plain`` picture has dots for all target rows.
    """
    source, target = run.drawn
    ringed = np.flatnonzero(np.isin(target, picked))
    frames: list[dict[str, Any]] = [
        {"data": _frame(run, moment, colouring, ringed), "traces": [0, 1, 2, 3]}
        for moment in moments(len(run.layouts), phases)
    ]
    if plain:
        for frame in frames:
            frame["data"][1]["marker"] |= {"symbol": CIRCLE, "size": 7, "line": {"width": 0}}
    paint = clouds.by_domain if colouring == "domain" else clouds.by_class
    source_paint = {"color": style.GREY} if colouring == "right or wrong" else paint(data, source)
    ring = {"symbol": CIRCLE + OPEN, "size": 16, "color": style.INK, "line": {"width": 2}}
    marks = [
        clouds.source_points(data, source, **source_paint),
        clouds.row_points("target", data, target, line=_OUTLINE, **paint(data, target))
        | {"hovertemplate": "%{hovertext}<br>pseudo-label: %{text}<extra></extra>"},
        {"uid": "picked", "mode": "markers", "marker": ring, "hoverinfo": "skip"},
        clouds.mean_points(data, run.model.classes_),
    ]
    key = [key_entry("new rows"), clouds.source_key()] if plain else _key(data, run, colouring)
    return clouds.cloud_figure([*_at_last(marks, frames), *key], run.layouts, frames=frames)


def _frame(run: Recording, moment: Moment, colouring: str, ringed: np.ndarray) -> list[Trace]:
    """What changes in the sources, the target, the rings and the means."""
    history, layout = run.history, run.layouts[moment.subspace]
    source, target = np.split(layout.places, [len(run.drawn.source)])
    shown = history.places(run.drawn.target)
    labels = history.labels[moment.labels, shown]
    flipped = history.flipped[moment.labels, shown] & (moment.phase == "relabel")
    shapes = _shapes(history, moment.selection, shown, flipped)
    marker = {
        "symbol": shapes,
        "size": np.where(shapes % OPEN == CIRCLE, 7, 10).astype(np.uint8),
    }
    if colouring == "pseudo-label":
        marker |= style.class_shades(labels)
    elif colouring == "right or wrong":
        marker |= _verdict_shades(history, labels, shown)
    called = np.array(names.labels(history.classes), dtype=object)
    return [
        at(source),
        {**at(target), "marker": marker, "text": called[labels]},
        at(target[ringed]),
        at(layout.means),
    ]


def _shapes(
    history: History, step: int, shown: np.ndarray, flipped: np.ndarray | bool = False
) -> np.ndarray:
    hollow = np.where(history.selected[step, shown], 0, OPEN)
    kinds = [history.banned[step, shown], history.corrected[step, shown], flipped]
    shapes: np.ndarray = np.select(kinds, [CROSS, STAR, TRIANGLE], CIRCLE) + hollow
    return shapes.astype(np.uint8)


def _verdict_shades(history: History, labels: np.ndarray, shown: np.ndarray) -> dict[str, Any]:
    """Wrong, right or unscored, as 0, 1 or 2."""
    codes = np.where(history.known[shown], labels == history.truth[shown], 2)
    return style.shades(codes, clouds.WRONG_RIGHT)


def _at_last(marks: list[Trace], frames: list[dict[str, Any]]) -> list[Trace]:
    """The traces as the last frame leaves them, which is what a still picture shows."""
    return [
        mark | change | {"marker": mark["marker"] | change.get("marker", {})}
        for mark, change in zip(marks, frames[-1]["data"], strict=True)
    ]


def _selection_key(history: History) -> list[Trace]:
    key = [key_entry("selected"), key_entry("unselected", symbol=CIRCLE + OPEN)]
    if history.corrected.any():
        key.append(key_entry("corrected", symbol=STAR))
    if history.banned.any():
        key.append(key_entry("banned", symbol=CROSS + OPEN))
    return key


def _key(data: DomainDataset, run: Recording, colouring: str) -> list[Trace]:
    key = [*_selection_key(run.history), key_entry("changed", symbol=TRIANGLE)]
    key += [clouds.source_key(), clouds.mean_key()]
    if colouring == "domain":
        return key + clouds.domain_key(data, run.drawn.rows)
    return key + (clouds.verdict_key() if colouring == "right or wrong" else [])


def confidences(data: DomainDataset, run: Recording) -> go.Figure:
    """What each step chose from: the step before's confidences by class, and the cut-offs."""
    history, rows = run.history, run.drawn.target
    shown, places = history.places(rows), np.arange(len(history.classes))
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))

    def frame(step: int) -> list[Trace]:
        labels = history.fitted[step, shown]
        paint = (
            _verdict_shades(history, labels, shown)
            if history.scored
            else style.class_shades(labels)
        )
        points = {
            "x": (labels + jitter).astype(np.float32),
            "y": history.confidence[history.earlier[step], shown].astype(np.float32),
            "marker": {"symbol": _shapes(history, step, shown), **paint},
        }
        return [points, {"y": history.cut_offs(step).astype(np.float32)}]

    frames = [{"data": frame(step), "traces": [0, 1]} for step in range(len(history))]
    bar = {"symbol": "line-ew", "line": {"color": style.INK, "width": 2.5}}
    marks = [
        clouds.row_points("rows", data, rows, size=6, line=_OUTLINE),
        {
            "uid": "cut-offs",
            "x": places,
            "mode": "markers",
            "marker": {**bar, "size": min(30, 300 / len(places))},
            "hovertemplate": "cut-off: %{y:.4f}<extra></extra>",
        },
    ]
    key = [*_selection_key(history), key_entry("cut-off", **bar)]
    if history.scored:
        key += clouds.verdict_key()
    return style.figure(
        [*_at_last(marks, frames), *key],
        style.named_axis("pseudo-label", names.clipped(history.classes))
        | clouds.tick_font(len(places))
        | {"range": [-0.6, len(places) - 0.4]},
        {"title_text": "confidence", "range": style.span(history.confidence, 0.04)},
        frames,
    )


def row_histories(data: DomainDataset, run: Recording, rows: np.ndarray) -> go.Figure:
    """A lane for each row: its confidence as height, and its label wherever that changes."""
    history, steps = run.history, np.arange(len(run.history))
    places = history.places(rows)
    low, high = style.span(history.confidence[:, places], 0.01)
    called, lanes = np.array(names.labels(history.classes)), []
    for lane, (row, place) in enumerate(zip(rows, places, strict=True)):
        labels, confidence = history.classes[history.labels[:, place]], history.confidence[:, place]
        new = history.flipped[:, place] | (steps == 0)
        lanes.append(
            {
                "uid": f"row-{row}",
                "x": steps,
                "y": _LANE_HEIGHT * (confidence - low) / (high - low) - lane,
                "mode": "lines+markers+text",
                "meta": style.NAMES,
                "text": np.where(new, called[history.labels[:, place]], ""),
                "textposition": ["top right", *["top center"] * (len(steps) - 1)],
                "cliponaxis": False,
                "customdata": np.full(len(steps), row),
                "hovertext": [
                    f"step {step}: {text(label)}, confidence {value:.4f}"
                    for step, label, value in zip(steps, labels, confidence, strict=True)
                ],
                "hoverinfo": "text",
                "line": {"color": style.GREY, "width": 1},
                "marker": {
                    "size": 8,
                    "symbol": np.where(history.selected[:, place], CIRCLE, CIRCLE + OPEN),
                    "color": style.class_colours(data, labels),
                },
            }
        )
    reach, floors = [0.85 - len(rows), 0.95], -np.arange(len(rows))
    line, frames = cursor(len(history), reach)
    ticks = {
        "tickvals": floors + _LANE_HEIGHT / 2,
        "ticktext": names.labels(clouds.row_names(data, rows)),
    }
    dividers = {"minor": {"tickvals": floors - 0.13, "showgrid": True, "gridcolor": style.GRID}}
    return style.figure(
        [line, *lanes],
        step_axis(run.n_steps),
        {"range": reach, "showgrid": False, **ticks, **dividers},
        frames,
    )


def neighbours(data: DomainDataset, rows: np.ndarray, nearest: np.ndarray) -> go.Figure:
    """A line of images for each of ``rows``: its own, then those of its ``nearest`` sources."""
    grid = np.column_stack([rows, nearest])
    labels = samples.captions(data, data.y[grid.ravel()])
    labels = np.where(data.labelled[grid.ravel()], labels, "?").tolist()
    upright = {"type": "line", "yref": "y domain", "y0": 0, "y1": 1}
    gaps = [
        {**upright, "x0": x, "x1": x, "line": {"color": style.PAPER if x > 1 else style.CONTRAST}}
        for x in range(1, grid.shape[1])
    ]
    picture = samples.gallery(data, grid, names.clipped(clouds.row_names(data, rows)), labels)
    return picture.update_layout(shapes=gaps).update_shapes(line_width=5)


def answers(data: DomainDataset, run: Recording, rows: np.ndarray) -> go.Figure:
    """A line of target images, with their pseudo-labels at each step. Wrong ones are crossed."""
    history = run.history
    guesses = history.classes[history.labels[:, history.places(rows)]]
    return samples.answers(data, rows[None], guesses)
