"""Widgets whose values are settings: they go into the page's address."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.runtime import state
from zsda_core.visible import visible

T = TypeVar("T")
N = TypeVar("N", int, float)


def _bind(
    name: str, value: Any, as_default: dict[str, Any], then: Callable[[], None] | None = None
) -> dict[str, Any]:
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


def one_of(options: Sequence[T]) -> Callable[[list[str]], T]:
    return lambda texts: {str(option): option for option in options}[texts[-1]]


def within(low: N, high: N) -> Callable[[list[str]], N]:
    def parse(texts: list[str]) -> N:
        value = type(low)(texts[-1])
        if not low <= value <= high:
            raise ValueError(value)
        return value

    return parse


def choice(
    label: str,
    name: str,
    options: Sequence[T],
    default: T | None = None,
    widget: Callable[..., Any] = st.selectbox,
    under: Any = None,
    then: Callable[[], None] | None = None,
    **arguments: Any,
) -> T:
    """One of ``options``, the first by default. ``widget`` may be a radio or a select slider."""
    value = state.read(name, options[0] if default is None else default, one_of(options), under)
    if state.current().draws:
        as_default = _default_argument(widget, options, value)
        widget(label, options, **_bind(name, value, as_default, then), **_showing_safely(arguments))
    return value


def _default_argument(widget: Callable[..., Any], options: Sequence[T], value: T) -> dict[str, Any]:
    """Streamlit's widgets each take their default under another name."""
    if widget == st.segmented_control:
        return {"default": value}
    if widget == st.select_slider:
        return {"value": value}
    return {"index": options.index(value)}


def segments(label: str, name: str, options: Sequence[T], **arguments: Any) -> T:
    """``choice`` as a row of buttons."""
    return choice(label, name, options, widget=st.segmented_control, required=True, **arguments)


def choices(
    label: str,
    name: str,
    options: Sequence[T],
    default: Sequence[T] = (),
    under: Any = None,
    then: Callable[[], None] | None = None,
    **arguments: Any,
) -> list[T]:
    def parse(texts: list[str]) -> list[T]:
        known = {str(option): option for option in options}
        return [known[text] for text in dict.fromkeys(texts) if text]

    values = state.read(name, list(default), parse, under)
    if state.current().draws:
        bound = _bind(name, values, {"default": values}, then)
        st.multiselect(label, options, **bound, **_showing_safely(arguments))
    return values


def number(
    label: str,
    name: str,
    low: N,
    high: N,
    default: N,
    widget: Callable[..., Any] = st.slider,
    under: Any = None,
    then: Callable[[], None] | None = None,
    **arguments: Any,
) -> N:
    value = state.read(name, default, within(low, high), under)
    if state.current().draws:
        widget(label, low, high, **_bind(name, value, {"value": value}, then), **arguments)
    return value


def toggle(label: str, name: str, default: bool = False, **arguments: Any) -> bool:
    value = bool(state.read(name, int(default), within(0, 1)))
    if state.current().draws:
        st.toggle(label, **_bind(name, value, {"value": value}), **arguments)
    return value


def seed() -> int:
    return number(
        "Seed",
        "seed",
        0,
        99_999,
        0,
        widget=st.number_input,
        help="Fixes every random draw. The same seed gives the same result.",
    )


def fold(label: str) -> AbstractContextManager[Any]:
    """An expander for controls that few will need."""
    return st.expander(label) if state.current().draws else nullcontext()


def tabs(name: str, labels: Sequence[str]) -> tuple[str, DeltaGenerator]:
    """The open tab's label, and its container. The others are never computed."""
    label = state.read(name, labels[0], one_of(labels))
    # To Streamlit, tabs with another default are other tabs, so these are set by every reply.
    return label, st.tabs(labels, **_bind(name, label, as_default={}))[labels.index(label)]
