"""The parts that run in the browser, from the files in assets/web."""

from typing import Any

import streamlit as st

from zsda_core.views.web_files import script, source, view_styles


def mount(name: str, key: str, data: dict[str, Any], **options: Any) -> None:
    """Draw the component that ``name``.js and ``name``.html define. parts.css styles it."""
    view = data["script"] if name == "live" else ""
    component = st.components.v2.component(
        f"zsda_{name}{view}",
        html=source(f"{name}.html"),
        css=view_styles(view) or None,
        js=script(name, view),
        isolate_styles=False,
    )
    component(key=key, data=data, **options)


def sent(key: str, name: str) -> Any:
    """What the component ``key`` has sent under this name, or None."""
    return st.session_state.get(key, {}).get(name)
