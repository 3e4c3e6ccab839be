"""What a view is made of: charts, the players that move them, words, and their arrangement.

A part only describes. The app draws it with Streamlit, and ``saved_page`` writes it as HTML.
Both hand a chart's or a player's ``data`` to the same script in assets/web.
"""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.figures.images import Sheet
from zsda_core.figures.style import INK, PAPER


def as_json(values: Any) -> str:
    """JSON in which each NumPy vector or table is its bytes, for ``parseArrays`` in matrix.js."""

    def pack(array: np.ndarray | np.generic) -> Any:
        if array.ndim == 0:
            return array.item()
        is_known = array.dtype in (np.uint8, np.float32, np.float64)
        array = array if is_known else array.astype(np.int32, casting="same_kind")
        content = base64.b64encode(array.tobytes()).decode()
        return {"dtype": array.dtype.name, "shape": array.shape, "base64": content}

    return json.dumps(values, default=pack, allow_nan=False)


@dataclass(frozen=True)
class Dragged:
    """A setting that a visitor drags: a number within each of ``limits``, or None before any drag.

    It belongs to the browser. When the hand lets go, it goes into the address under ``name``.
    """

    name: str
    limits: Sequence[tuple[float, float]]
    value: Sequence[float] | None = None


@dataclass(frozen=True)
class Chart:
    """A figure, as Plotly's JSON.

    Attributes
    ----------
    key : str
        Its name, unique in its view.
    label : str
        What it shows, for screen readers.
    view : str
        The zoom lasts until this changes.
    player : str or None
        The name of the player that the figure's frames follow.
    sheet : Sheet or None
        Points that carry their data-set row as ``customdata`` show its image from this on hover.
    glide : int
        The milliseconds that traces with a ``uid`` take to move when the figure changes.
    dragged, home : optional
        A place in the figure that a visitor moves by a handle, and where that rests until then.
    """

    figure: str
    key: str
    label: str
    height: int = 380
    view: str = ""
    player: str | None = None
    sheet: Sheet | None = None
    glide: int = 350
    dragged: Dragged | None = None
    home: Sequence[float] | None = None

    @property
    def data(self) -> dict[str, Any]:
        # ``asdict`` would copy each of the sheet's rows, at every click.
        fields = asdict(replace(self, sheet=None)) | {"sheet": self.sheet and vars(self.sheet)}
        return fields | {"name": self.key, "ink": INK, "paper": PAPER}


@dataclass(frozen=True)
class Live:
    """A picture that the browser computes itself, from stored weights.

    Attributes
    ----------
    script : str
        The folder of its view in assets/web/live, whose scripts are joined in order of name.
    json : str
        The view's weights and rows, from ``as_json``. The app sends them once, until they change.
    key, label : str
        As for a ``Chart``.
    height : int
        The room that is kept for it.
    dragged : Dragged or None
        The setting that it follows, or lets a visitor drag.
    extra : str
        A little more from ``as_json``, which can change without the view starting afresh.
    """

    script: str
    json: str
    key: str
    label: str
    height: int = 380
    dragged: Dragged | None = None
    extra: str = "null"

    @property
    def digest(self) -> str:
        return "sha" + hashlib.sha256(self.json.encode()).hexdigest()

    @property
    def data(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Player:
    """The controls for the charts that name it, with a plain-text caption for each frame so far.

    ``count`` is the number of steps once all are computed. It opens at the step ``start``, or with
    None at the last. ``interval`` is the milliseconds between frames.
    """

    name: str
    captions: Sequence[str]
    count: int | None = None
    start: float | None = None
    interval: int = 600
    frames_a_step: int = 1

    @property
    def n_steps(self) -> int:
        return self.count or len(self.captions)

    @property
    def data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "captions": list(self.captions),
            "count": self.n_steps,
            "framesAStep": self.frames_a_step,
            "interval": self.interval,
            "order": 0,
            "position": self.start,
        }


@dataclass(frozen=True)
class Caption:
    """A line of plain text that follows a player, with one of ``texts`` for each frame.

    One that ``leads`` its view looks like a ``Finding``, and shows words between ``**`` in bold.
    """

    player: str
    texts: Sequence[str]
    leads: bool = False

    @property
    def data(self) -> dict[str, Any]:
        return {"name": self.player, "texts": list(self.texts), "leads": self.leads}


@dataclass(frozen=True)
class Text:
    """Words in Markdown. Escape a name from a user's file before it goes in."""

    markdown: str
    small: bool = False
    explanation: str | None = None


@dataclass(frozen=True)
class Finding:
    """The one sentence that a view leads with. The app gives its ``explanation`` on hover."""

    markdown: str
    explanation: str | None = None


@dataclass(frozen=True)
class Notice:
    """Words in a box, on what one must know to trust the picture."""

    markdown: str
    warns: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns of plain text or numbers."""

    frame: pd.DataFrame
    shows_index: bool = True


@dataclass(frozen=True)
class Fold:
    """Parts that stay hidden under a title until it is clicked."""

    title: str
    parts: Sequence["Part"]
    is_open: bool = False


@dataclass(frozen=True)
class Columns:
    """Parts side by side. ``widths`` are in proportion, and equal by default."""

    columns: Sequence[Sequence["Part"]]
    widths: Sequence[int] = ()


@dataclass(frozen=True)
class Strip:
    """A line of fixed height above a chart, so that two charts side by side start level."""

    key: str
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Choice:
    """A control, over the parts for the chosen option. ``name`` is its setting in an address."""

    name: str
    label: str
    options: Sequence[str]
    start: str
    parts_for: Callable[[str], Sequence["Part"]]


Words = Caption | Text | Finding | Notice | Table
Part = Chart | Live | Player | Words | Fold | Columns | Strip | Choice
