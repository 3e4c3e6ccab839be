"""Charts, and the live parts that the browser computes. Each may have a setting to drag."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from pages.parts.runtime import state, web
from pages.parts.runtime.server import PLOTLY_FILE
from zsda_core.figures.parts import Chart, Dragged, Live


class Kept(NamedTuple):
    """What the server has of a thing that the browser changes, and how it keeps a new one."""

    value: Any
    keep: Callable[[Any], None]


def _share(key: str, message: str, name: str, kept: Kept) -> tuple[dict[str, Any], dict[str, Any]]:
    """The thing as hand.js takes it, and the callback for the part ``key``'s ``message``.

    A part repeats its last release with every click, also to the new session after a restart.
    """
    session = state.session().name

    def take_new_release() -> bool:
        sent, heard = web.sent(key, message), st.session_state.get(f"heard {name}", 0)
        if not sent or sent["session"] != session or sent["number"] <= heard:
            return False
        kept.keep(sent["value"])
        st.session_state[f"heard {name}"] = sent["number"]
        return True

    if take_new_release():  # a click that came right behind it has cut its callback short
        st.rerun()
    shared = {"name": name, "message": message, "session": session, "value": kept.value}
    shared["heard"] = st.session_state.get(f"heard {name}")
    return shared, {f"on_{message}_change": take_new_release}


def _follow(key: str, dragged: Dragged | None, under: Any) -> tuple[Any, dict[str, Any]]:
    """The same for a setting of the page's link."""
    if dragged is None:
        return None, {}
    value = state.current().numbers(dragged.name, dragged.limits, dragged.value, under)
    kept = Kept(value, partial(state.write, dragged.name))
    shared, events = _share(key, "release", dragged.name, kept)
    return shared | {"limits": dragged.limits}, events


def run(part: Live, under: Any = None, work: Kept | None = None) -> None:
    """Draw a live part. Its setting refers to ``under``. ``work`` is what a visitor makes in it."""
    dragged, events = _follow(part.key, part.dragged, under)
    data = part.data | {"json": None, "digest": part.digest, "dragged": dragged}
    if work is not None:
        data["work"], more_events = _share(part.key, "work", f"work in {part.key}", work)
        events |= more_events
    web.mount("store", f"store-{part.key}", {"digest": data["digest"], "json": part.json})
    web.mount("live", part.key, data, **events)


def show(
    chart: Chart, under: Any = None, on_rows: Callable[[list[int]], None] | None = None
) -> None:
    """Draw a chart. A click or a lasso passes the rows of its points to ``on_rows``."""

    def selected() -> None:
        if on_rows and (rows := web.sent(chart.key, "rows")) is not None:
            on_rows([int(row) for row in rows])

    dragged, events = _follow(chart.key, chart.dragged, under)
    data = chart.data | {
        "plotly": PLOTLY_FILE,
        "view": f"{state.current().shown.get('data')} {chart.view}",
        "dragged": dragged,
        "select": on_rows is not None,
    }
    events |= {"on_rows_change": selected} if on_rows else {}
    height = "content" if dragged else chart.height  # with a handle, it is lower on a phone
    web.mount("chart", chart.key, data, height=height, **events)
