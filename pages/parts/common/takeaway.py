"""Files to leave with, on every page. None is made until its button is pressed."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.common.split_picker import uploads
from pages.parts.runtime import state
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.exports import explain_ids, to_csv
from zsda_core.methods.model_files import model_to_bytes
from zsda_core.methods.protocols import Model, can_be_saved, rows_notice

Tables = dict[str, Callable[[], pd.DataFrame]]


def of_rows(data: DomainDataset, tables: Tables) -> Tables:
    """Tables with a line for each row. If their ids are row numbers, they and the page say so."""
    if data.ids_are_row_numbers:
        st.caption("Your data have no column of ids, so **id** holds row numbers.")

    def explained(table: Callable[[], pd.DataFrame]) -> Callable[[], pd.DataFrame]:
        return lambda: explain_ids(table(), data)

    return {name: explained(table) for name, table in tables.items()}


def panel(
    prefix: str,
    tables: Tables,
    model: Model | None = None,
    script: str | None = None,
    show_script: bool = True,
    report: Callable[[], str] | None = None,
) -> None:
    """A button for the report, each table, the model and the script. ``prefix`` begins names."""
    files: dict[str, tuple[Any, str]] = {"report": (report, "report.html")} if report else {}
    files |= {
        name: (_csv(table), f"{name.replace(' ', '-')}.csv") for name, table in tables.items()
    }
    if can_be_saved(model):
        files["model"] = (lambda: model_to_bytes(model), "model.safetensors")
    if script:
        files["script"] = (script, "repeat.py")
    with st.container(horizontal=True):
        for name, (content, ending) in files.items():
            file = f"{prefix}-{ending}"
            st.download_button(f"Download {name}", content, file, key=file, on_click="ignore")
    if model is not None and "model" not in files:
        st.caption("A model file holds no code, and so not this method. The script fits it again.")
    if notice := rows_notice(model):
        st.caption(notice)
    if script and show_script:
        st.code(script, wrap_lines=True)
    if script and state.current().shown["data"][-1] in uploads():
        st.caption("The script reads your upload by its name: run it in the folder that holds it.")


def _csv(table: Callable[[], pd.DataFrame]) -> Callable[[], str]:
    return lambda: to_csv(table())
