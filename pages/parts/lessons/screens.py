"""One screen of a lesson: its text, its question, its figure and its way on."""

import streamlit as st

from pages.parts.common import controls, drawing
from pages.parts.lessons import exhibits, texts
from pages.parts.lessons.texts import Screen
from pages.parts.runtime import state
from pages.parts.runtime.work import Work


def _ask(screen: Screen, place: str) -> bool:
    """Put the question, and say whether it has been answered."""
    question, options = f"**Predict:** {screen.question}", screen.options
    answer, key = Work("answers", detail=place), f"guess {place}"
    guess = st.session_state[key] = answer.read(None, controls.one_of(options))
    st.radio(
        question, options, None, key=key, on_change=lambda: answer.write([st.session_state[key]])
    )
    if guess is None:
        return False
    right = options[screen.answer - 1]
    st.markdown(":green-badge[Right]" if guess == right else f":orange-badge[Not quite] {right}.")
    return True


def show(screen: Screen, place: str) -> None:
    """Raises ValueError for a mistake in the lesson's file."""
    words, picture = st.columns([2, 3], gap="medium")
    words.subheader(screen.heading, anchor=False)
    with picture, st.container():
        exhibit = exhibits.of_screen(screen)
    screen = texts.filled(screen, exhibit.facts)
    with words:
        st.markdown(screen.before)
        if screen.question and not _ask(screen, place):
            picture.info(texts.WAITING)
            return
        st.markdown(screen.after)
        if doubt := texts.doubt(screen, exhibit.facts):
            st.warning(doubt)
        if screen.maths:
            with st.container(key="maths"), st.expander(texts.MATHS_TITLE):
                st.markdown(screen.maths)
    with picture:
        drawing.draw(exhibit.parts(), under=screen.settings)
        if st.button("Open this in the full page →"):
            moved = {name: state.current().shown[name] for name in exhibit.live}
            state.open_link(screen.page, screen.settings | moved)
