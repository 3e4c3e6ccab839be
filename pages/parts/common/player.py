"""The player. Its position belongs to the browser.

The browser reports the position before each action on the page. The server moves the player only
by a numbered order, and ignores a report that was made under an earlier one.
"""

from itertools import count as counting
from typing import Any

from pages.parts.runtime import state, web
from zsda_core.figures.parts import Player

_order_numbers = counting(1)


def position(name: str, count: int, start: float | None = None, under: Any = None) -> float | None:
    """``Link.position``, after the browser's latest report."""
    _take_report(name)
    state.current().players.add(name)
    return state.current().position(name, count, start, under)


def move(name: str, step: float) -> None:
    state.write(name, step)
    state.current().orders.pop(name, None)


def _take_report(name: str) -> None:
    page, report = state.current(), web.sent(f"player-{name}", "report")
    if report and report["order"] == page.orders.get(name):
        page.chosen[name] = [str(report["position"])]


def draw(player: Player, under: Any = None) -> None:
    """The position is the setting of the player's name, and refers to ``under``.

    Moving runs no Python, so read ``position`` in a callback, or in a later run.
    """
    name = player.name
    wanted = position(name, player.n_steps, player.start, under)
    order = state.current().orders.setdefault(name, next(_order_numbers))
    data = player.data | {"order": order, "position": wanted}
    web.mount("player", f"player-{name}", data, on_report_change=lambda: _take_report(name))
