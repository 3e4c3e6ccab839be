"""Whether domains are years, dates or periods, and where each lies in time."""

import calendar
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

_TIME_WORD = re.compile(
    "year|yr|fy|cy|ay|decade|semester|term|season|quarter|q|month|week|wk|day|date|time|period|"
    "wave|visit"
)
# Beside one of these, 2001 and 2002 are codes and not years.
_PLACE_WORD = re.compile(
    "site|hospital|clinic|ward|school|centre|center|lab|device|sensor|machine|store|shop|station|"
    "district|region|farm|field|plot|patient|subject|person|participant|user|id|code|no"
)
_PARTS_OF_A_YEAR = {"h": 2, "s": 2, "q": 4, "quarter": 4, "w": 53, "wk": 53, "week": 53}
_MONTHS = {name.lower(): name[:3] for name in (*calendar.month_name, *calendar.month_abbr, "Sept")}
_SEASONS = {"winter": "q1", "spring": "q2", "summer": "q3", "autumn": "q4", "fall": "q4"}
_DATE_FORMATS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%Y%m%d"),
    *("%d %b %Y", "%b %d %Y", "%d %b %y", "%Y %b %d", "%Y %m %d %H %M", "%Y %m %d %H %M %S"),
    *("%Y %m", "%m %Y", "%Y %b", "%b %Y", "%b %y", "%Y%m"),
)
_FIRST_YEAR, _LAST_YEAR = 1800, 2100


def times_of(names: Sequence[str], column: str = "") -> np.ndarray | None:
    """A number for each name that grows with time, or None unless they are all times.

    ``column`` is the heading that the names stood under.

    Examples
    --------
    >>> times_of(["Q4 2019", "Q1 2020"]).tolist(), times_of(["1", "2"], "wave").tolist()
    ([2019.75, 2020.0], [1.0, 2.0])
    >>> times_of(["1", "2"]), times_of(["2001", "2002"], "site")
    (None, None)
    """
    pieces = [_pieces(name) for name in names]
    # What every name says, such as the "week" of "week 3", tells what kind of thing it is.
    shared = {word for word in set.intersection(*map(set, pieces)) if word.isalpha()}
    context = shared | set(_pieces(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column)))
    rests = [[piece for piece in each if piece not in shared] for each in pieces]
    numbers = _numbers(names if not shared else [" ".join(rest) for rest in rests])
    says_time = any(map(_TIME_WORD.fullmatch, context))
    says_place = any(map(_PLACE_WORD.fullmatch, context))
    is_lettered_code = any(len(word) == 1 and names[0].lower().startswith(word) for word in shared)
    if numbers is not None and not says_time and (says_place or is_lettered_code):
        return None
    readings = (
        _within_years(rests, shared),
        _dates([" ".join(_MONTHS.get(piece, piece) for piece in rest) for rest in rests]),
        _months(rests),
        _spans(rests),
        numbers if numbers is not None and (says_time or _are_years(numbers)) else None,
    )
    return next((t for t in readings if t is not None and len(set(t)) == len(names)), None)


def order_of(names: Sequence[str]) -> np.ndarray:
    """For names that are said to be in order: the number in each, or else its place as given."""
    for texts in (names, [re.sub(r"^\D+|\D+$", "", name) for name in names]):
        numbers = _numbers(texts)
        if numbers is not None and len(set(numbers)) == len(names):
            return numbers
    return np.arange(len(names), dtype=float)


def _pieces(name: str) -> list[str]:
    """Its words and its runs of digits."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", name.lower())
    text = re.sub("|".join(_SEASONS), lambda season: _SEASONS[season[0]] + " ", text)
    return re.findall(r"[^\W\d_]+|[0-9]+", text)


def _numbers(texts: Sequence[str]) -> np.ndarray | None:
    numbers = np.asarray(pd.to_numeric(list(texts), errors="coerce"), dtype=float)
    return numbers if np.isfinite(numbers).all() else None


def _are_years(numbers: np.ndarray) -> bool:
    return bool(((numbers >= _FIRST_YEAR) & (numbers <= _LAST_YEAR)).all())


def _pairs(rests: list[list[str]]) -> np.ndarray | None:
    is_pair = all(len(rest) == 2 and "".join(rest).isdecimal() for rest in rests)
    return np.array(rests, dtype=float) if is_pair else None


def _within_years(rests: list[list[str]], shared: set[str]) -> np.ndarray | None:
    """Such as 2019Q1, H2 2020 and 2021-W05."""
    pairs, kinds = _pairs(rests), sorted(shared & _PARTS_OF_A_YEAR.keys())
    if pairs is None or not kinds:
        return None
    years, parts, per_year = pairs.max(axis=1), pairs.min(axis=1), _PARTS_OF_A_YEAR[kinds[0]]
    years = np.where(years < 100, years + 2000, years)
    return years + (parts - 1) / per_year if _are_years(years) and parts.max() <= per_year else None


def _spans(rests: list[list[str]]) -> np.ndarray | None:
    """Such as 2019/20 and 1990-1994, by their first year."""
    pairs = _pairs(rests)
    if pairs is None or not _are_years(pairs[:, 0]):
        return None
    lengths = (pairs[:, 1] - pairs[:, 0]) % 100
    return pairs[:, 0] if (lengths <= 25).all() else None


def _months(rests: list[list[str]]) -> np.ndarray | None:
    """Months with no year. They begin after the longest gap, so January may follow December."""
    if not all(len(rest) == 1 and rest[0] in _MONTHS for rest in rests):
        return None
    months = np.array([list(calendar.month_abbr).index(_MONTHS[rest[0]]) for rest in rests])
    present = np.sort(months)
    first = present[np.argmax((present - np.roll(present, 1)) % 12)]
    return np.asarray((months - first) % 12, dtype=float)


def _dates(texts: list[str]) -> np.ndarray | None:
    """In days. Where 01/02 could be either month, the reading with the more even gaps wins."""
    readings = []
    for layout in _DATE_FORMATS:
        if " " not in layout and {len(text) for text in texts} != {len(layout) + 2}:
            continue  # or the postcode 19104 would be April 1910
        dates = pd.to_datetime(texts, format=layout, errors="coerce")
        if dates.notna().all() and _are_years(dates.year.to_numpy()):
            readings.append(((dates - dates.min()) / pd.Timedelta(days=1)).to_numpy())
    return min(readings, key=_unevenness, default=None)


def _unevenness(days: np.ndarray) -> float:
    return float(np.diff(np.sort(days)).max(initial=0) / max(days.max(), 1))
