"""The settings behind a picture. They belong to the page's address.

Each setting is a list of strings, as in a URL, and is checked whenever it is read. So a link, a
state file, a lesson and a control all take one path, and none can put a bad value into a page.

Each page has its own settings. A link replaces them whole. The navigation bar brings back those
that the page last had, with the data and domains that the visitor chose last on any page.
"""

import secrets
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

import streamlit as st
from cachetools import LRUCache

from pages.parts.common.text import plain
from pages.parts.runtime.server import page_path
from zsda_core.views.cache import key_of

T = TypeVar("T")
Settings = dict[str, list[str]]

SELECTION = ("data", "target", "source")
PARSE_ERRORS = (ValueError, LookupError, TypeError, OverflowError, RecursionError)


@dataclass
class PageState:
    """One page's settings.

    Attributes
    ----------
    chosen : what a link or the visitor has set.
    shown : all that the last run's picture used, defaults included.
    unread : the names from a link that no run has checked yet.
    contexts : for each setting, the thing that it refers to, such as a split.
    aside : the choices made for other such things, by name and thing.
    players : the names of the settings that are a player's position.
    orders : for each player, the last order that moved it.
    draws : False if the controls only read, and draw nothing.
    """

    chosen: Settings = field(default_factory=dict)
    shown: Settings = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    contexts: dict[str, Hashable] = field(default_factory=dict)
    aside: LRUCache[Hashable, list[str]] = field(default_factory=lambda: LRUCache(200))
    players: set[str] = field(default_factory=set)
    orders: dict[str, int] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    draws: bool = True

    @classmethod
    def of(cls, link: Settings, draws: bool = True) -> "PageState":
        return cls(dict(link), unread=set(link), draws=draws)


@dataclass
class Session:
    """One browser tab.

    ``selection`` is the choice of data and domains that follows the visitor. ``published`` holds
    the latest addresses that were sent to the browser since the visitor came to this page.
    """

    name: str = field(default_factory=lambda: secrets.token_hex(8))
    page: str = ""
    query: Settings = field(default_factory=dict)
    next_link: Settings | None = None
    current: PageState = field(default_factory=PageState)
    pages: dict[str, PageState] = field(default_factory=dict)
    selection: Settings = field(default_factory=dict)
    published: deque[Settings] = field(default_factory=lambda: deque(maxlen=50))
    data_fingerprint: str = ""
    run: int = 0

    def link(self, page: PageState | None = None) -> Settings:
        """A page's address. It keeps what the page has yet to read, or has no use for."""
        page = page or self.current
        waiting = {name: texts for name, texts in page.chosen.items() if name in page.unread}
        return page.shown | waiting | ({} if "data" in page.shown | waiting else self.selection)

    def is_echo(self, query: Settings) -> bool:
        """Whether this is an address of our own. The browser fills in the players' positions."""
        players = dict.fromkeys(self.current.players)
        return any(query | players == address | players for address in self.published)

    def arrive(self, page: str, link: Settings | None) -> None:
        """Come to a page by a link, or with None by the navigation bar."""
        if "data" in self.current.chosen:
            self.selection = {k: v for k, v in self.current.chosen.items() if k in SELECTION}
        found = self.pages.get(page, PageState())
        if link is None and self.selection:
            for name in SELECTION:
                found.chosen.pop(name, None)
                found.contexts.pop(name, None)
            found.chosen |= self.selection
        elif link is not None and link != self.link(found):
            found = PageState.of(link)
        found.notices = []
        self.published.clear()
        self.page, self.current, self.pages[page] = page, found, found


def session() -> Session:
    if "state" not in st.session_state:
        st.session_state["state"] = Session()
    found: Session = st.session_state["state"]
    return found


def current() -> PageState:
    return session().current


def begin(page: str) -> None:
    """Start a run, and tell a new link from the query that comes with any click.

    With a click, Streamlit repeats the query of the last arrival. If that had none, it sends
    whatever is in the address bar, which may be some replies behind.
    """
    tab = session()
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if tab.next_link is not None:
        tab.arrive(page, tab.next_link)
    elif page != tab.page or (query and query != tab.query and not tab.is_echo(query)):
        tab.arrive(page, query or None)
    tab.query, tab.next_link, tab.current.shown = query, None, {}
    tab.run += 1


def open_link(page: str, link: Settings) -> NoReturn:
    session().next_link = link
    st.switch_page(page_path(page))


@contextmanager
def reading(link: Settings) -> Iterator[None]:
    """Within this, a page's controls draw nothing, and give the values that ``link`` means."""
    tab, linked = session(), PageState.of(link, draws=False)
    own, tab.current = tab.current, linked
    try:
        yield
    finally:
        tab.current = own
    if linked.notices:
        raise ValueError(f"Its link does not fit its page. {linked.notices[0]}")


def as_texts(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [""]
    if isinstance(value, bool):
        return [str(int(value))]
    return ["" if value is None else str(value)]


def write(name: str, value: Any) -> None:
    current().chosen[name] = as_texts(value)
    current().unread.discard(name)
    current().notices = []


def forget(names: Iterable[str]) -> None:
    for name in list(names):
        current().chosen.pop(name, None)


def notify(message: str) -> None:
    """Show this Markdown at the top of the page, until the visitor next changes a setting."""
    if message not in current().notices:
        current().notices.append(message)


def read(name: str, default: T, parse: Callable[[list[str]], T], under: Any = None) -> T:
    """A setting's value. ``parse`` raises ValueError or a LookupError for one that does not fit.

    When ``under``, the thing that it refers to, changes, the choice is put aside until that
    thing comes back.
    """
    page = current()
    _refer_to(name, key_of(under))
    value, texts, from_link = default, page.chosen.get(name), name in page.unread
    page.unread.discard(name)
    try:
        value = default if texts is None else parse(texts)
    except PARSE_ERRORS:
        if from_link:
            given = plain(", ".join(texts or [])[:60])
            notify(f"“{given}” is not a value for **{name}** here: using the default.")
            forget([name])
        texts = None
    # An address spells out the defaults too. After a reload they must behave as defaults still.
    if from_link and texts == as_texts(default) and name not in SELECTION:
        forget([name])
    page.shown[name] = texts or as_texts(default)
    return value


def take(name: str, default: T, parse: Callable[[list[str]], T]) -> T:
    """A value that a link or a state file delivers once, and that no address repeats."""
    value = read(name, default, parse)
    forget([name])
    del current().shown[name]
    return value


def _refer_to(name: str, context: Hashable) -> None:
    page = current()
    before, page.contexts[name] = page.contexts.get(name, context), context
    if before == context:
        return
    page.orders.pop(name, None)
    if name in page.chosen:
        page.aside[name, before] = page.chosen.pop(name)
    if (name, context) in page.aside:
        page.chosen[name] = page.aside.pop((name, context))
