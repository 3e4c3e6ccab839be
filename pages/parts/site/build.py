"""Putting the site's files together, and writing them to a folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pages.parts.lessons import texts
from pages.parts.runtime.server import fitting_as_in_the_app
from pages.parts.site import lessons, views
from pages.parts.start import demos
from zsda_core.cli.terminal import progress_bar, show
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.titles import title_of
from zsda_core.validation import check_choice
from zsda_core.views import saved_page

# Every page of ours has this in its head, so a later run knows which files it may replace.
_MARK = b'<meta name="generator" content="zsda">'
_PAGE_FOLDERS = ("lessons", "views")


def front_page(course: dict[str, texts.Lesson], data_names: Sequence[str]) -> str:
    return saved_page.fill(
        "front.html",
        root="",
        link="",
        title=demos.TITLE,
        lead=demos.LEAD,
        demonstrations=[
            ("Domain vectors", demos.standalone_domain_vectors()),
            ("CAPLS", demos.capls()),
        ],
        lessons={lessons.path(name, 1): lesson.title for name, lesson in course.items()},
        data_sets={title_of(name): views.titles(name) for name in data_names},
    )


def files(data_names: Sequence[str]) -> dict[str, str]:
    """Each file's text, by its path in the site."""
    course = {name: texts.read(file) for name, file in texts.files().items()}
    makers: dict[str, Callable[[], str]] = {
        "index.html": partial(front_page, course, data_names),
        **lessons.pages(course),
        **views.pages(data_names),
    }
    made = {f"zsda/{name}": text for name, text in saved_page.shared_files().items()}
    with fitting_as_in_the_app(), progress_bar() as report:
        for done, (path, make) in enumerate(makers.items()):
            report("Computing the pages", done, len(makers))
            made[path] = make()
    return made | {".nojekyll": ""}  # which tells GitHub Pages to publish the files as they are


def _is_ours(page: Path) -> bool:
    return _MARK in page.read_bytes()[:500]


def write(folder: Path, data_names: Sequence[str] = ()) -> None:
    """Pages of an earlier run are replaced or removed. Any other file in the folder stays."""
    for name in data_names:
        check_choice("--data", name, tuple(BUILT_IN))
    front = folder / "index.html"
    if front.exists() and not _is_ours(front):
        raise ValueError(f"{front} is not a page that zsda wrote. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    site = files(data_names or list(BUILT_IN))
    for name in _PAGE_FOLDERS:
        for old in filter(_is_ours, (folder / name).glob("*.html")):
            old.unlink()
    for path, text in site.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    megabytes = sum((folder / path).stat().st_size for path in site) / 1e6
    show(f"Wrote {len(site)} files, {megabytes:.1f} MB. Open {front} in a browser.")
