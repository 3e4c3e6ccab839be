"""The choice of the map's colours, and a visitor's own table of attributes."""

import streamlit as st

from pages.parts.common import widgets
from pages.parts.runtime import state
from pages.parts.runtime.work import Work
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.notes import as_note
from zsda_core.views.phrases import plain
from zsda_core.views.vectors import own_attributes
from zsda_core.views.vectors.own_attributes import Attributes

_FILE = "attributes file"


def _work(data: DomainDataset) -> Work:
    return Work("attributes", data.fingerprint)


def _notes_key(data: DomainDataset) -> str:
    return f"attributes notes {data.fingerprint}"


def _undo(data: DomainDataset) -> None:
    _work(data).undo()
    st.session_state.pop(_notes_key(data), None)


def added(data: DomainDataset) -> Attributes:
    return _work(data).read({}, own_attributes.from_texts)


def _receive(data: DomainDataset) -> None:
    if (file := st.session_state[_FILE]) is None:
        return
    try:
        is_public = state.current().is_public
        texts, notes = own_attributes.read(file.name, file.getvalue(), data, is_public)
    except ValueError as error:
        notes = [as_note(error).words]
    else:
        _work(data).write(texts)
        state.forget(["tint"])
    st.session_state[_notes_key(data)] = notes


def controls(data: DomainDataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.choice("Colour the map by", "tint", width=240)
        with st.popover("Add attributes"):
            label = "A table with a row for each domain, and a column that names it"
            st.file_uploader(label, max_upload_size=1, key=_FILE, on_change=_receive, args=(data,))
        if _work(data).can_undo:
            st.button("Undo the upload", type="tertiary", on_click=_undo, args=(data,))
    if notes := st.session_state.get(_notes_key(data)):
        st.warning("  \n".join(map(plain, notes)))
