"""The main views of the built-in data sets, each as the app's page first shows it."""

from collections.abc import Callable, Sequence
from functools import partial

from pages.parts.capls import stepping
from pages.parts.lessons import exhibits
from pages.parts.runtime import state
from pages.parts.runtime.state import Settings
from pages.parts.subspace import before_after
from pages.parts.vectors import explorer, training
from zsda_core.datasets.titles import title_of
from zsda_core.figures import images, samples
from zsda_core.figures.parts import Chart, Choice, Columns, Part, Text
from zsda_core.views import gallery, saved_page, shift
from zsda_core.views.phrases import plain
from zsda_core.views.settings import PAGES


def _data(link: Settings) -> list[Part]:
    with state.reading(link):
        data = exhibits.split_of().data
    names = data.domain_names
    looks = ["Points by label", "Points by domain"]
    if images.has_images(data):
        looks.insert(0, "Images")

    def rows(look: str) -> list[Part]:
        if look == "Images":
            return gallery.images(data, names)
        return gallery.points(data, names, by_domain=look == "Points by domain")

    left = [Choice("look", "Show", looks, looks[0], rows)]
    counts = Chart(samples.label_counts(data, names).to_json(), "counts", shift.COUNTS_LABEL, 410)
    right: list[Part] = [Text("**Rows by domain and label**"), counts]
    return [Text(plain(data.description)), Columns([left, right])]


def _vectors(link: Settings) -> list[Part]:
    view = exhibits.view_of(link)
    return [
        *explorer.standalone(view, view.split.targets[0]),
        Text("## How training made the map"),
        *training.replayed(view),
    ]


def _subspace(link: Settings) -> list[Part]:
    split, pictured, _ = exhibits.subspace_of(link)
    pictures = before_after.parts(split, pictured, height=440)
    return [Text(before_after.summary(pictured, split)), *pictures]


def _capls(link: Settings) -> list[Part]:
    split, _, run = exhibits.run_of(link)
    return stepping.standalone(split, run, "pseudo-label", 0)


_VIEWS = {"data": _data, "vectors": _vectors, "subspace": _subspace, "capls": _capls}
# Sets of two domains have one source, and so nothing for domain vectors to learn from.
_PAIRS = ("digit-edges", "digit-sources")


def _path(name: str, page: str) -> str:
    return f"views/{name}-{page}.html"


def _pages_for(name: str) -> list[str]:
    return ["data", "subspace", "capls"] if name in _PAIRS else ["data", "vectors"]


def titles(name: str) -> dict[str, str]:
    """The titles of a data set's views, by their paths."""
    return {_path(name, page): PAGES[page] for page in _pages_for(name)}


def pages(data_names: Sequence[str]) -> dict[str, Callable[[], str]]:
    """For each page's path, the function that makes it."""
    return {
        _path(name, page): partial(_page, name, page)
        for name in data_names
        for page in _pages_for(name)
    }


def _page(name: str, page: str) -> str:
    return saved_page.fill(
        "view.html",
        root="../",
        link=f"{page}?data={name}",
        title=f"{PAGES[page]}: {title_of(name)}",
        others={path: title for path, title in titles(name).items() if path != _path(name, page)},
        view=_VIEWS[page]({"data": [name]}),
    )
