"""Compare's tab that gives a model file new rows."""

import streamlit as st

from pages.parts.common import takeaway
from pages.parts.common.drawing import draw
from pages.parts.common.ending import halt
from pages.parts.runtime import jobs, kept, state, visitors
from zsda_core.datasets.limits import MB, PUBLIC_LIMITS, Limits
from zsda_core.datasets.notes import as_note
from zsda_core.views import saved_model
from zsda_core.views.phrases import listed, plain
from zsda_core.views.saved_model import Files
from zsda_core.views.vectors.model_limits import MOST_MEGABYTES

# The names under which the visitor keeps the two uploads.
MODEL, ROWS = "saved model", "rows for a saved model"


def show() -> None:
    is_public = state.current().is_public
    megabytes = (PUBLIC_LIMITS if is_public else Limits()).upload_bytes // MB
    left, right = st.columns([2, 3], gap="medium")
    with left:
        file = _upload(MODEL, "A model file", MOST_MEGABYTES if is_public else megabytes)
    with right:
        rows = _upload(ROWS, "New rows, with the training table's columns", megabytes)
    if file is None:
        halt(
            "Give new rows to a model that you kept, from **Download model** or `--save`. They are "
            "read as its training data were, and need no labels."
        )
    try:
        with left:
            draw(saved_model.card(saved_model.model_in(file, is_public)))
        if rows is None:
            return
        with right, st.spinner("Reading …"):
            asked = saved_model.request(file, rows, is_public)
    except ValueError as error:
        right.error(plain(as_note(error).words))
        return
    with right:
        answer = jobs.result("saved-model", "Predicting", saved_model.answer, asked, training=True)
        draw(answer.parts[:1])
        takeaway.panel("saved-model", {"predictions": lambda: answer.table})
        draw(answer.parts[1:])


def _upload(name: str, label: str, megabytes: int) -> Files | None:
    """The files stay with the visitor, since an uploader forgets them when its tab is left."""
    visitor = visitors.current()
    if (held := visitor.uploads.get(name)) is None:
        st.file_uploader(
            label,
            accept_multiple_files=name == ROWS,
            max_upload_size=megabytes,
            key=name,
            on_change=_receive,
            args=(name,),
        )
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{'Rows' if name == ROWS else 'Model'}: {listed(held.contents)}")
        st.button("Remove", key=f"remove {name}", on_click=kept.remove_upload, args=(visitor, name))
    files: Files = held
    return files


def _receive(name: str) -> None:
    given = st.session_state[name]
    files = given if isinstance(given, list) else [given] if given else []
    contents = {file.name: file.getvalue() for file in files}
    try:
        if len(contents) < len(files):
            raise ValueError("Two files have the same name. Zip them in a folder per domain.")
        if contents:
            visitors.current().keep(name, Files(contents))
            kept.add_upload(visitors.current(), name, contents)
    except ValueError as error:
        state.notify(plain(error))
