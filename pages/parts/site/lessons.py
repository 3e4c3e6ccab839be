"""The lessons as pages of the static site, one for each screen."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from pages.parts.common.text import PageEndError
from pages.parts.lessons import exhibits, texts
from pages.parts.lessons.texts import Lesson
from zsda_core.cli.terminal import tell
from zsda_core.views import saved_page


def path(name: str, number: int) -> str:
    return f"lessons/{name}-{number}.html"


def pages(course: dict[str, Lesson]) -> dict[str, Callable[[], str]]:
    """For each page's path, the function that makes it."""
    screens = [
        (name, number)
        for name, lesson in course.items()
        for number in range(1, len(lesson.screens) + 1)
    ]
    paths = [path(*screen) for screen in screens]
    before, after = ["", *paths[:-1]], [*paths[1:], ""]
    return {
        path(name, number): partial(_page, name, course[name], number, back, onward)
        for (name, number), back, onward in zip(screens, before, after, strict=True)
    }


def _page(name: str, lesson: Lesson, number: int, back: str, onward: str) -> str:
    screen = lesson.screens[number - 1]
    where = f"The lesson {name}, under '{screen.heading}'"
    try:
        exhibit = exhibits.of_screen(screen)
        if doubt := texts.doubt(screen, exhibit.facts):
            tell(f"Warning: {where}: {doubt}")
        return saved_page.fill(
            "screen.html",
            root="../",
            link=f"{screen.page}?{urlencode(screen.settings, doseq=True)}",
            title=f"{lesson.title}: {screen.heading}",
            lesson=lesson,
            number=number,
            back=back,
            onward=onward,
            screen=texts.filled(screen, exhibit.facts),
            doubt=doubt,
            figure=exhibit.parts(),
            maths_title=texts.MATHS_TITLE,
            waiting=texts.WAITING,
        )
    except (ValueError, PageEndError) as error:
        raise ValueError(f"{where}: {error}") from error
