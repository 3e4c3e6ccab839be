"""The live chart and its player. Every figure in the app is drawn by ``chart``."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts.common import controls
from pages.parts.runtime import state, web
from pages.parts.runtime.cache import shared
from pages.parts.runtime.server import PLOTLY_FILE
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import images
from zsda_core.figures.style import INK, PAPER

Point = tuple[float, float]


def chart(
    figure: go.Figure | str,
    key: str,
    label: str,
    height: int = 380,
    view: str = "",
    player: str | None = None,
    sheet: images.Sheet | None = None,
    point: Point | None = None,
    on_point: Callable[[Point], None] | None = None,
    on_rows: Callable[[list[int]], None] | None = None,
    glide: int = 350,
) -> None:
    """Draw a figure, or its JSON, which is what a ``shared`` function should keep.

    Traces with a ``uid`` take ``glide`` milliseconds to move when the figure changes,
    and the zoom lasts until ``view`` changes. ``label`` says what it shows, for screen readers.
    The figure's frames follow the ``player`` of that name. Points that carry their data-set row as
    ``customdata`` show its image from ``sheet`` on hover, and a click or a lasso passes their rows
    to ``on_rows``. With ``on_point``, a click anywhere passes its place, and the arrow keys move
    on from ``point``.
    """

    def pointed() -> None:
        if on_point and (place := st.session_state[key].get("point")):
            on_point((float(place[0]), float(place[1])))

    def selected() -> None:
        if on_rows and (rows := st.session_state[key].get("rows")) is not None:
            on_rows([int(row) for row in rows])

    data = {
        "figure": figure if isinstance(figure, str) else figure.to_json(),
        "plotly": PLOTLY_FILE,
        "ink": INK,
        "paper": PAPER,
        "name": key,
        "label": label,
        "height": height,
        "view": f"{state.current().shown.get('data')} {view}",
        "player": player,
        "glide": glide,
        "sheet": sheet and asdict(sheet),
        "point": (point or (0, 0)) if on_point else None,
        "select": on_rows is not None,
    }
    events: dict[str, Any] = {"on_point_change": pointed} if on_point else {}
    events |= {"on_rows_change": selected} if on_rows else {}
    web.mount("chart", key, data, height=height, **events)


@shared
def hover_images(data: DomainDataset, rows: np.ndarray) -> images.Sheet | None:
    """The ``sheet`` for a chart of these rows, if they have images."""
    return images.sheet(data, rows) if images.has_images(data) else None


def position(name: str, count: int, start: int | None = None, under: Any = None) -> int | None:
    """Where the player ``name`` last came to rest. None follows the last frame as frames come."""

    def parse(texts: list[str]) -> int | None:
        return controls.within(0, count - 1)(texts) if texts[-1] else None

    return state.read(name, start, parse, under)


@state.fragment
def player(
    name: str,
    captions: Sequence[str],
    count: int | None = None,
    start: int | None = None,
    under: Any = None,
    interval: int = 600,
) -> None:
    """Controls for the charts of this name, with a plain-text caption for each frame so far.

    ``count`` is the number of frames once all are computed. The position is the setting ``name``.
    Moving reruns nothing but this, so read ``position`` in a callback, or in a later run.
    """
    key = f"player-{name}"

    def moved() -> None:
        if (index := st.session_state[key].get("position")) is not None:
            state.write(name, index)

    data = {
        "name": name,
        "captions": list(captions),
        "position": position(name, count or len(captions), start, under),
        "interval": interval,
    }
    web.mount("player", key, data, on_position_change=moved)
