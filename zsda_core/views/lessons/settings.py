"""The Lessons page's settings."""

from dataclasses import dataclass
from typing import Self

from zsda_core.views.lessons import course
from zsda_core.views.link import Link
from zsda_core.views.settings import Settings


@dataclass(frozen=True)
class LessonSettings(Settings):
    """``lesson`` is a file's name without its ending, and ``screen`` counts from 1."""

    page = "lessons"

    lesson: str
    screen: int = 1

    @classmethod
    def read(cls, link: Link) -> Self:
        """Raises ValueError for a mistake in the lesson's file."""
        files = course.files()
        name = link.choice("lesson", list(files))
        n_screens = len(course.read(files[name]).screens)
        return cls(name, link.number("screen", 1, n_screens, default=1, under=name))
