"""What a visitor has made: edits, drawings, answers, comparisons.

Work belongs to the visitor, and not to a page or its address. It is filed under what it was made
for, so leaving that puts it aside and coming back restores it. Each change can be undone.
"""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from pages.parts.runtime import kept, state, visitors
from zsda_core.experiments.split import Split
from zsda_core.views.link import PARSE_ERRORS

T = TypeVar("T")

_MOST_UNDOS = 200
_PARTIAL = "partial"
_PARTIAL_NOTICE = (
    "This link is from a view with corrections or drawn points, which no link carries, and this "
    "server has none of yours for it. A state file has them: open that under “Share this view”."
)


class Work(NamedTuple):
    """The place of one piece of work. ``data`` is the fingerprint of its data set, if it has one.

    Its content is a list of strings, so that a state file can hold it.
    """

    kind: str
    data: str = ""
    detail: str = ""

    @classmethod
    def on(cls, kind: str, split: Split, *details: object) -> "Work":
        detail = json.dumps([sorted(split.targets), sorted(split.sources), *details])
        return cls(kind, split.data.fingerprint, detail)

    @property
    def _versions(self) -> list[list[str]]:
        return list(visitors.current().work.get(self, [[]]))

    @property
    def texts(self) -> list[str]:
        return self._versions[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._versions) > 1

    def read(self, default: T, parse: Callable[[list[str]], T]) -> T:
        """Checked like a setting, since it may have come from a file."""
        try:
            return parse(self.texts) if self.texts else default
        except PARSE_ERRORS:
            state.notify(f"The {self.kind} from that state file cannot be used here.")
            return default

    def write(self, texts: Sequence[str]) -> None:
        if list(texts) == self.texts:
            return
        versions = [*self._versions[-_MOST_UNDOS:], list(texts)]
        while len(versions) > 2 and visitors.work_size(versions) > visitors.WORK_CHARACTERS / 4:
            del versions[0]
        kept.add_work(visitors.current(), self, versions)

    def undo(self) -> None:
        if self.can_undo:
            kept.add_work(visitors.current(), self, self._versions[:-1])

    def mark_address(self) -> None:
        """For work that shapes the picture: a link says that it leaves something behind."""
        if state.current().chosen.pop(_PARTIAL, None) and not self.texts:
            state.notify(_PARTIAL_NOTICE)
        if self.texts:
            state.current().shown[_PARTIAL] = ["1"]


def for_data(fingerprint: str) -> list[Work]:
    """The visitor's work on this data set, and that which belongs to none."""
    places = [Work(*place) for place in list(visitors.current().work)]
    return [place for place in places if place.data in ("", fingerprint) and place.texts]
