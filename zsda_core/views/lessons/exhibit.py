"""What a lesson's screen shows: a figure, the settings that drew it, and its facts."""

from collections.abc import Callable
from dataclasses import dataclass

from zsda_core.experiments.split import Split
from zsda_core.figures.parts import Part
from zsda_core.views.link import Link
from zsda_core.views.running import Runner
from zsda_core.views.settings import Settings

# Named numbers and words about a result, which a lesson's text can quote and make claims about.
Facts = dict[str, float | str]


@dataclass(frozen=True)
class Exhibit:
    """``parts`` makes the figure. ``settings`` open the full page on that same picture."""

    settings: Settings
    facts: Facts
    parts: Callable[[], list[Part]]


# How a figure that a lesson can name is made from the link in the lesson's file.
Figure = Callable[[Link, Runner], Exhibit]


def need_target(split: Split) -> None:
    if not split.targets:
        raise ValueError("This figure's link needs a held-out domain, such as target=30.")
