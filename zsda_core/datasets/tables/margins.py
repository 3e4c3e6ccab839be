"""What surrounds a table's rows: titles and the header above them, totals and remarks below."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from zsda_core.datasets.labels import tidy
from zsda_core.datasets.options import ReadError, ReadOptions
from zsda_core.datasets.tables.cells import is_missing, is_number
from zsda_core.datasets.tables.columns import may_have_role

SAMPLE_ROWS = 60

_TOTAL = re.compile(r"\s*((grand )?totals?|sum):?\s*", re.I)
_MOST_FOOTER_ROWS = 5

Row = list[str]


@dataclass(frozen=True)
class Header:
    """The columns' names, and how many rows lie above the first row of data."""

    names: list[str]
    rows_above: int


def find_header(sample: list[Row], options: ReadOptions, name: str, notes: list[str]) -> Header:
    """From the first rows of a file, as text."""
    width = max(map(len, sample), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in sample]
    if not any(map(any, rows)):
        raise ReadError(f"{name} is empty.")
    body = _Body(rows)
    if options.header_row is None:
        index = body.header_index(options)
    elif 0 <= options.header_row <= len(rows):
        index = options.header_row - 1 if options.header_row else None
    else:
        raise ReadError(f"The header must be among the first {len(rows)} rows.", "header_row")
    if index is None:
        notes.append(f"{name} has no header (--header-row), so its columns are numbered.")
        return Header([f"column {i + 1}" for i in range(width)], 0)
    if any(map(any, rows[:index])):
        notes.append(
            f"{name}: the header is in row {index + 1} (--header-row); all above was skipped."
        )
    _check_width(sample, index, name)
    has_units = index + 1 < len(rows) and body.is_units(rows[index + 1])
    if has_units:
        notes.append(f"{name}: skipped row {index + 2}, which looks like units.")
    return Header(_names(rows[index], name), index + 1 + has_units)


class _Body:
    """Which columns the rows of data fill, and which with numbers, judged from late rows."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        filled = [row for row in rows if any(row)]
        self.late = filled[len(filled) // 2 :][-6:]
        self.used, self.numeric = self._mostly(bool), self._mostly(is_number)

    def _mostly(self, test: Callable[[str], bool]) -> set[int]:
        columns = enumerate(zip(*self.late, strict=True))
        return {i for i, cells in columns if sum(map(test, cells)) >= len(cells) / 2}

    def header_index(self, options: ReadOptions) -> int | None:
        """The likeliest of the wide rows above the first row of numbers."""
        candidates: dict[int, tuple[bool, bool]] = {}
        for index, row in enumerate(self.rows):
            if sum(bool(row[i]) for i in self.used) <= len(self.used) / 2:
                continue
            named = self._names_a_role(index, options)
            numbers = [row[i] for i in sorted(self.numeric) if is_number(row[i])]
            if len(numbers) > len(self.numeric) / 2:
                if not any(has_role for has_role, _ in candidates.values()) and (
                    named or (not candidates and _counts_up(numbers))
                ):
                    return index
                break
            names = [row[i] for i in self.used if i > 0]
            candidates[index] = (named, all(names) and len(set(names)) == len(names))
        return max(candidates, key=candidates.__getitem__, default=None)

    def _names_a_role(self, index: int, options: ReadOptions) -> bool:
        """Whether a cell says "label" or the like, and is not just a value of its column."""
        return any(
            any(map(str.isalpha, cell))
            and may_have_role(cell, options)
            and sum(row[i] == cell for row in self.rows) == 1
            for i, cell in enumerate(self.rows[index])
        )

    def is_units(self, row: Row) -> bool:
        words = {i for i, cell in enumerate(row) if not is_missing(cell)}
        above_numbers = len(words & self.numeric) > len(words - self.numeric) or not words
        return any(row) and above_numbers and not any(map(is_number, row))


def _counts_up(numbers: Row) -> bool:
    """As the names 0, 1, 2 do, which pandas gives to an array's columns."""
    whole = [int(number) for number in numbers if number.isdecimal()]
    return len(whole) == len(numbers) and all(b - a == 1 for a, b in pairwise(whole))


def _check_width(sample: list[Row], index: int, name: str) -> None:
    for number, row in enumerate(sample[index:], index + 1):
        if any(cell.strip() for cell in row[len(sample[index]) :]):
            raise too_long(name, number)


def too_long(name: str, row: int) -> ReadError:
    return ReadError(
        f"{name}, row {row}, has more cells than the header has names. Name every column, and put "
        "quotes around any cell that holds the separator."
    )


def _names(header: Row, name: str) -> list[str]:
    names = [tidy(cell) or f"unnamed {i + 1}" for i, cell in enumerate(header)]
    twice, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ReadError(
            f"{name} has {count} columns named {twice!r}. Rename them, or say which row is the "
            "header (--header-row).",
            "header_row",
        )
    return names


def without_footer(frame: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """``frame`` without closing rows of totals, or of one remark each."""
    for _ in range(min(_MOST_FOOTER_ROWS, len(frame) - 1)):
        cells = frame.iloc[-1].dropna()
        first = cells.iloc[0]
        is_remark = len(cells) == 1 and frame.iloc[0].count() > 2
        is_total = (
            bool(_TOTAL.fullmatch(str(first))) and (frame[cells.index[0]] == first).sum() == 1
        )
        if not (is_remark or is_total):
            break
        notes.append(f"{name}: skipped row {frame.index[-1]} ({str(first)[:40]!r}) below the data.")
        frame = frame.iloc[:-1]
    return frame
