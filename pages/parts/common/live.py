"""The live chart. Every figure in the app is drawn by ``show``."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import streamlit as st

from pages.parts.runtime import state, web
from pages.parts.runtime.server import PLOTLY_FILE
from zsda_core.figures.parts import Chart, Dragged, Live

Point = tuple[float, float]


def _follow(key: str, dragged: Dragged | None, under: Any) -> tuple[Any, dict[str, Any]]:
    """A setting as the part ``key`` takes it, and the callback for when the hand lets go of it."""
    if dragged is None:
        return None, {}
    name = dragged.name

    def released() -> None:
        if sent := web.sent(key, "release"):
            st.session_state[f"heard {name}"] = sent["number"]
            state.write(name, sent["value"])

    value = state.current().numbers(name, dragged.limits, dragged.value, under)
    setting = asdict(dragged) | {"value": value, "heard": st.session_state.get(f"heard {name}")}
    return setting, {"on_release_change": released}


def run(part: Live, under: Any = None) -> None:
    """Draw a live part. Its setting, if it has one, refers to ``under``."""
    dragged, events = _follow(part.key, part.dragged, under)
    digest = {"digest": part.digest}
    web.mount("store", f"store-{part.key}", digest | {"json": part.json})
    web.mount("live", part.key, part.data | digest | {"json": None, "dragged": dragged}, **events)


def show(
    chart: Chart,
    point: Point | None = None,
    click: Point | None = None,
    on_point: Callable[[Point | None], None] | None = None,
    pen: str = "",
    on_dab: Callable[[Point, str], None] | None = None,
    on_rows: Callable[[list[int]], None] | None = None,
) -> None:
    """Draw a chart. A click or a lasso passes the rows of its points to ``on_rows``.

    With ``on_point``, a click anywhere passes its place, and so do the arrow keys, which move on
    from ``click`` or else from ``point``. Escape passes None. With ``on_dab``, the chart is a
    drawing pad: each click or Enter passes its place, and what the control ``pen`` showed then.
    """
    key = chart.key

    def pointed() -> None:
        if on_point and (sent := web.sent(key, "point")):
            place = sent["place"]
            on_point((float(place[0]), float(place[1])) if place else None)

    def dabbed() -> None:
        # Messages that come close together replace each other, so each repeats the recent dabs.
        for dab in web.sent(key, "dabs") or []:
            if on_dab and dab["number"] > st.session_state.get(f"last dab {key}", 0):
                st.session_state[f"last dab {key}"] = dab["number"]
                on_dab((float(dab["place"][0]), float(dab["place"][1])), str(dab["pen"]))

    def selected() -> None:
        if on_rows and (rows := web.sent(key, "rows")) is not None:
            on_rows([int(row) for row in rows])

    data = chart.data | {
        "plotly": PLOTLY_FILE,
        "view": f"{state.current().shown.get('data')} {chart.view}",
        "point": (click or point or (0, 0)) if on_point or on_dab else None,
        "click": click,
        "pen": f".st-key-set-{pen}" if on_dab else None,
        "select": on_rows is not None,
    }
    events: dict[str, Any] = {"on_point_change": pointed} if on_point else {}
    events |= {"on_dabs_change": dabbed} if on_dab else {}
    events |= {"on_rows_change": selected} if on_rows else {}
    web.mount("chart", key, data, height=chart.height, **events)
