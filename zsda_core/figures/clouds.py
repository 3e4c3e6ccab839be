"""Source and target rows in a layout, with the class means: what those figures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import names, style
from zsda_core.figures.samples import label_texts, with_sentences
from zsda_core.figures.style import Trace, texts
from zsda_core.inspection.layouts import Drawn, Layout

# Plotly's numbers for marker shapes. Adding OPEN to one makes it hollow.
CIRCLE, SQUARE, DIAMOND, CROSS, TRIANGLE, STAR, OPEN = 0, 1, 2, 4, 5, 17, 100

WRONG_RIGHT = (style.CONTRAST, style.OURS, style.GREY)

# About how much of a picture's width one letter of a class's name takes.
_LETTER_SHARE = 0.016
# Fewer than a still picture may have, since all of them glide at every step.
_MOST_POINTS, _MOST_TARGET_POINTS = 1200, 800


def drawn_rows(split: Split, target: np.ndarray) -> Drawn:
    """A sample of the rows ``target``, and as many source rows as that leaves room for."""
    sample = style.sample_rows(target, _MOST_TARGET_POINTS)
    return Drawn(style.sample_rows(split.source_rows, _MOST_POINTS - len(sample)), sample)


def at(places: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": places[:, 0], "y": places[:, 1]}


def row_names(data: DomainDataset, rows: np.ndarray) -> list[str]:
    """The input's own ids, or else the rows' numbers, as plain text."""
    if data.row_ids is None:
        return [f"row {row}" for row in rows]
    return [str(name) for name in data.row_ids[rows]]


def tick_font(n_classes: int) -> dict[str, Any]:
    """Axis properties that keep the names of many classes apart."""
    return {"tickfont": {"size": 12 if n_classes <= 16 else 8}}


def by_class(data: DomainDataset, rows: np.ndarray) -> dict[str, Any]:
    """Each row in the colour of its own label, and a row with none in the colour of the text."""
    known, count = data.labelled[rows], len(style.CLASS_COLOURS)
    codes = np.full(len(rows), count)
    codes[known] = style.class_codes(data, data.y[rows[known]]) % count
    return style.shades(codes, [*style.CLASS_COLOURS, style.INK])


def by_domain(data: DomainDataset, rows: np.ndarray) -> dict[str, Any]:
    colours = style.domain_colours(data)
    return {"color": [colours[name] for name in data.domain[rows]]}


def domain_key(data: DomainDataset, rows: np.ndarray) -> list[Trace]:
    present, colours = set(data.domain[rows]), style.domain_colours(data)
    shown = [name for name in data.domain_names if name in present]
    if len(shown) > 8:
        return []
    entries = zip(names.labels(shown), shown, strict=True)
    return [style.key_entry(label, color=colours[name]) for label, name in entries]


def row_points(uid: str, data: DomainDataset, rows: np.ndarray, **marker: Any) -> Trace:
    """Rows that name themselves on hover. The trace lacks only their places."""
    facts = zip(
        texts(row_names(data, rows)), texts(data.domain[rows]), label_texts(data, rows), strict=True
    )
    hovers = [f"{name} · {domain} · label: {label}" for name, domain, label in facts]
    return {
        "uid": uid,
        "mode": "markers",
        "customdata": rows.astype(np.int32),
        "hovertext": with_sentences(hovers, data, rows),
        "hovertemplate": "%{hovertext}<extra></extra>",
        "marker": {"size": 6, "opacity": 0.85, "line": {"width": 0}, **marker},
    }


def source_points(data: DomainDataset, rows: np.ndarray, **marker: Any) -> Trace:
    return row_points(
        "source", data, rows, **{"symbol": SQUARE, "size": 6, "opacity": 0.55} | marker
    )


def mean_points(data: DomainDataset, classes: np.ndarray, **marker: Any) -> Trace:
    """Class means with their names. The trace lacks only their places."""
    crowded = len(classes) > len(style.CLASS_COLOURS)
    return {
        "uid": "means",
        "mode": "markers+text",
        "meta": style.NAMES,
        "text": names.labels(classes),
        "textposition": "top center",
        "textfont": {"size": 10 if crowded else 16, "weight": 700, "shadow": "auto"},
        "hovertext": [f"mean of class {name}" for name in texts(classes)],
        "hoverinfo": "text",
        "marker": {
            "symbol": DIAMOND,
            "size": 8 if crowded else 12,
            "color": style.class_colours(data, classes),
            "line": {"color": style.INK, "width": 1.5},
            **marker,
        },
    }


def source_key() -> Trace:
    return style.key_entry("sources", symbol=SQUARE, size=7, opacity=0.7)


def mean_key() -> Trace:
    return style.key_entry("class mean", symbol=DIAMOND, line={"color": style.INK, "width": 1.5})


def verdict_key() -> list[Trace]:
    wrong, right, _ = WRONG_RIGHT
    return [style.key_entry("right", color=right), style.key_entry("wrong", color=wrong)]


def cloud_figure(
    traces: Sequence[Trace],
    layouts: Sequence[Layout],
    titles: Sequence[str] = (),
    frames: Sequence[dict[str, Any]] = (),
) -> go.Figure:
    """A figure with room for all of ``layouts``. Their units mean nothing, so it shows none."""
    longest_name = max(len(name) for t in traces if t.get("uid") == "means" for name in t["text"])
    places = np.vstack([layout.places for layout in layouts])
    means = np.vstack([layout.means for layout in layouts])
    # A name is centred over its mean, and needs room on both sides.
    width = np.ptp(np.vstack([places, means])[:, 0])
    half_name = np.array([width * _LETTER_SHARE * longest_name / 2, 0])
    x, y = np.vstack([places, means - half_name, means + half_name]).T
    frame = {"showline": True, "mirror": True, "linecolor": style.GRID, "automargin": bool(titles)}
    bare = {"showticklabels": False, "showgrid": False, **frame}
    across, up = bare | {"range": style.span(x, 0.05)}, bare | {"range": style.span(y, 0.1)}
    if titles:
        across["title_text"], up["title_text"] = titles
    fixed_key = {"legend_itemclick": False, "legend_itemdoubleclick": False}
    small_key = {"legend_font_size": 11, "legend_bgcolor": "rgba(0,0,0,0)"}
    return style.figure(traces, across, up, frames, **fixed_key, **small_key)
