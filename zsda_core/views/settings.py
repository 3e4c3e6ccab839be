"""What every page's settings have in common: they are read from a link, and print as one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar, Self
from urllib.parse import urlencode

from zsda_core.views.cache import key_of
from zsda_core.views.link import Link, Query, as_texts

# The metadata of a field that no link carries: it follows from the others, or is a visitor's work.
UNLINKED = {"linked": False}

PAGES = {
    "start": "Start",
    "lessons": "Lessons",
    "playground": "Playground",
    "data": "Data",
    "vectors": "Domain vectors",
    "subspace": "Subspace",
    "capls": "CAPLS",
    "unseen": "Unseen classes",
    "compare": "Compare",
}


class UnsuitedError(ValueError):
    """These settings give no picture. The message is Markdown, and says what to choose instead."""


@dataclass(frozen=True)
class Group:
    """Some settings that belong together.

    A field ``capls_tab`` is ``capls-tab`` in a link, and ``from_`` is ``from``. One that is None
    does not apply, and is left out. One that is itself a ``Group`` adds its own fields.
    """

    def query(self) -> Query:
        query: Query = {}
        for each in fields(self):
            value = getattr(self, each.name)
            if isinstance(value, Group):
                query |= value.query()
            elif value is not None and each.metadata.get("linked", True):
                query[each.name.rstrip("_").replace("_", "-")] = as_texts(value)
        return query

    @property
    def fingerprint(self) -> object:
        return key_of([getattr(self, each.name) for each in fields(self)])


@dataclass(frozen=True)
class Settings(Group, ABC):
    """All that one page's picture depends on."""

    page: ClassVar[str]

    @classmethod
    @abstractmethod
    def read(cls, link: Link) -> Self:
        """The one place that knows each setting's options and its default."""

    @classmethod
    def parse(cls, address: str) -> Self:
        """From an address such as ``"capls?data=digit-edges"``, all of whose values must fit."""
        link = Link.parse(address)
        settings = cls.read(link)
        link.check()
        return settings

    def link(self) -> str:
        return f"{self.page}?{urlencode(self.query(), doseq=True)}"
