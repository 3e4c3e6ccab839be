"""The "Rows" tab: picking target rows, and the controls that correct or ban them."""

import math

import numpy as np
import streamlit as st

from pages.parts.capls.what_if_tab import read_edits, work_on
from pages.parts.common import drawing, player, widgets
from pages.parts.runtime import jobs, state
from zsda_core.experiments.split import Split
from zsda_core.inspection.capls_recording import Recording
from zsda_core.views.capls import picked_rows
from zsda_core.views.capls.edits import Edits
from zsda_core.views.capls.settings import ROWS_A_PAGE, CaplsSettings
from zsda_core.views.phrases import plain
from zsda_core.visible import visible

_TRUE_LABELS = -1  # an option of "Correct", beside the places of the classes


def pick(split: Split, rows: list[int]) -> None:
    """What a chart calls with the rows under a click or a lasso."""
    chosen = np.intersect1d(rows, split.target_rows).astype(int)
    if rows and not len(chosen):
        st.toast("Those are source rows. Only target rows have pseudo-labels to look at.")
        return
    state.write("rows", ".".join(map(str, chosen)))
    if rows:
        state.write("capls-tab", "Rows")


def step_now(split: Split, run: Recording) -> int:
    """The step that the player shows, by the browser's latest report."""
    position = player.position("step", run.n_steps, 0, split) or 0
    return min(math.ceil(position), len(run.history) - 1)


def show(settings: CaplsSettings, run: Recording, done: bool) -> None:
    split, data = settings.domains.split, settings.domains.split.data
    rows, which = picked_rows.in_question(settings, run)
    drawing.draw([which])
    with st.container(horizontal=True, vertical_alignment="center"):
        _edit_controls(split, run, rows)
        if settings.picked:
            st.button("Let go", on_click=pick, args=(split, []), type="tertiary")
    widgets.number(f"Page, of {ROWS_A_PAGE} rows each", "rows-page")
    rows = picked_rows.on_page(rows, settings)
    drawing.draw(picked_rows.histories(data, run, rows))
    if done:
        doing = "Finding neighbours"
        drawing.draw(jobs.call(data, "nearest", doing, picked_rows.neighbours, split, run, rows))
    _name_entry(split)


def _edit_controls(split: Split, run: Recording, rows: np.ndarray) -> None:
    classes = run.model.classes_.tolist()
    true_labels = picked_rows.true_labels(split.data, run, rows)

    def so_far() -> Edits:
        return read_edits(split, run) or Edits(min(step_now(split, run), run.last_fork))

    def keep(edits: Edits) -> None:
        work_on(split).write(edits.texts)
        state.forget(["branch", "follow"])  # by default, both go with the edits
        state.write("capls-tab", "What if")

    def correct() -> None:
        place = st.session_state["correction"]
        if place == _TRUE_LABELS:
            keep(so_far().correcting(true_labels))
        else:
            keep(so_far().correcting(dict.fromkeys(rows.tolist(), classes[place])))

    options = {_TRUE_LABELS: "to their true labels"} if true_labels else {}
    options |= {place: f"to {visible(label)}" for place, label in enumerate(classes)}
    st.button("Correct", on_click=correct)
    st.selectbox(
        "Label to correct them to",
        list(options),
        format_func=lambda place: options[place],
        key="correction",
        label_visibility="collapsed",
    )
    st.button("Ban", on_click=lambda: keep(so_far().banning(rows.tolist())))


def _name_entry(split: Split) -> None:
    """The keyboard's way to pick, which also reaches rows that are not drawn."""

    def pick_typed() -> None:
        typed = st.session_state["row-name"].strip()
        if found := picked_rows.named(split, typed):
            pick(split, found)
        elif typed:
            st.toast(f"No target row is named {plain(typed[:60])}.")

    ends = picked_rows.first_and_last(split)
    st.text_input("Or pick a row by its id", key="row-name", on_change=pick_typed, placeholder=ends)
