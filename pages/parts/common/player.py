"""The player. Its position belongs to the browser.

The browser reports the position before each action on the page. The server moves the player only
by a numbered order, and ignores a report that was made under an earlier one.
"""

import math
from collections.abc import Sequence
from itertools import count as counting
from typing import Any

from pages.parts.common import controls
from pages.parts.runtime import state, web
from zsda_core.figures.parts import Player

_order_numbers = counting(1)


def position(name: str, count: int, start: float | None = None, under: Any = None) -> float | None:
    """Where the player stands, among ``count`` steps. None follows the last frame as frames come.

    A position past the end is kept for when there are more steps again.
    """
    _take_report(name)
    page = state.current()
    page.players.add(name)
    furthest = count - 1 if name in page.unread else math.inf

    def parse(texts: list[str]) -> float | None:
        return controls.within(0.0, float(furthest))(texts) if texts[-1] else None

    wanted = state.read(name, start, parse, under)
    if wanted is not None:
        page.shown[name] = [f"{min(wanted, count - 1):g}"]
    return wanted


def move(name: str, step: float) -> None:
    state.write(name, step)
    state.current().orders.pop(name, None)


def _take_report(name: str) -> None:
    page, report = state.current(), web.sent(f"player-{name}", "report")
    if report and report["order"] == page.orders.get(name):
        page.chosen[name] = [str(report["position"])]


def show(
    name: str,
    captions: Sequence[str],
    count: int | None = None,
    start: float | None = None,
    under: Any = None,
    interval: int = Player.interval,
) -> None:
    """``draw`` the ``Player`` with these attributes."""
    draw(Player(name, captions, count, start, interval), under)


def draw(player: Player, under: Any = None) -> None:
    """The position is the setting of the player's name, and refers to ``under``.

    Moving runs no Python, so read ``position`` in a callback, or in a later run.
    """
    name = player.name
    wanted = position(name, player.n_steps, player.start, under)
    order = state.current().orders.setdefault(name, next(_order_numbers))
    data = player.data | {"order": order, "position": wanted}
    web.mount("player", f"player-{name}", data, on_report_change=lambda: _take_report(name))
