"""One screen of a lesson: its text, its question, its figure and its way on."""

import streamlit as st

from pages.parts.common import controls
from pages.parts.lessons import texts
from pages.parts.lessons.exhibits import FIGURES, Exhibit
from pages.parts.lessons.texts import Screen
from pages.parts.runtime import state
from pages.parts.runtime.server import PAGES
from pages.parts.runtime.work import Work


def _exhibit(screen: Screen) -> Exhibit:
    if screen.figure not in FIGURES:
        raise ValueError(
            f"There is no figure '{screen.figure}'. Choose from: {', '.join(FIGURES)}."
        )
    if screen.page not in PAGES:
        raise ValueError(f"The link '{screen.link}' leads to no page of this app.")
    return FIGURES[screen.figure](screen.settings)


def _ask(screen: Screen, facts: texts.Facts, place: str) -> bool:
    """Put the question, and say whether it has been answered."""
    options = [texts.fill(option, facts) for option in screen.options]
    question = f"**Predict:** {texts.fill(screen.question, facts)}"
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
        exhibit = _exhibit(screen)
    with words:
        st.markdown(texts.fill(screen.before, exhibit.facts))
        if screen.question and not _ask(screen, exhibit.facts, place):
            picture.info("Make your prediction, and the figure appears here.")
            return
        st.markdown(texts.fill(screen.after, exhibit.facts))
        if false := [claim for claim in screen.claims if not texts.holds(claim, exhibit.facts)]:
            st.warning(f"The result here does not bear out the text: `{false[0]}` is false.")
    with picture:
        exhibit.draw()
        if st.button("Open this in the full page →"):
            moved = {name: state.current().shown[name] for name in exhibit.live}
            state.open_link(screen.page, screen.settings | moved)
