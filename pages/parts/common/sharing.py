"""Handing a picture on: as a link, as a page, or as a state file with the visitor's work."""

from urllib.parse import urlencode

import streamlit as st

from pages.parts.common import saving, split_picker
from pages.parts.common.state_files import StateFile
from pages.parts.runtime import state, work
from zsda_core.views.phrases import listed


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
