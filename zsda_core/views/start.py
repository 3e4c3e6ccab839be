"""The first screen, of the Start page and of the site: one sentence, over the tilted digits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from zsda_core.figures.parts import Finding, Part
from zsda_core.views.lessons.exhibit import Exhibit
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.settings import Settings
from zsda_core.views.vectors import tilted

TITLE = "See domain adaptation happen"
SECOND_TITLE = "Another way to adapt: CAPLS"


@dataclass(frozen=True)
class StartSettings(Settings):
    """``tilt`` is where the dial was left, as a list of one number. ``write`` opens the pads."""

    page = "start"

    tilt: Sequence[float] | None = None
    write: bool = False

    @classmethod
    def read(cls, link: Link) -> Self:
        return cls(link.numbers("tilt", tilted.DIAL_LIMITS), link.switch("write"))


def first_screen(settings: StartSettings) -> list[Part]:
    scores = tilted.overall()
    sentence = (
        "This network works out how new digits are tilted, with no labels and no retraining, and "
        f"so reads **{scores['adapted']:.0%}** of them right, against **{scores['baseline']:.0%}** "
        "without adapting."
    )
    return [Finding(sentence), tilted.demonstration(settings.tilt, settings.write)]


def dial_exhibit(link: Link, run: Runner) -> Exhibit:
    settings = StartSettings.read(link)
    return Exhibit(settings, tilted.facts(), lambda: first_screen(settings)[1:])
