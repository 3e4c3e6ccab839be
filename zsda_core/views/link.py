"""A page's link, from which its settings are read one by one.

Each setting is a list of strings, as in a URL, and is checked whenever it is read. So an address, a
state file, a lesson and a control all take one path, and none can put a bad value into a view.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import parse_qs, urlsplit

from cachetools import LRUCache

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.views.cache import key_of
from zsda_core.views.phrases import plain

T = TypeVar("T")
N = TypeVar("N", int, float)
Query = dict[str, list[str]]
Parse = Callable[[list[str]], T]

SPLIT_SETTINGS = ("data", "target", "source")
PARSE_ERRORS = (ValueError, LookupError, TypeError, OverflowError, RecursionError)


def as_texts(value: Any) -> list[str]:
    """A value as a link spells it."""
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [""]
    if isinstance(value, bool):
        return [str(int(value))]
    return ["" if value is None else str(value)]


def one_of(options: Sequence[T]) -> Parse[T]:
    return lambda texts: {str(option): option for option in options}[texts[-1]]


def within(low: N, high: N) -> Parse[N]:
    def parse(texts: list[str]) -> N:
        value = type(low)(texts[-1])
        if not low <= value <= high:
            raise ValueError(value)
        return value

    return parse


def optional(parse: Parse[T]) -> Parse[T | None]:
    """As ``parse``, and None for an empty value."""
    return lambda texts: parse(texts) if any(texts) else None


class Reading(NamedTuple):
    """A setting's value, and what else it could be: the options, or the two ends of a range."""

    value: Any
    allowed: Sequence[Any]


@dataclass
class Link:
    """What a link or a visitor has chosen, and what has been read of it.

    Attributes
    ----------
    chosen : the settings that are not left to their defaults.
    uploads : the visitor's own data sets, by their names in a link.
    is_public : whether a public server's limits hold.
    shown : every setting that was read, as a link spells it, defaults included.
    readings : the same settings as values, for the controls that show them.
    unread : the names that came with the link, and that nothing has checked yet.
    contexts : for each setting, the thing that it refers to, such as a split.
    aside : the choices that were made for other such things, by name and thing.
    notices : Markdown on the values that did not fit.

    Examples
    --------
    >>> link = Link.parse("capls?steps=5&seed=many")
    >>> link.number("steps", 1, 40, default=20), link.seed(), len(link.notices)
    (5, 0, 1)
    """

    chosen: Query = field(default_factory=dict)
    uploads: Mapping[str, DomainDataset] = field(default_factory=dict)
    is_public: bool = False
    shown: Query = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    contexts: dict[str, Hashable] = field(default_factory=dict)
    aside: LRUCache[Hashable, list[str]] = field(default_factory=lambda: LRUCache(200))
    notices: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, query: Query, **details: Any) -> Self:
        return cls(dict(query), unread=set(query), **details)

    @classmethod
    def parse(cls, address: str, **details: Any) -> Self:
        return cls.of(parse_qs(urlsplit(address).query, keep_blank_values=True), **details)

    def read(
        self, name: str, default: T, parse: Parse[T], under: Any = None, allowed: Sequence[Any] = ()
    ) -> T:
        """A setting's value. ``parse`` raises ValueError or a LookupError if it does not fit.

        ``under`` is the thing that the setting refers to. When that changes, the choice is put
        aside until the thing comes back.
        """
        if under is not None:
            self.refer_to(name, key_of(under))
        texts, came_with_link = self.chosen.get(name), name in self.unread
        self.unread.discard(name)
        try:
            value = default if texts is None else parse(texts)
        except PARSE_ERRORS:
            if came_with_link:
                given = plain(", ".join(texts or [])[:60])
                self.notify(f"“{given}” is not a value for **{name}** here: using the default.")
                self.forget([name])
            value, texts = default, None
        # An address spells out the defaults too. After a reload they must behave as defaults still.
        if came_with_link and texts == as_texts(default) and name not in SPLIT_SETTINGS:
            self.forget([name])
        self.shown[name] = texts or as_texts(default)
        self.readings[name] = Reading(value, allowed)
        return value

    def choice(
        self, name: str, options: Sequence[T], default: T | None = None, under: Any = None
    ) -> T:
        """One of ``options``, the first by default."""
        usual = options[0] if default is None else default
        return self.read(name, usual, one_of(options), under, options)

    def choices(
        self, name: str, options: Sequence[T], default: Sequence[T] = (), under: Any = None
    ) -> tuple[T, ...]:
        def parse(texts: list[str]) -> tuple[T, ...]:
            known = {str(option): option for option in options}
            return tuple(known[text] for text in dict.fromkeys(texts) if text)

        return self.read(name, tuple(default), parse, under, options)

    def number(self, name: str, low: N, high: N, default: N, under: Any = None) -> N:
        return self.read(name, default, within(low, high), under, (low, high))

    def numbers(
        self,
        name: str,
        limits: Sequence[tuple[float, float]],
        default: Sequence[float] | None = None,
        under: Any = None,
    ) -> Sequence[float] | None:
        """A number within each of ``limits``, such as a point on a map; or None."""

        def parse(texts: list[str]) -> Sequence[float]:
            pairs = zip(limits, texts, strict=True)
            return tuple(within(float(low), float(high))([text]) for (low, high), text in pairs)

        return self.read(name, default, optional(parse), under)

    def switch(self, name: str, default: bool = False) -> bool:
        return self.read(name, default, lambda texts: {"0": False, "1": True}[texts[-1]])

    def seed(self) -> int:
        return self.number("seed", 0, 99_999, default=0)

    def position(
        self, name: str, count: int, start: float | None = None, under: Any = None
    ) -> float | None:
        """Where a player stands, among ``count`` steps. None follows the last frame as frames come.

        A visitor's position past the end is kept, for when there are more steps again.
        """
        furthest = count - 1 if name in self.unread else math.inf
        wanted = self.read(name, start, optional(within(0.0, float(furthest))), under)
        if wanted is None:
            return None
        position = min(wanted, count - 1)
        if position == int(position):
            position = int(position)  # which a link spells as 2, and not as 2.0
        self.shown[name] = as_texts(position)
        return position

    def write(self, name: str, value: Any) -> None:
        self.chosen[name] = as_texts(value)
        self.unread.discard(name)
        self.notices = []

    def forget(self, names: Iterable[str]) -> None:
        for name in list(names):
            self.chosen.pop(name, None)

    def notify(self, message: str) -> None:
        """The app shows this Markdown above the page, until the visitor next changes a setting."""
        if message not in self.notices:
            self.notices.append(message)

    def refer_to(self, name: str, context: Hashable) -> None:
        """Put the choice for the setting's last context aside, and bring back that for this one."""
        before = self.contexts.get(name, context)
        self.contexts[name] = context
        if before == context:
            return
        if name in self.chosen:
            self.aside[name, before] = self.chosen.pop(name)
        if (name, context) in self.aside:
            self.chosen[name] = self.aside.pop((name, context))

    def check(self) -> None:
        """Raise ValueError if a value did not fit, where there is no visitor to tell."""
        if self.notices:
            raise ValueError(f"Its link does not fit its page. {self.notices[0]}")
