"""The figures that a lesson can name. docs/lessons.md lists the facts of each."""

from zsda_core.views import data, start
from zsda_core.views.capls import exhibits as capls
from zsda_core.views.compare.advice import ranking_exhibit
from zsda_core.views.lessons.course import Screen
from zsda_core.views.lessons.exhibit import Exhibit, Figure
from zsda_core.views.link import Link
from zsda_core.views.playground.pictures import regions_exhibit
from zsda_core.views.running import Runner
from zsda_core.views.settings import PAGES
from zsda_core.views.subspace import exhibits as subspace
from zsda_core.views.vectors import exhibits as vectors
from zsda_core.views.vectors import reading_exhibits

FIGURES: dict[str, Figure] = {
    "regions": regions_exhibit,
    "dial": start.dial_exhibit,
    **vectors.FIGURES,
    **reading_exhibits.FIGURES,
    **subspace.FIGURES,
    **capls.FIGURES,
    "shift": data.shift_exhibit,
    "ranking": ranking_exhibit,
}


def exhibit_of(screen: Screen, run: Runner, is_public: bool = False) -> Exhibit:
    """Raises ValueError for a mistake in the lesson's file."""
    if screen.figure not in FIGURES:
        raise ValueError(
            f"There is no figure '{screen.figure}'. Choose from: {', '.join(FIGURES)}."
        )
    if screen.page not in PAGES:
        raise ValueError(f"The link '{screen.link}' leads to no page of this app.")
    link = Link.parse(screen.link, is_public=is_public)
    exhibit = FIGURES[screen.figure](link, run)
    link.check()
    return exhibit
