"""The one look that all figures share: colours, layout, and names kept as plain text."""

import html
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.visible import visible

# The app's chart swaps these two for its theme's text and background colours.
INK = "#262731"
PAPER = "#fffffe"
GREY = "#8a8f99"
GRID = "rgba(128,128,128,0.18)"
OURS = "#3f90da"
CONTRAST = "#e76300"

# Ten clear hues, and none a grey or brown: grey is for rows with no label. Not every reader can
# tell ten hues apart, and beyond ten they repeat, so figures also write each name at its place.
CLASS_COLOURS = (
    "#2f7fe0", "#f28e1c", "#1fa347", "#e0282e", "#8f52e6",
    "#17bcd6", "#f563b8", "#9cc714", "#e8c400", "#0a8a80",
)  # fmt: skip
# A stretch of Tol's rainbow, which is made for colour-blind readers.
ORDERED = ["#8c4e99", "#5568b8", "#4e96bc", "#60ab9e", "#8cbc68", "#d1b541", "#e67932", "#da2222"]
# For heat maps: a wash that deepens over either theme's background.
WASH = [[0, "rgba(63,144,218,0.03)"], [1, "rgba(63,144,218,0.85)"]]

AXIS = {"gridcolor": GRID, "zeroline": False, "automargin": True, "title_standoff": 6}
COLOUR_BAR = {"thickness": 10, "outlinewidth": 0}

MAX_POINTS = 1500

# As a trace's ``meta``: the app's chart hides each of its texts that would cover an earlier one.
NAMES = "names"

Trace = dict[str, Any]


def text(name: object) -> str:
    """A name from a user's file, safe from Plotly's markup. Never put one in a hovertemplate."""
    return html.escape(visible(name, keep="\t\n"), quote=False)


def texts(names: Iterable[object]) -> list[str]:
    return [text(name) for name in names]


def class_codes(data: DomainDataset, labels: np.ndarray) -> np.ndarray:
    """Each label's place among the data set's classes, which fixes its colour on all pages."""
    assert data.classes is not None
    return np.searchsorted(data.classes, labels)


def class_colours(data: DomainDataset, labels: np.ndarray) -> list[str]:
    return [CLASS_COLOURS[code % len(CLASS_COLOURS)] for code in class_codes(data, labels)]


def shades(codes: np.ndarray, palette: Sequence[str]) -> dict[str, Any]:
    """Marker properties that colour each point by its place in ``palette``."""
    last = len(palette) - 1
    scale = [[i / last, colour] for i, colour in enumerate(palette)]
    return {"color": codes.astype(np.uint8), "colorscale": scale, "cmin": 0, "cmax": last}


def class_shades(codes: np.ndarray) -> dict[str, Any]:
    """Marker properties that colour many points by class code, at one byte a point."""
    return shades(codes % len(CLASS_COLOURS), CLASS_COLOURS)


def ordered_colours(values: Sequence[float] | np.ndarray) -> list[str]:
    """Colours along ``ORDERED``, from the least value to the greatest."""
    shifted = np.asarray(values, dtype=float) - np.min(values)
    return list(sample_colorscale(ORDERED, (shifted / (shifted.max() or 1)).tolist()))


def domain_colours(data: DomainDataset) -> dict[str, str]:
    return dict(zip(data.domain_names, _even_colours(len(data.domain_names)), strict=True))


@lru_cache(maxsize=8)
def _even_colours(count: int) -> list[str]:
    return ordered_colours(range(count))


def fade(colour: str, opacity: float) -> str:
    """A ``#rrggbb`` or ``rgb(…)`` colour, made translucent."""
    parts = colour[4:-1] if colour[0] == "r" else ",".join(map(str, bytes.fromhex(colour[1:])))
    return f"rgba({parts},{opacity})"


def sample_rows(rows: np.ndarray, most: int = MAX_POINTS) -> np.ndarray:
    """At most ``most`` of ``rows``, in order, and the same ones every time. For drawing only."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def span(values: np.ndarray, margin: float = 0.08) -> tuple[float, float]:
    """An axis range around ``values``."""
    low, high = float(np.min(values)), float(np.max(values))
    room = (high - low or 1.0) * margin
    return low - room, high + room


def named_axis(title: str, names: Iterable[object], most: int = 35) -> dict[str, Any]:
    """An axis whose places 0, 1, … have names: all of them, or as many as fit."""
    labels = texts(names)
    every = slice(None, None, max(1, math.ceil(len(labels) / most)))
    ticks = {"tickvals": list(range(len(labels)))[every], "ticktext": labels[every]}
    return {"title_text": title, "showgrid": False, **ticks}


def key_entry(name: str, **marker: Any) -> Trace:
    """A legend entry that explains a marker."""
    return {
        "x": [None],
        "y": [None],
        "mode": "markers",
        "name": name,
        "showlegend": True,
        "marker": {"color": GREY, "size": 9, **marker},
    }


class _Figure(go.Figure):
    def to_json(self, **options: Any) -> str:
        """Keeps each trace's ``uid``, by which the app's chart makes its marks glide."""
        return str(super().to_json(**{"remove_uids": False, "validate": False, **options}))


def _margins(traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any]) -> dict[str, int]:
    """Room for a line of legend and for axis titles, in pixels.

    Plotly widens a margin that is too narrow, but only by drawing the whole chart again.
    """
    return {
        "l": 57 if y.get("title_text") else 8,
        "r": 8,
        "t": 41 if any(trace.get("showlegend") for trace in traces) else 28,
        "b": 45 if x.get("title_text") else 8,
    }


def figure(
    traces: Sequence[Trace],
    x: dict[str, Any] | None = None,
    y: dict[str, Any] | None = None,
    frames: Sequence[dict[str, Any]] = (),
    **layout: Any,
) -> go.Figure:
    """A figure in the shared look. Traces are dicts, scatter by default, and out of the legend.

    ``x`` and ``y`` are axis properties. A frame is ``{"data": [...], "traces": [...]}`` with only
    the properties that differ from ``traces``, and optionally a ``"layout"``.
    """
    return _Figure(
        [{"showlegend": False, **trace} for trace in traces],
        {
            "template": {},
            "font": {"color": INK, "size": 12},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": PAPER,
            "margin": _margins(traces, x or {}, y or {}) | layout.pop("margin", {}),
            "hovermode": "closest",
            "showlegend": True,
            "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
            "xaxis": AXIS | (x or {}),
            "yaxis": AXIS | (y or {}),
            **layout,
        },
        frames,
    )
