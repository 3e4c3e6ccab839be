"""Lessons: short guided tours, each a Markdown file in assets/lessons."""

import streamlit as st

from pages.parts.common import controls
from pages.parts.common.text import halt
from pages.parts.lessons import screens, texts
from pages.parts.runtime import state
from zsda_core.views.phrases import plain

files = texts.files()
names = list(files)
titles = {name: f"{i}\\. {texts.title_of(files[name])}" for i, name in enumerate(names, 1)}
with st.sidebar:
    name = controls.choice("Lessons", "lesson", names, widget=st.radio, format_func=titles.get)

try:
    lesson = texts.read(files[name])
    count, later = len(lesson.screens), names[names.index(name) + 1 :]
    number = state.read("screen", 1, controls.within(1, count), under=name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(lesson.title, anchor=False)
        st.caption(f"{number} of {count}", width="content")
        st.button("Back", disabled=number == 1, on_click=state.write, args=("screen", number - 1))
        if number < count:
            st.button("Next", type="primary", on_click=state.write, args=("screen", number + 1))
        elif later:
            st.button(
                "Next lesson", type="primary", on_click=state.write, args=("lesson", later[0])
            )
    screens.show(lesson.screens[number - 1], f"{name} {number}")
except ValueError as error:
    halt(f"This lesson's file has a mistake. {plain(error)}", st.error)
