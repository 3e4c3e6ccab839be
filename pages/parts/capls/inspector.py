"""A close look at chosen target rows, and the controls that correct or ban them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts.capls import edits, stepping
from pages.parts.common import controls, live
from pages.parts.runtime import jobs, state
from zsda_core.experiments.split import Split
from zsda_core.figures import clouds, images, steps
from zsda_core.inspection.recording import Recording, nearest_sources
from zsda_core.views.cache import figure, shared
from zsda_core.views.phrases import plain
from zsda_core.visible import visible

TAB_SETTING, ROWS_TAB, BRANCH_TAB = "capls-tab", "Rows", "What if"

_ROWS_AT_ONCE, _NEIGHBOURS = 3, 7
_OWN_LABELS = -1


def picked(split: Split) -> list[int]:
    """The target rows that the visitor has clicked or lassoed, by their place in the data set."""
    return state.read(
        "rows", [], lambda texts: edits.target_rows(split, texts[-1].split(".")), split
    )


def picker(split: Split) -> Callable[[list[int]], None]:
    """What a chart calls with the rows under a click or a lasso."""

    def pick(rows: list[int]) -> None:
        chosen = np.intersect1d(rows, split.target_rows).astype(int)
        if rows and not len(chosen):
            st.toast("Those are source rows. Only target rows have pseudo-labels to look at.")
            return
        state.write("rows", ".".join(map(str, chosen)))
        if rows:
            state.write(TAB_SETTING, ROWS_TAB)

    return pick


def panel(split: Split, recording: Recording, done: bool) -> None:
    rows = np.array(picked(split), dtype=int)
    if len(rows):
        st.caption(
            f"**{len(rows):,} picked.** What if they were corrected, or banned from selection?"
        )
    else:
        rows = recording.history.most_restless(recording.drawn.target, _ROWS_AT_ONCE)
        st.caption("These rows changed label most often. Click or lasso others in the picture.")
    _edit_controls(split, recording, rows.tolist())
    rows = _one_page(rows)
    sheet = live.hover_images(split.data, rows)
    drawing = figure(steps.row_histories, split.data, recording, rows)
    label = "The pseudo-label and the confidence of the picked rows at each step"
    live.chart(
        drawing, "row-histories", label, 70 + 42 * len(rows), str(rows), player="step", sheet=sheet
    )
    st.caption("Height is confidence. A mark is filled once selected, and named where it changes.")
    if done:
        _neighbours(split, recording, rows)
    _name_entry(split)


def _one_page(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= _ROWS_AT_ONCE:
        return rows
    pages = math.ceil(len(rows) / _ROWS_AT_ONCE)
    page = controls.number(
        f"Page, of {_ROWS_AT_ONCE} rows each", "rows-page", 1, pages, 1, under=rows
    )
    return rows[(page - 1) * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE]


@shared
def _nearest(split: Split, recording: Recording, rows: np.ndarray) -> np.ndarray:
    step = recording.model.steps_[-1]
    return nearest_sources(step, split.data, rows, split.source_rows, _NEIGHBOURS)


def _neighbours(split: Split, recording: Recording, rows: np.ndarray) -> None:
    data = split.data
    nearest = jobs.call(data, "nearest", "Finding neighbours", _nearest, split, recording, rows)
    label = "Each row, and to its right its nearest source rows at the last step, with true labels"
    if images.has_images(data):
        drawing = figure(steps.neighbours, data, rows, nearest)
        live.chart(drawing, "neighbours", label, 40 + 55 * len(rows), str(rows))
    else:
        cells = [
            [
                visible(f"{name}: {data.y[row] if data.labelled[row] else 'unlabelled'}")
                for row, name in zip(line, clouds.row_names(data, line), strict=True)
            ]
            for line in np.column_stack([rows, nearest])
        ]
        columns = ["target row", *(f"nearest {i + 1}" for i in range(nearest.shape[1]))]
        st.dataframe(pd.DataFrame(cells, columns=columns), hide_index=True)
    st.caption(f"{label}.")


def _name_entry(split: Split) -> None:
    """The keyboard's way to pick, which also reaches rows that are not drawn."""
    rows = split.target_rows

    def pick() -> None:
        typed = st.session_state["row-name"].strip()
        names = np.array(clouds.row_names(split.data, rows))
        if found := rows[np.isin(names, [typed, f"row {typed}"])].tolist():
            picker(split)(found)
        elif typed:
            st.toast(f"No target row is named {plain(typed[:60])}.")

    first, last = map(visible, clouds.row_names(split.data, rows[[0, -1]]))
    st.text_input(
        "Or pick a row by its id", key="row-name", on_change=pick, placeholder=f"{first} … {last}"
    )


def _edit_controls(split: Split, recording: Recording, rows: list[int]) -> None:
    data, classes = split.data, recording.model.classes_.tolist()
    own = {row: data.y[[row]].tolist()[0] for row in rows if data.labelled[row]}
    own = {row: classes[classes.index(label)] for row, label in own.items() if label in classes}

    def apply(corrections: dict[int, Any], banned: list[int]) -> None:
        step = min(stepping.step_now(split, recording), recording.last_fork)
        so_far = edits.read(split, recording) or edits.Edits(step)
        edits.write(split, so_far.plus(corrections, banned))
        state.forget(["branch", "follow"])  # by default, both go with the edits
        state.write(TAB_SETTING, BRANCH_TAB)

    def correct() -> None:
        choice = st.session_state["correction"]
        apply(own if choice == _OWN_LABELS else dict.fromkeys(rows, classes[choice]), [])

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Correct", on_click=correct)
        st.selectbox(
            "Label to correct them to",
            [_OWN_LABELS, *range(len(classes))] if own else range(len(classes)),
            format_func=lambda i: (
                "to their true labels" if i == _OWN_LABELS else f"to {visible(classes[i])}"
            ),
            key="correction",
            label_visibility="collapsed",
        )
        st.button("Ban", on_click=apply, args=({}, rows))
        if picked(split):
            st.button("Let go", on_click=picker(split), args=([],), type="tertiary")
