"""The static site: the lessons and the main views, computed once and written as files."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.titles import title_of
from zsda_core.figures.parts import Part
from zsda_core.files import atomic_path
from zsda_core.readers.options import Progress
from zsda_core.validation import check_choice
from zsda_core.views import data, saved_page, site_data, start
from zsda_core.views.capls import demo
from zsda_core.views.capls import standalone as capls
from zsda_core.views.lessons import course
from zsda_core.views.lessons.course import Lesson
from zsda_core.views.lessons.figures import exhibit_of
from zsda_core.views.link import Link
from zsda_core.views.playground import pictures as playground
from zsda_core.views.running import at_once, fitting_alike
from zsda_core.views.settings import PAGES
from zsda_core.views.subspace import before_after
from zsda_core.views.vectors import standalone as vectors

# For each page's path in the site, the function that makes it.
Makers = dict[str, Callable[[], str]]
Warn = Callable[[str], None]

_VIEWS: dict[str, Callable[[Link], list[Part]]] = {
    "data": data.standalone,
    "vectors": vectors.standalone,
    "subspace": before_after.standalone,
    "capls": capls.standalone,
}
# Sets of two domains have one source, and so nothing for domain vectors to learn from.
_PAIRS = ("digit-edges", "digit-sources")
# Every page of ours has this in its head, so a later run knows which files it may replace.
_MARK = b'<meta name="generator" content="zsda">'


def write(folder: Path, data_names: Sequence[str], progress: Progress, warn: Warn) -> list[Path]:
    """Pages of an earlier run are replaced or removed. Any other file in the folder stays.

    Nothing is replaced until every new file is written, so a failure leaves the earlier site whole.
    """
    for name in data_names:
        check_choice("--data", name, tuple(BUILT_IN))
    _check_replaceable(folder / "index.html")
    folder.mkdir(parents=True, exist_ok=True)
    made = _files(data_names or list(BUILT_IN), progress, warn)
    site = {folder / path: text for path, text in made.items()}
    with ExitStack() as replacing:
        for path, text in site.items():
            _check_replaceable(path)
            replacing.enter_context(atomic_path(path)).write_text(text, encoding="utf-8")
    for pattern in ("lessons/*.html", "views/*.html", f"{site_data.FOLDER}/*.js"):
        for old in folder.glob(pattern):
            if old not in site and _is_ours(old):
                old.unlink()
    return list(site)


def _check_replaceable(path: Path) -> None:
    if path.is_dir() or (path.suffix == ".html" and path.exists() and not _is_ours(path)):
        raise ValueError(f"{path} is not a page that zsda wrote. Name a new or empty folder.")


def _is_ours(file: Path) -> bool:
    opening = file.read_bytes()[:500] if file.is_file() else b""
    return _MARK in opening or opening.startswith(site_data.START.encode())


def _files(data_names: Sequence[str], progress: Progress, warn: Warn) -> dict[str, str]:
    """Each file's text, by its path in the site."""
    lessons = {name: course.read(file) for name, file in course.files().items()}
    makers: Makers = {"index.html": partial(_front_page, lessons, data_names)}
    makers["views/playground.html"] = _playground_page
    makers |= _screen_pages(lessons, warn)
    for name in data_names:
        makers |= {_view_path(name, page): partial(_view_page, name, page) for page in _pages(name)}
    made = {f"zsda/{name}": text for name, text in saved_page.shared_files().items()}
    with fitting_alike():
        for done, (path, make) in enumerate(makers.items()):
            progress("Computing the pages", done, len(makers))
            made[path], shared = site_data.set_apart(make(), root="../" * path.count("/"))
            made |= shared
    return made | {".nojekyll": ""}  # which tells GitHub Pages to publish the files as they are


def _front_page(lessons: dict[str, Lesson], data_names: Sequence[str]) -> str:
    return saved_page.fill(
        "front.html",
        root="",
        link="",
        title=start.TITLE,
        first_screen=start.first_screen(start.StartSettings()),
        second_title=start.SECOND_TITLE,
        second=demo.parts(at_once),
        lessons={_screen_path(name, 1): lesson.title for name, lesson in lessons.items()},
        data_sets={title_of(name): _view_titles(name) for name in data_names},
    )


def _playground_page() -> str:
    values = {"root": "../", "link": "playground", "title": PAGES["playground"], "others": {}}
    return saved_page.fill("view.html", view=playground.standalone(), **values)


def _screen_path(name: str, number: int) -> str:
    return f"lessons/{name}-{number}.html"


def _screen_pages(lessons: dict[str, Lesson], warn: Warn) -> Makers:
    screens = [
        (name, number)
        for name, lesson in lessons.items()
        for number in range(1, len(lesson.screens) + 1)
    ]
    paths = [_screen_path(*screen) for screen in screens]
    before, after = ["", *paths[:-1]], [*paths[1:], ""]
    return {
        path: partial(_screen_page, name, lessons[name], number, back, onward, warn)
        for (name, number), path, back, onward in zip(screens, paths, before, after, strict=True)
    }


def _screen_page(name: str, lesson: Lesson, number: int, back: str, onward: str, warn: Warn) -> str:
    screen = lesson.screens[number - 1]
    where = f"The lesson {name}, under '{screen.heading}'"
    try:
        exhibit = exhibit_of(screen, at_once)
        if doubt := course.doubt(screen, exhibit.facts):
            warn(f"Warning: {where}: {doubt}")
        return saved_page.fill(
            "screen.html",
            root="../",
            link=exhibit.settings.link(),
            title=f"{lesson.title}: {screen.heading}",
            lesson=lesson,
            number=number,
            back=back,
            onward=onward,
            screen=course.filled(screen, exhibit.facts),
            doubt=doubt,
            figure=exhibit.parts(),
            maths_title=course.MATHS_TITLE,
            waiting=course.WAITING,
        )
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from error


def _pages(data_name: str) -> list[str]:
    return ["data", "subspace", "capls"] if data_name in _PAIRS else ["data", "vectors"]


def _view_path(data_name: str, page: str) -> str:
    return f"views/{data_name}-{page}.html"


def _view_titles(data_name: str) -> dict[str, str]:
    """The titles of a data set's views, by their paths."""
    return {_view_path(data_name, page): PAGES[page] for page in _pages(data_name)}


def _view_page(data_name: str, page: str) -> str:
    """As the app's page first shows these data."""
    address, others = f"{page}?data={data_name}", _view_titles(data_name)
    del others[_view_path(data_name, page)]
    return saved_page.fill(
        "view.html",
        root="../",
        link=address,
        title=f"{PAGES[page]}: {title_of(data_name)}",
        others=others,
        view=_VIEWS[page](Link.parse(address)),
    )
