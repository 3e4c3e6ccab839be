"""Files to leave with. None is made until its button is pressed."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.common.selection import UPLOAD, Split
from pages.parts.runtime import state
from zsda_core.experiments.exports import repeat_script, to_csv
from zsda_core.persistence import model_to_bytes


def panel(
    split: Split,
    method: str,
    params: dict[str, Any],
    model: Any,
    tables: dict[str, Callable[[], pd.DataFrame]],
    more_script: str = "",
) -> None:
    """Buttons for ``tables``, for the model, and for a script that fits ``method`` again."""
    data = split.data
    script = repeat_script(
        method,
        data.origin or data.name,
        split.targets,
        split.sources,
        0,
        params,
        split.scored or not split.targets,
    )
    files: dict[str, tuple[Any, str]] = {
        **{name: (_csv(table), f"{name}.csv") for name, table in tables.items()},
        "model": (lambda: model_to_bytes(model), "model.safetensors"),
        "script": (lambda: script + more_script, "repeat.py"),
    }
    with st.container(horizontal=True):
        for name, (make, file) in files.items():
            st.download_button(f"Download {name}", make, f"{method}-{file}", on_click="ignore")
    st.code(script + more_script, wrap_lines=True)
    if state.current().shown.get("data") == [UPLOAD]:
        st.caption("The script reads your upload by its name: run it in the folder that holds it.")


def _csv(table: Callable[[], pd.DataFrame]) -> Callable[[], str]:
    return lambda: to_csv(table())
