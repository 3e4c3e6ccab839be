"""The parts that run in the browser, from the files in assets/web."""

from functools import cache
from typing import Any

import streamlit as st

from pages.parts.runtime import server
from zsda_core.views.web_files import script, source, view_styles

# Sending these again at each click would take the server longer than the rest of the page.
_LARGE_FIELDS = {"chart": ("figure", "sheet"), "store": ("json",)}


def mount(name: str, key: str, data: dict[str, Any], **options: Any) -> None:
    """Draw the component that ``name``.js and ``name``.html define. parts.css styles it."""
    view = data["script"] if name == "live" else ""
    component = st.components.v2.component(
        f"zsda_{name}{view}",
        html=source(f"{name}.html"),
        css=view_styles(view) or None,
        js=_script(name, view),
        isolate_styles=False,
    )
    if name in _LARGE_FIELDS:
        data = _without_repeats(key, data, _LARGE_FIELDS[name])
        options["on_missed_change"] = lambda: None  # a callback declares the state
    component(key=key, data=data, **options)


def _without_repeats(key: str, data: dict[str, Any], large: tuple[str, ...]) -> dict[str, Any]:
    """Leave out the large fields that the tab has been sent, but not those that it has missed."""
    digests = {field: str(_digest(data[field])) for field in large}
    before = st.session_state.get(f"sent {key}", {}) if server.is_serving else {}
    st.session_state[f"sent {key}"] = digests
    missed = sent(key, "missed") or []
    held = [f for f, digest in digests.items() if digest == before.get(f) and digest not in missed]
    fresh = {field: value for field, value in data.items() if field not in held}
    return fresh | {"large": {"key": key, "digests": digests}}


@cache
def _script(name: str, view: str) -> str:
    own = script(name, view)
    if name not in _LARGE_FIELDS:
        return own
    return f"{own.replace('export default ', 'const drawPart = ')};\n{source('repeated.js')}"


def _digest(value: Any) -> int:
    """Python remembers a string's hash, so that of a cached figure is free."""
    if isinstance(value, dict):
        return hash(tuple(map(_digest, value.values())))
    return hash(tuple(value) if isinstance(value, list) else value)


def sent(key: str, name: str) -> Any:
    """What the component ``key`` has sent under this name, or None."""
    return st.session_state.get(key, {}).get(name)
