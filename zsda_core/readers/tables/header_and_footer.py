"""What surrounds a table's rows: titles and the header above them, totals and remarks below."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import pandas as pd

from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.readers.label_types import tidy
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import (
    cell_text,
    is_bound,
    is_missing,
    is_number,
    is_sentence,
)
from zsda_core.readers.tables.columns import (
    ends_with_label,
    is_id,
    is_known_header,
    may_have_role,
    names_a_label,
    read_as_written,
)
from zsda_core.readers.tables.repeated_headers import as_name
from zsda_core.readers.tables.table import Table, numbered
from zsda_core.words import listing

SAMPLE_ROWS = 60

_TOTAL = re.compile(r"\s*((grand )?totals?|sum):?\s*", re.I)
_MOST_FOOTER_ROWS = 5
_WHOLE = re.compile(r"[-+]?\d*")

Row = list[str]


@dataclass(frozen=True)
class Header:
    """The columns' names, and how many rows lie above the first row of data."""

    names: list[str]
    rows_above: int


def find_header(sample: list[Row], options: ReadOptions, table: Table) -> Header:
    """From the first rows of a file, as text. What it finds out is noted in ``table``."""
    width = max(map(len, sample), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in sample]
    if not any(map(any, rows)):
        raise ReadError(f"{table.name} is empty.")
    body = _Body(rows)
    if known := next((n for n, row in enumerate(rows, 1) if is_known_header(row, options)), None):
        options = replace(options, header_row=known, column_names=(), transpose=False)
    table.is_transposed = options.transpose and body.may_be_transposed(options)
    if options.header_row is None:
        index = body.top_index() if table.is_transposed else body.header_index(options)
    elif 0 <= options.header_row <= len(rows):
        index = options.header_row - 1 if options.header_row else None
    else:
        raise ReadError(f"The header must be among the first {len(rows)} rows", Cure("header_row"))
    if index is None:
        table.has_names = False
        start = body.first_row_of_data() if options.header_row is None else 0
        if any(map(any, rows[:start])):
            table.notes.append(
                Note(f"{table.name}: skipped all above row {start + 1}", Cure("header_row"))
            )
        return Header(_given_names(numbered(body.width), width, options, table), start)
    if any(map(any, rows[:index])):
        table.notes.append(
            Note(
                f"{table.name}: the header is in row {index + 1}",
                Cure("header_row"),
                "; all above was skipped.",
            )
        )
    header = rows[index]
    if _has_row_names(sample[index], rows[index + 1 :]):
        header = ["", *header[:-1]]
        table.notes.append(
            f"{table.name}: the header is one name short, so the first column was taken for the "
            "rows' names, as R writes them."
        )
    else:
        _check_width(sample, index, table.name)
    if table.is_transposed:
        return Header(header, index + 1)
    rows_above = index + 1
    if options.earlier:  # a code such as A, above 01 and 02, is no unit
        body.numeric -= set(read_as_written(header, options))
    if rows_above < len(rows) and body.is_units(rows[rows_above]):
        rows_above, table.has_units = rows_above + 1, True
        table.notes.append(f"{table.name}: skipped row {rows_above}, which looks like units.")
    if options.header_row is None and all(is_number(cell) for cell in header if cell):
        table.notes.append(
            Note(f"{table.name}: the first row's numbers are names", Cure("header_row"))
        )
    names = unique_names(header, table.name)[: body.width]
    return Header(_given_names(names, width, options, table), rows_above)


def _given_names(names: Row, width: int, options: ReadOptions, table: Table) -> Row:
    """The user's names in place of ``names`` if they are as many, and then those of empty columns.

    One name more is allowed for, since a file of new rows may lack the last column, the label.
    """
    given = list(options.column_names)
    if by_place := names_by_place([width, len(names)], table, options):
        return [*by_place, *(f"unnamed {i + 1}" for i in range(len(by_place), width))]
    lacks_label = (
        len(given) == len(names) + 1 and not table.has_names and ends_with_label(given, options)
    )
    if (len(given) == len(names) or lacks_label) and not table.is_transposed:
        names, table.has_names = unique_names(given[: len(names)], table.name), True
    return [*names, *(f"unnamed {i + 1}" for i in range(len(names), width))]


def names_by_place(widths: list[int], table: Table, options: ReadOptions) -> Row | None:
    """Training's names for the columns of a later file, where either of them has no header."""
    if not (earlier := options.earlier) or table.is_transposed:
        return None
    were_numbered = earlier.columns == numbered(len(earlier.columns))
    were_typed = list(options.column_names) == earlier.columns
    if (table.has_names and not were_numbered) or (options.column_names and not were_typed):
        return None
    names = next(filter(None, map(earlier.names_for, widths)), None)
    if names and not were_typed and were_numbered == table.has_names:
        assumed = f"The columns of {table.name} were matched by their places, as {listing(names)}."
        table.notes.append(warning(assumed))
    table.has_names |= bool(names)
    return names


def _had_no_header(options: ReadOptions) -> bool:
    """Whether these are later rows, and training's columns were numbered or named by the user."""
    if not (options.earlier and (names := options.earlier.columns)):
        return False
    return names in (numbered(len(names)), list(options.column_names))


def _has_row_names(header: Row, below: list[Row]) -> bool:
    """Whether all rows have one cell more than the header, and begin with a name of their own."""
    rows = [row for row in below if any(row)]
    if (
        not rows
        or not any(map(str.strip, header))
        or len(rows[0]) != len(header) + 1
        or is_id(header[0])
    ):
        return False
    firsts = [row[0] for row in rows]
    n_names = max(i for i, name in enumerate(header, 1) if name.strip())
    return (
        sum(bool(row[n_names]) for row in rows) > len(rows) / 2
        and len(set(firsts)) == len(firsts)
        and all(first.isdecimal() or not is_number(first) for first in firsts)
    )


class _Body:
    """Which columns the rows of data fill, and which with numbers, judged from late rows."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        filled = [row for row in rows if any(row)]
        self.late = filled[len(filled) // 2 :][-6:]
        self.used, self.numeric = self._mostly(bool), self._mostly(is_number)
        self.prose = self._mostly(is_sentence)

        # Separators at the ends of the lines make no columns.
        self.width = max(max(i for i, cell in enumerate(row) if cell) for row in filled) + 1

    def _mostly(self, test: Callable[[str], bool]) -> set[int]:
        columns = enumerate(zip(*self.late, strict=True))
        return {i for i, cells in columns if sum(map(test, cells)) >= len(cells) / 2}

    def _is_wide(self, row: Row) -> bool:
        """Unlike a title. pandas leaves the first name empty, even where there are only two."""
        return sum(bool(row[i]) for i in self.used) > len(self.used) / 2 or (
            len(row) == 2 and not row[0] and bool(row[1])
        )

    def first_row_of_data(self) -> int:
        """In a file with no header: the first row that is wide or begins to fill the columns."""
        is_data = (
            self._is_wide(row)
            or any(is_number(row[i]) for i in self.numeric)
            or any(is_sentence(row[i]) for i in self.prose)
            for row in self.rows
        )
        return next((index for index, found in enumerate(is_data) if found), 0)

    def header_index(self, options: ReadOptions) -> int | None:
        """The likeliest of the wide rows above the first row of numbers."""
        if _had_no_header(options) and not self.numeric:  # words above words show nothing
            return 0 if self._names_a_role(0, options) else None
        # For each row: whether it names a role, and whether its cells are all filled and differ.
        candidates: dict[int, tuple[bool, bool]] = {}
        for index, row in enumerate(self.rows):
            if not self._is_wide(row):
                continue
            named = self._names_a_role(index, options)
            numbers = [row[i] for i in sorted(self.numeric) if is_number(row[i])]
            if len(numbers) > len(self.numeric) / 2:
                if not any(has_role for has_role, _ in candidates.values()) and (
                    named or (not candidates and self._numbers_the_columns(row, numbers, options))
                ):
                    return index
                break
            if not (named or candidates) and self._is_like_later_rows(index):
                break
            names = [row[i] for i in self.used if i > 0]
            candidates[index] = (named, all(names) and len(set(names)) == len(names))
        return max(candidates, key=candidates.__getitem__, default=None)

    def _numbers_the_columns(self, row: Row, numbers: Row, options: ReadOptions) -> bool:
        """As pandas does. A lone 0 is a name only above fractions: above 1, it may be a label."""
        if not _counts_up(numbers) or self._is_like_later_rows(self.rows.index(row)):
            return False
        late = [cells[i] for cells in self.late for i in self.numeric]
        is_plain = len(numbers) > 2 and not options.column_names
        return is_plain or (numbers[0] == "0" and not all(map(_WHOLE.fullmatch, late)))

    def _is_like_later_rows(self, index: int) -> bool:
        """Whether the row holds sentences, or a word that comes again below, as a label does."""
        row, later = self.rows[index], self._others(index, self.rows[index + 1 :])
        names = [row[i] for i in self.numeric if not (is_number(row[i]) or is_missing(row[i]))]
        if self.width <= 2 and later and any(is_sentence(row[i]) for i in self.prose):
            return all(any(map(str.isdecimal, name.split())) for name in names)
        if names:
            return False
        words = [i for i, cell in enumerate(row) if cell and i not in self.numeric]
        return any(row[i] == other[i] for i in words for other in later)

    def _names_a_role(self, index: int, options: ReadOptions) -> bool:
        """Whether a cell says "label" or the like, and is not just a value of its column."""
        others = self._others(index, self.rows[:index] + self.rows[index + 1 :])
        return any(
            any(map(str.isalpha, cell))
            and not is_sentence(cell)
            and may_have_role(cell, options)
            and all(row[i] != cell for row in others)
            for i, cell in enumerate(self.rows[index])
        )

    def _others(self, index: int, rows: list[Row]) -> list[Row]:
        """``rows`` without the copies of a header, which files that were joined hold."""
        own = self.rows[index]
        if self.width == 1 or any(map(is_number, own)):
            return rows
        return [row for row in rows if row[1:] != own[1:] or as_name(row[0]) != as_name(own[0])]

    def may_be_transposed(self, options: ReadOptions) -> bool:
        """Not so for a file of labels that comes with the matrix: that has a sample in each row."""
        top = self.rows[self.first_row_of_data()]
        if self.width < 3 or any(names_a_label(cell, options) for cell in top[1:]):
            return False
        rests = (row[1 : self.width] for row in self.rows)
        return any(sum(map(is_number, rest)) > max(1, len(rest) * 3 / 4) for rest in rests)

    def top_index(self) -> int | None:
        """In a transposed table: the first row, if it names the samples."""
        index = self.first_row_of_data()
        corner, *rest = self.rows[index][: self.width]
        is_data = sum(map(is_number, rest)) > len(rest) / 2 and not _counts_up(rest)
        return None if is_data and corner and not is_id(corner) else index

    def is_units(self, row: Row) -> bool:
        words = {i for i, cell in enumerate(row) if not is_missing(cell)}
        above_numbers = len(words & self.numeric) > len(words - self.numeric) or not words
        return any(row) and above_numbers and not any(is_number(c) or is_bound(c) for c in row)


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


def unique_names(header: Row, name: str) -> list[str]:
    names = [tidy(cell) or f"unnamed {i + 1}" for i, cell in enumerate(header)]
    twice, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ReadError(
            f"{name} has {count} columns named {twice!r}. Rename them, or say which row is the "
            "header",
            Cure("header_row"),
            ". If each column is a sample, transpose it",
            Cure("transpose"),
        )
    return names


def without_footer(
    frame: pd.DataFrame, name: str, options: ReadOptions, notes: list[str]
) -> pd.DataFrame:
    """``frame`` without closing rows of totals, or of one remark each."""
    for _ in range(min(_MOST_FOOTER_ROWS, len(frame) - 1)):
        cells = frame.iloc[-1].dropna()
        first = cells.iloc[0]
        is_remark = len(cells) == 1 and (frame.iloc[0].count() > 2 or first == "```")
        if options.earlier and len(cells) == 1 and is_number(cell_text(first)):
            break  # a row that waits for its prediction, however many gaps it has
        is_total = (
            bool(_TOTAL.fullmatch(str(first))) and (frame[cells.index[0]] == first).sum() == 1
        )
        if not (is_remark or is_total):
            break
        notes.append(f"{name}: skipped row {frame.index[-1]} ({str(first)[:40]!r}) below the data.")
        frame = frame.iloc[:-1]
    return frame
