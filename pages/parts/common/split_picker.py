"""The sidebar's choice of data and domains, which carries across pages; and a visitor's uploads."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from pages.parts.common import widgets
from pages.parts.runtime import state, visitors
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.titles import title_of
from zsda_core.views.link import Link
from zsda_core.views.phrases import listed
from zsda_core.views.split_choice import (
    CAVEATS,
    UPLOAD,
    named,
)

T = TypeVar("T")

_MOST_UPLOADS = 10


def use_named(name: str) -> None:
    state.write("data", name)
    # Domains that came with a link, and that no run has read, belong to the data that it named.
    state.forget(state.current().unread & {"target", "source"})


def uploads() -> dict[str, DomainDataset]:
    """The visitor's own data sets, oldest first, by their names in an address."""
    return visitors.current().uploads_named(UPLOAD)


def upload_name(data: DomainDataset) -> str:
    """It follows from the content, so that a link or a state file fits no other upload."""
    return f"{UPLOAD}{data.full_fingerprint[:8]}"


def use_upload(data: DomainDataset) -> None:
    """Add ``data`` to this visitor's own. Raises ValueError if there is no room for it."""
    name = upload_name(data)
    if name not in uploads() and len(uploads()) >= _MOST_UPLOADS:
        raise ValueError(f"You have {_MOST_UPLOADS} uploads, which is the most. Remove one first.")
    visitors.current().keep(name, data)
    use_named(name)


def is_on_upload() -> bool:
    """Whether the visitor's chosen data are their own, without drawing the picker."""
    chosen = state.current().chosen
    if "data" not in chosen:
        chosen = state.session().selection
    return chosen.get("data", [""])[-1] in uploads()


def upload_titles() -> dict[str, str]:
    """Plain text. Uploads of one name are numbered."""
    titles, seen = {}, Counter[str]()
    for name, data in uploads().items():
        seen[data.name] += 1
        number = f", {seen[data.name]}" if seen[data.name] > 1 else ""
        titles[name] = f"{data.name} (yours{number})"
    return titles


def settings(read: Callable[[Link], T]) -> T:
    """A page's settings, with the pickers in the sidebar: also if the choice suits no picture."""
    link = state.current()
    link.uploads = uploads()
    _check_upload(link)
    try:
        return read(link)
    finally:
        link.uploads = {}  # or this page would keep an upload in memory after its removal
        if "data" in link.readings:
            with st.sidebar:
                _draw_pickers(link.readings["data"].value)


def _check_upload(link: Link) -> None:
    """Settings that were made for one upload must not pass unnoticed to other data."""
    name = link.chosen.get("data", [""])[-1]
    if name.startswith(UPLOAD) and name not in link.uploads:
        link.forget(link.chosen)
        state.session().selection = {}
        link.notify(
            "These settings were for an upload that this server does not have from you, and that "
            "no link or state file carries. Upload it on the Data page, and open them again."
        )


def _draw_pickers(name: str) -> None:
    def keep_data() -> None:
        """The data set may be only the page's default, and the domains belong to it."""
        state.write("data", name)

    def held_out() -> None:
        keep_data()
        _part_sources_from_targets()

    titles = upload_titles()
    widgets.choice("Data set", "data", format_func=lambda name: titles.get(name) or title_of(name))
    if name in CAVEATS:
        st.caption(CAVEATS[name])
    widgets.choices(
        "Held-out domains",
        "target",
        then=held_out,
        placeholder="None",
        help="A domain is one setting in which rows were collected: an angle, a camera, a "
        "school. The labels of a held-out (target) domain are used only to score.",
    )
    widgets.choices(
        "Source domains",
        "source",
        then=keep_data,
        placeholder="All the others",
        help="The domains whose labels a model learns from.",
    )


def _part_sources_from_targets() -> None:
    chosen = state.current().chosen
    sources = [name for name in chosen.get("source", []) if name]
    if moved := [name for name in sources if name in chosen["target"]]:
        rest = [name for name in sources if name not in moved]
        state.write("source", rest)
        now = listed(rest) if rest else "all the others"
        state.notify(f"{listed(moved)} is now held out, so the sources are {now}.")


def chosen_data() -> DomainDataset | None:
    """The data set that the page shows, if it shows one."""
    if "target" not in (readings := state.current().readings):
        return None
    name = readings["data"].value
    return uploads().get(name) or named(name)
