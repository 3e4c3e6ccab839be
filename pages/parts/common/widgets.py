"""Controls for a page's settings.

A control shows a setting that the page's ``Settings.read`` has read, with the options that it was
read among, and writes any change into the link. One whose setting was not read draws nothing.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.runtime import state
from zsda_core.visible import visible

Then = Callable[[], None] | None


def _bind(name: str, value: Any, as_default: dict[str, Any], then: Then = None) -> dict[str, Any]:
    """The arguments that make a widget show ``value`` and write its changes to ``name``.

    A reply that sets a widget takes back any click made while the reply was on its way. So a widget
    that has the value already gets only ``as_default``, in case the browser has yet to draw it.
    """
    key = f"set-{name}"

    def changed() -> None:
        state.write(name, sent := st.session_state[key])
        st.session_state[key] = sent  # an earlier reply may yet set it to something else
        if then:
            then()

    arguments = {"key": key, "on_change": changed}
    if as_default and st.session_state.get(key) == value:
        return arguments | as_default
    st.session_state[key] = value
    return arguments


def _showing_safely(arguments: dict[str, Any]) -> dict[str, Any]:
    """Options may be names from a user's file."""
    describe = arguments.get("format_func", str)
    return arguments | {"format_func": lambda option: visible(describe(option))}


def choice(
    label: str,
    name: str,
    widget: Callable[..., Any] = st.selectbox,
    then: Then = None,
    **arguments: Any,
) -> None:
    """``widget`` may also be a radio or a select slider. ``then`` is called after a change."""
    if not (reading := state.current().readings.get(name)):
        return
    value, options = reading
    # Streamlit's widgets each take their default under another name.
    if widget == st.segmented_control:
        as_default = {"default": value}
    elif widget == st.select_slider:
        as_default = {"value": value}
    else:
        as_default = {"index": options.index(value)}
    widget(label, options, **_bind(name, value, as_default, then), **_showing_safely(arguments))


def segments(label: str, name: str, **arguments: Any) -> None:
    """``choice`` as a row of buttons."""
    choice(label, name, st.segmented_control, required=True, **arguments)


def choices(label: str, name: str, then: Then = None, **arguments: Any) -> None:
    if reading := state.current().readings.get(name):
        values = list(reading.value)
        bound = _bind(name, values, {"default": values}, then)
        st.multiselect(label, reading.allowed, **bound, **_showing_safely(arguments))


def number(
    label: str, name: str, widget: Callable[..., Any] = st.slider, then: Then = None, **more: Any
) -> None:
    if reading := state.current().readings.get(name):
        value, (low, high) = reading
        widget(label, low, high, **_bind(name, value, {"value": value}, then), **more)


def toggle(label: str, name: str, **arguments: Any) -> None:
    if reading := state.current().readings.get(name):
        st.toggle(label, **_bind(name, reading.value, {"value": reading.value}), **arguments)


def seed() -> None:
    hint = "Fixes every random draw. The same seed gives the same result."
    number("Seed", "seed", st.number_input, help=hint)


def tabs(name: str) -> DeltaGenerator:
    """The open tab's container. The others are never computed."""
    label, labels = state.current().readings[name]
    # To Streamlit, tabs with another default are other tabs, so these are set by every reply.
    return st.tabs(labels, **_bind(name, label, as_default={}))[labels.index(label)]
