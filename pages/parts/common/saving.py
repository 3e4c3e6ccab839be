"""“Save this view as a page”: a page offers its view, and the sharing panel has the button."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import jobs, server, state
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures.parts import Part
from zsda_core.views.saved_page import Page


class _Offer(NamedTuple):
    run: int
    is_large: bool
    title: str
    parts: Callable[[], list[Part]]
    contents: str


def offer(data: DomainDataset, title: str, parts: Callable[[], list[Part]], contents: str) -> None:
    """``parts`` is called only once the button is pressed, and must call no ``st.*``."""
    is_large = jobs.is_large(data)
    st.session_state["savable view"] = _Offer(state.session().run, is_large, title, parts, contents)


def button() -> None:
    """Draws nothing unless this run of the page has offered a view."""
    view: _Offer | None = st.session_state.get("savable view")
    if view is None or view.run != state.session().run:
        return
    if server.PUBLIC and view.is_large:  # a download is made at once, outside the queues
        st.caption("These data are too large for this public server to save the view as a page.")
        return
    st.markdown(f"A page is one HTML file, which opens with no server. {view.contents}")
    st.download_button(
        "Save this view as a page",
        lambda: Page(view.title, view.parts(), view.contents).to_html(),
        f"zsda-{state.session().page}.html",
        "text/html",
        on_click="ignore",
    )
