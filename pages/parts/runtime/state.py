"""Each page's link in one browser tab, and what happens to it as the visitor moves about.

Each page has its own settings. A link replaces them whole. The navigation bar brings back those
that the page last had, with the data and domains that the visitor chose last on any page.
"""

import secrets
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st

from pages.parts.runtime import server
from zsda_core.views.link import SPLIT_SETTINGS, Link, Query


@dataclass
class PageState(Link):
    """``players`` names the settings that are a position, and ``orders`` their last orders."""

    players: set[str] = field(default_factory=set)
    orders: dict[str, int] = field(default_factory=dict)

    def refer_to(self, name: str, context: Hashable) -> None:
        if self.contexts.get(name, context) != context:
            self.orders.pop(name, None)  # so the player is given a new one
        super().refer_to(name, context)


@dataclass
class Session:
    """One browser tab.

    ``selection`` is the choice of data and domains that follows the visitor. ``published`` holds
    the latest addresses that were sent to the browser since the visitor came to this page.
    """

    name: str = field(default_factory=lambda: secrets.token_hex(8))
    page: str = ""
    query: Query = field(default_factory=dict)
    next_link: tuple[Query, list[str]] | None = None
    current: PageState = field(default_factory=PageState)
    pages: dict[str, PageState] = field(default_factory=dict)
    selection: Query = field(default_factory=dict)
    published: deque[Query] = field(default_factory=lambda: deque(maxlen=50))
    run: int = 0

    def link(self, page: PageState | None = None) -> Query:
        """A page's address. It keeps what the page has yet to read, or has no use for."""
        page = page or self.current
        waiting = {name: texts for name, texts in page.chosen.items() if name in page.unread}
        return page.shown | waiting | ({} if "data" in page.shown | waiting else self.selection)

    def is_echo(self, query: Query) -> bool:
        """Whether this is an address of our own. The browser fills in the players' positions."""
        players = dict.fromkeys(self.current.players)
        return any(query | players == address | players for address in self.published)

    def arrive(self, page: str, link: Query | None) -> None:
        """Come to a page by a link, or with None by the navigation bar."""
        if "data" in self.current.chosen:
            self.selection = {k: v for k, v in self.current.chosen.items() if k in SPLIT_SETTINGS}
        found = self.pages.get(page, PageState())
        if link is None and self.selection:
            for name in SPLIT_SETTINGS:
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
        wanted, notices = tab.next_link
        tab.arrive(page, wanted)
        tab.current.notices = notices
    elif page != tab.page or (query and query != tab.query and not tab.is_echo(query)):
        tab.arrive(page, query or None)
    tab.query, tab.next_link = query, None
    link = tab.current
    link.shown, link.readings, link.is_public = {}, {}, server.PUBLIC
    tab.run += 1


def open_link(page: str, query: Query, notices: Sequence[str] = ()) -> NoReturn:
    session().next_link = query, list(notices)
    st.switch_page(server.page_path(page))


def write(name: str, value: Any) -> None:
    """For a callback, which runs before the page, and must find the link that is current then."""
    current().write(name, value)


def forget(names: Iterable[str]) -> None:
    current().forget(names)


def notify(message: str) -> None:
    current().notify(message)
