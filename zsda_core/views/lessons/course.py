"""Lessons as Markdown files. docs/lessons.md describes the format."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from zsda_core.files import ASSETS
from zsda_core.views.lessons.exhibit import Facts

FOLDER = ASSETS / "lessons"
MATHS_TITLE = "The mathematics"
WAITING = "Make your prediction, and the figure appears here."
_BLOCK = re.compile(r"^```toml\s*\n(.*?)^```\s*$", re.MULTILINE | re.DOTALL | re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*(?::([^}]*))?\}\}")


@dataclass(frozen=True)
class Screen:
    """``before`` is shown at once. The figure, ``after`` and ``maths`` wait for a ``question``."""

    heading: str
    before: str
    after: str
    figure: str
    link: str
    question: str = ""
    options: tuple[str, ...] = ()
    answer: int = 0
    claims: tuple[str, ...] = ()
    maths: str = ""

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.rstrip("/").rpartition("/")[2]


@dataclass(frozen=True)
class Lesson:
    title: str
    screens: tuple[Screen, ...]


def files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.iterdir()) if path.suffix.lower() == ".md"}


def title_of(path: Path) -> str:
    """The first heading, or the file's name: a broken lesson must not take the list down."""
    heading = re.search(r"^# (.+)", path.read_text("utf-8-sig", errors="replace"), re.MULTILINE)
    return heading[1].strip() if heading else path.stem


def read(path: Path) -> Lesson:
    try:
        _, *sections = re.split(r"^## ", path.read_text("utf-8-sig"), flags=re.MULTILINE)
    except UnicodeDecodeError as error:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from error
    if not sections:
        raise ValueError(f"{path.name} has no screen. Begin each with a line such as '## Heading'.")
    return Lesson(title_of(path), tuple(_screen(section, path.name) for section in sections))


def _screen(section: str, file: str) -> Screen:
    heading, _, body = section.partition("\n")
    where = f"{file}, under '{heading.strip()}'"
    if len(parts := _BLOCK.split(body)) != 3:
        raise ValueError(f"{where}: a screen needs exactly one toml block.")
    before, block, after = parts
    try:
        screen = Screen(heading.strip(), before.strip(), after.strip(), **tomllib.loads(block))
        answerable = 1 <= screen.answer <= len(screen.options)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise ValueError(f"{where}: {error}.") from error
    if screen.question and not answerable:
        raise ValueError(f"{where}: 'answer' must be the place of an option, counted from 1.")
    return screen


def _fact(name: str, facts: Facts) -> float | str:
    if name not in facts:
        raise ValueError(f"This figure has no fact '{name}'. It has: {', '.join(facts)}.")
    return facts[name]


def fill(text: str, facts: Facts) -> str:
    """``text`` with each ``{{name}}`` or ``{{name:.0%}}`` replaced by that fact."""
    return _PLACEHOLDER.sub(lambda m: format(_fact(m[1], facts), (m[2] or "").strip()), text)


def filled(screen: Screen, facts: Facts) -> Screen:
    """The screen with the facts written into all its texts."""
    return replace(
        screen,
        before=fill(screen.before, facts),
        after=fill(screen.after, facts),
        question=fill(screen.question, facts),
        options=tuple(fill(option, facts) for option in screen.options),
        maths=fill(screen.maths, facts),
    )


def holds(claim: str, facts: Facts) -> bool:
    """Whether a claim such as ``adapted > baseline + 0.03`` is true. Each side is a sum."""

    def total(side: str) -> float:
        terms = [term.strip() for term in side.split("+")]
        return sum(float(_fact(t, facts) if t.isidentifier() else t) for t in terms)

    if len(parts := re.split("([<>])", claim)) != 3:
        raise ValueError(f"The claim '{claim}' must compare two sums with one < or >.")
    left, right = total(parts[0]), total(parts[2])
    return left < right if parts[1] == "<" else left > right


def doubt(screen: Screen, facts: Facts) -> str:
    """A warning of the screen's first false claim. Empty if all hold."""
    false = [claim for claim in screen.claims if not holds(claim, facts)]
    return f"The result here does not bear out the text: `{false[0]}` is false." if false else ""
