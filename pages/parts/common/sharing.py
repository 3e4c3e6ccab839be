"""Handing a picture on: as a link, as a page, or as a state file with the visitor's work."""

import json
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from pages.parts.common import saving, split_picker
from pages.parts.runtime import state, work
from pages.parts.runtime.work import Work
from zsda_core.views.link import PARSE_ERRORS, as_texts
from zsda_core.views.phrases import listed
from zsda_core.views.settings import PAGES

FORMAT_VERSION = 1
MAX_BYTES = 2**20


class StateFile(NamedTuple):
    page: str
    settings: state.Settings
    work: dict[Work, list[str]]

    def to_json(self) -> str:
        made = [place._asdict() | {"texts": texts} for place, texts in self.work.items()]
        stored = {"page": self.page, "settings": self.settings, "work": made}
        return json.dumps({"zsda_state": FORMAT_VERSION, **stored})

    @classmethod
    def from_json(cls, content: bytes) -> "StateFile":
        if len(content) > MAX_BYTES:
            raise ValueError("A state file is at most 1 MB, and this one is larger.")
        try:
            stored = json.loads(content)
            if stored["zsda_state"] <= FORMAT_VERSION and stored["page"] in PAGES:
                settings = {name: as_texts(v) for name, v in stored["settings"].items()}
                made = {
                    Work(*(str(item[name]) for name in Work._fields)): list(map(str, item["texts"]))
                    for item in stored.get("work", [])
                }
                return cls(stored["page"], settings, made)
        except (AttributeError, *PARSE_ERRORS) as error:
            raise ValueError("This is not a zsda state file, or it was cut short.") from error
        raise ValueError("This state file is from a newer zsda. Upgrade to open it.")

    def open(self) -> None:
        """Work of the visitor's own that this replaces is one Undo away."""
        for place, texts in self.work.items():
            place.write(texts)
        state.open_link(self.page, self.settings)


def panel() -> None:
    box = st.sidebar.popover("Share this view", key="share", on_change="rerun", width="stretch")
    if not box.open:
        return
    tab = state.session()
    data = split_picker.chosen_data()
    made = {place: place.texts for place in work.for_data(data.fingerprint if data else "")}
    kinds = sorted({place.kind for place in made})
    held = f"your {listed(kinds)}" if made else "edits, drawings and answers, once you make some"
    with box:
        st.markdown("The link holds the data set, the domains, the settings and the step.")
        st.code(f"{st.context.url or ''}?{urlencode(tab.link(), doseq=True)}", language=None)
        saving.button()
        st.markdown(f"A state file also holds {held}. No link or state file holds an upload.")
        content = StateFile(tab.page, tab.link(), made).to_json()
        st.download_button("Download the state file", content, "zsda-state.json")
        file = st.file_uploader("Open a state file", "json", max_upload_size=1)
        if file and st.session_state.get("opened state") != file.file_id:
            try:
                opened = StateFile.from_json(file.getvalue())
            except ValueError as error:
                st.error(str(error))
                return
            st.session_state["opened state"] = file.file_id
            opened.open()
