"""Lessons: short guided tours, each a Markdown file in assets/lessons."""

import streamlit as st

from pages.parts.common import widgets
from pages.parts.common.drawing import draw
from pages.parts.common.ending import halt
from pages.parts.runtime import jobs, state
from pages.parts.runtime.server import PUBLIC
from pages.parts.runtime.work import Work
from zsda_core.views.lessons import course
from zsda_core.views.lessons.course import Screen
from zsda_core.views.lessons.figures import exhibit_of
from zsda_core.views.lessons.settings import LessonSettings
from zsda_core.views.link import one_of
from zsda_core.views.phrases import plain


def show_heading(settings: LessonSettings, lesson: course.Lesson) -> None:
    names, number, count = list(course.files()), settings.screen, len(lesson.screens)
    later = names[names.index(settings.lesson) + 1 :]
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


def ask(settings: LessonSettings, screen: Screen) -> bool:
    """Put the question, and say whether it has been answered."""
    place = f"{settings.lesson} {settings.screen}"
    question, options = f"**Predict:** {screen.question}", screen.options
    answer, key = Work("answers", detail=place), f"guess {place}"
    guess = st.session_state[key] = answer.read(None, one_of(options))
    st.radio(
        question, options, None, key=key, on_change=lambda: answer.write([st.session_state[key]])
    )
    if guess is None:
        return False
    right = options[screen.answer - 1]
    st.markdown(":green-badge[Right]" if guess == right else f":orange-badge[Not quite] {right}.")
    return True


def show_screen(settings: LessonSettings, screen: Screen) -> None:
    words, picture = st.columns([2, 3], gap="medium")
    words.subheader(screen.heading, anchor=False)
    with picture, st.container():
        exhibit = exhibit_of(screen, jobs.result, PUBLIC)
    screen = course.filled(screen, exhibit.facts)
    with words:
        st.markdown(screen.before)
        if screen.question and not ask(settings, screen):
            picture.info(course.WAITING)
            return
        st.markdown(screen.after)
        if doubt := course.doubt(screen, exhibit.facts):
            st.warning(doubt)
        if screen.maths:
            with st.container(key="maths"), st.expander(course.MATHS_TITLE):
                st.markdown(screen.maths)
    with picture:
        draw(exhibit.parts(), under=screen.link)
        if st.button("Open this in the full page →"):
            # All else that this page shows is the figure's own player or choice, as it stands now.
            shown, own = state.current().shown, settings.query()
            moved = {name: texts for name, texts in shown.items() if name not in own}
            state.open_link(exhibit.settings.page, exhibit.settings.query() | moved)


files = course.files()
titles = {name: f"{i}\\. {course.title_of(files[name])}" for i, name in enumerate(files, 1)}
try:
    settings = LessonSettings.read(state.current())
    lesson = course.read(files[settings.lesson])
    show_heading(settings, lesson)
    show_screen(settings, lesson.screens[settings.screen - 1])
except ValueError as error:
    halt(f"This lesson's file has a mistake. {plain(error)}", st.error)
finally:
    with st.sidebar:
        widgets.choice("Lessons", "lesson", st.radio, format_func=titles.get)
