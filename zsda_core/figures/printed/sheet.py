"""What printed figures share: the sheet with its legend and caption, the marks, and the labels."""

import io
import textwrap
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from zsda_core.experiments.exports import to_csv
from zsda_core.figures.names import clipped
from zsda_core.visible import visible

# It runs from dark to light, so its order survives grey print.
SCALE = matplotlib.colormaps["viridis"]
# Kinds differ in shape as well as colour, and neighbours in this list differ in lightness.
_COLOURS = (
    "#003f7d", "#f0b429", "#bb4455", "#8fd3f4", "#1b7f5c",
    "#f7b6d2", "#5e2a84", "#b5d94c", "#7a4a12", "#ff8a4c",
)  # fmt: skip
_SHAPES = "os^Dv<P>*ph"
MOST_KINDS = 14

_STYLE: Any = {
    "font.size": 8,
    "text.parse_math": False,  # names are text, whatever dollar signs they hold
    "svg.fonttype": "none",
    "svg.hashsalt": "zsda",
    "pdf.fonttype": 42,
    "axes.linewidth": 0.6,
}
_WIDTH, _LINE_HEIGHT, _CAPTION_LETTERS = 6.5, 0.145, 108  # inches, inches, letters
# Where a label may stand: directions from its point, and distances in points.
_WAYS = ((1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1))
_NEAR, _DISTANCES = 6, (6, 14, 24, 36, 50)
_style_lock = threading.Lock()  # Matplotlib's settings are the whole process's

Looks = dict[str, Any]  # properties of a Matplotlib line
Legend = dict[str, Looks]


@dataclass(frozen=True, eq=False)
class Printed:
    """A figure with its caption, and the ``numbers`` that it shows.

    ``draw`` fills the figure's panels, and returns the legend: each name with its line's looks.
    ``label`` writes names into them once the layout is fixed.
    """

    draw: Callable[[Sequence[Axes]], Legend]
    label: Callable[[Sequence[Axes]], None]
    caption: str
    numbers: pd.DataFrame
    n_panels: int = 1
    height: float = 4.4

    def figure(self) -> Figure:
        lines = textwrap.wrap(visible(self.caption), _CAPTION_LETTERS)
        below = _LINE_HEIGHT * len(lines) + 0.1
        figure = Figure((_WIDTH, self.height + below))
        FigureCanvasAgg(figure)
        share = below / (self.height + below)
        figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
        figure.text(0.01, share * 0.96, "\n".join(lines), va="top", fontsize=7.5, linespacing=1.3)
        panels = list(figure.subplots(1, self.n_panels, squeeze=False)[0])
        legend = self.draw(panels)
        plain: Looks = {"color": "black", "linestyle": "", "markersize": 5, "markeredgewidth": 0.5}
        handles = [Line2D([], [], **plain | looks) for looks in legend.values()]
        columns = max(_CAPTION_LETTERS // (max(map(len, legend)) + 7), 1)
        close = {"handletextpad": 0.3, "columnspacing": 1.2, "handlelength": 1.4, "frameon": False}
        figure.legend(handles, legend, loc="outside upper left", ncols=columns, **close)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        self.label(panels)
        return figure

    def content(self, kind: str) -> bytes:
        """The file of that ``kind``: "svg", "pdf", or "csv" for the numbers."""
        if kind == "csv":
            return to_csv(self.numbers).encode()
        file, undated = io.BytesIO(), {"Date" if kind == "svg" else "CreationDate": None}
        with _style_lock, matplotlib.rc_context(_STYLE):
            self.figure().savefig(file, format=kind, metadata=undated)
        return file.getvalue()


def short(names: Iterable[object]) -> list[str]:
    return [visible(name) for name in clipped(names)]


def kind_looks(code: int) -> Looks:
    return {"color": _COLOURS[code % len(_COLOURS)], "marker": _SHAPES[code % len(_SHAPES)]}


def place_labels(
    panel: Axes, places: np.ndarray, names: Sequence[str], is_bold: Sequence[bool]
) -> None:
    """Each name where it covers no other name and none of ``places``, or else nowhere.

    One that must stand back from its point gets a line to it.
    """
    radius = 3.5 * panel.figure.dpi / 72
    taken = [Bbox([spot - radius, spot + radius]) for spot in panel.transData.transform(places)]
    frame = panel.get_window_extent()
    for i in sorted(range(len(names)), key=lambda i: not is_bold[i]):
        if not names[i]:
            continue
        weight = "bold" if is_bold[i] else "normal"
        label = panel.text(0, 0, names[i], weight=weight, ha="center", va="center", zorder=6)
        label.set_bbox({"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.4})
        half = np.array(label.get_window_extent().size) / 2 + 1
        spot = panel.transData.transform(places[i])
        for distance, way in product(_DISTANCES, np.array(_WAYS)):
            near_end = spot + way * distance * panel.figure.dpi / 72 / np.linalg.norm(way)
            box = Bbox([near_end + way * half - half, near_end + way * half + half])
            if frame.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                to_data = panel.transData.inverted().transform
                label.set_position(tuple(to_data(near_end + way * half)))
                if distance > _NEAR:
                    line = to_data([spot, near_end]).T
                    panel.plot(*line, color="0.4", linewidth=0.4, scalex=False, scaley=False)
                taken.append(box)
                break
        else:
            label.remove()
