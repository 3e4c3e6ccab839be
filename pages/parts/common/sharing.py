"""Handing a picture on: as a link, or as a state file that also holds what a link cannot."""

import json
from urllib.parse import urlencode

import streamlit as st

from pages.parts.runtime import state
from pages.parts.runtime.server import page_path

FORMAT_VERSION = 1
MAX_BYTES = 2**20


def to_file(current: state.State) -> str:
    return json.dumps(
        {"zsda_state": FORMAT_VERSION, "page": current.page, "settings": current.shown}
    )


def from_file(content: bytes, pages: list[str]) -> tuple[str, state.Settings]:
    """The page and the settings in a state file."""
    if len(content) > MAX_BYTES:
        raise ValueError("A state file is at most 1 MB, and this one is larger.")
    try:
        stored = json.loads(content)
        newer = stored["zsda_state"] > FORMAT_VERSION
        page = stored["page"]
        settings = {name: state.as_texts(texts) for name, texts in stored["settings"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("This is not a zsda state file, or it was cut short.") from error
    if newer or page not in pages:
        raise ValueError("This state file is from a newer zsda. Upgrade to open it.")
    return page, settings


def panel(pages: list[str]) -> None:
    current = state.current()
    box = st.sidebar.popover("Share this view", key="share", on_change="rerun", width="stretch")
    if not box.open:
        return
    with box:
        st.markdown("The link holds the data set, the domains, the settings and the step.")
        st.code(f"{st.context.url or ''}?{urlencode(current.linked, doseq=True)}", language=None)
        st.markdown(
            "A state file also holds your corrections and drawn points. "
            "Uploaded data and models go in neither."
        )
        st.download_button("Download the state file", to_file(current), "zsda-state.json")
        file = st.file_uploader("Open a state file", "json", max_upload_size=1)
        if file and st.session_state.get("opened state") != file.file_id:
            try:
                page, settings = from_file(file.getvalue(), pages)
            except ValueError as error:
                st.error(str(error))
                return
            st.session_state["opened state"] = file.file_id
            state.adopt(settings)
            st.switch_page(page_path(page))
