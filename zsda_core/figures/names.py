"""Long names, cut to fit a figure so that different ones stay different."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix

from zsda_core.figures.style import texts

_HEAD, _TAIL = 10, 8


def clipped(names: Iterable[object]) -> list[str]:
    """As plain text. A name keeps both its ends or, if another has the same, where they differ."""
    whole = [str(name) for name in names]
    alike = defaultdict(list)
    for name in dict.fromkeys(whole):
        alike[_ends(name)].append(name)
    short: dict[str, str] = {}
    for ends, group in alike.items():
        cuts = [ends] if len(group) == 1 else _differences(group)
        if len(set(cuts)) < len(cuts) or set(cuts) & set(short.values()):
            cuts = [f"{cut} ({len(short) + i})" for i, cut in enumerate(cuts, 1)]
        short |= dict(zip(group, cuts, strict=True))
    return [short[name] for name in whole]


def labels(names: Iterable[object]) -> list[str]:
    """``clipped``, and ready for Plotly."""
    return texts(clipped(names))


def _ends(name: str) -> str:
    return name if len(name) <= _HEAD + 1 + _TAIL else f"{name[:_HEAD]}…{name[-_TAIL:]}"


def _differences(group: list[str]) -> list[str]:
    """Each name's start, and the letters around the first place where the group's names differ."""
    place = len(commonprefix(group))  # noqa: RUF071  (these are not paths)
    return [f"{name[:6]}…{name[place - 6 : place + 3].strip(' ,')}…" for name in group]
