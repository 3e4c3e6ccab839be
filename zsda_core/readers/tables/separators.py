"""What stands between the cells of a text table, and whether quotation marks enclose cells.

No library's sniffer does this for us. DuckDB's takes spaces for no separator, and totals or units
for data. CleverCSV's splits a lone column of sentences or labels, and decimal commas between
spaces; most of this module tells those cases apart.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from zsda_core.readers.earlier import Earlier
from zsda_core.readers.options import SEPARATORS, ReadOptions
from zsda_core.readers.tables.cells import is_number
from zsda_core.readers.tables.columns import is_known_header

SPACES = SEPARATORS["space"]
Quoting = Literal[0, 3]  # csv.QUOTE_MINIMAL or csv.QUOTE_NONE

_MARKS = "\t;|,"  # a tie goes to the earlier: commas occur inside cells, the others seldom


def find_separator(lines: list[str], options: ReadOptions) -> str:
    """The character that occurs equally often in the most lines, or else runs of spaces."""
    if options.separator:
        return SEPARATORS[options.separator]
    if options.earlier and (known := _by_earlier_columns(lines, options.earlier, options)):
        return known
    unquoted = re.split(r"[\r\n]+", re.sub(r'"[^"]*"', "x", "".join(lines)).strip())

    def agreement(mark: str) -> int:
        counts = Counter(line.count(mark) for line in unquoted if mark in line)
        return max(counts.values(), default=0)

    # A stray quotation mark hides tabs from that count, so they are counted as written too.
    tabs = {line.count("\t") for line in lines if line.strip()}
    if len(tabs) == 1 and 0 not in tabs and len(lines) > 2:
        return "\t"
    mark = max(_MARKS, key=agreement)
    if mark != "," and agreement(",") == agreement(mark) and _leaves_commas(unquoted, mark):
        mark = ","
    in_last_lines = {line.count(mark) for line in unquoted[-3:]}  # below a long preamble
    ends_evenly = len(in_last_lines) == 1 and 0 not in in_last_lines
    is_rare = agreement(mark) <= len(unquoted) / 2 and not ends_evenly
    may_be_decimal = mark == "," and not _has_header_with_commas(unquoted)
    if (is_rare or may_be_decimal) and _parted_by_spaces(unquoted):
        return SPACES
    return "\t" if is_rare and _is_prose(unquoted) else mark


def _by_earlier_columns(lines: list[str], earlier: Earlier, options: ReadOptions) -> str | None:
    """A later file may have too few lines to guess from, but its columns are known."""
    for mark in filter(None, (earlier.separator, *SEPARATORS.values())):
        rows = (line.replace('"', "").split(None if mark == SPACES else mark) for line in lines)
        if any(is_known_header(row, options) for row in rows):
            return mark
    with suppress(csv.Error):  # a cell too long for it means another separator
        rows_as_before = split_cells(lines, earlier.separator or ",", csv.QUOTE_MINIMAL)
        if all(earlier.names_for(len(row)) for row in rows_as_before if row):
            return earlier.separator
    return None


def _leaves_commas(lines: list[str], mark: str) -> bool:
    """Whether splitting at ``mark`` leaves most lines with a cell like a,1,b: an unsplit row."""

    def is_row(cell: str) -> bool:
        return len(re.findall(r",\S", cell)) > 1 and not is_number(cell)

    return sum(any(map(is_row, line.split(mark))) for line in lines) > len(lines) / 2


def _has_header_with_commas(lines: list[str]) -> bool:
    """Then the comma in "Site 1,10" parts two cells, though 1,10 could be a number."""
    names = [word for word in lines[0].split() if "," in word and not is_number(word)]
    return bool(names) and len({line.count(",") for line in lines}) == 1


def _parted_by_spaces(lines: list[str]) -> bool:
    """Whether most lines have equally many words, with numbers among them and no comma outside."""

    def is_row(words: list[str]) -> bool:
        decimals = (word for word in words if "," in word)
        is_plain = all(is_number(word) and word.strip(",") == word for word in decimals)
        return len(words) > 1 and is_plain and any(map(is_number, words))

    widths = Counter(len(words) for line in lines if is_row(words := line.split()))
    return max(widths.values(), default=0) >= len(lines) / 2


def _is_prose(lines: list[str]) -> bool:
    """A sentence on each line: its commas part nothing."""
    return sum(len(line.split()) > 2 for line in lines) > len(lines) / 2


def find_quoting(sample: list[str], lines: Iterable[str], separator: str) -> Quoting:
    """Sentences between tabs are seldom quoted, and a lone mark in one would swallow later rows."""
    if separator != "\t" or not _is_prose([line.replace("\t", "") for line in sample]):
        return csv.QUOTE_MINIMAL
    widths, is_open = set(), False
    for line in filter(str.strip, lines):
        cells = line.rstrip("\r\n").split("\t")
        widths.add(len(cells))
        is_open |= any(cell.startswith('"') and not cell[1:].endswith('"') for cell in cells)
    return csv.QUOTE_NONE if is_open and len(widths) == 1 else csv.QUOTE_MINIMAL


def split_cells(lines: list[str], separator: str, quoting: Quoting) -> list[list[str]]:
    if separator == SPACES:
        lines = [re.sub(r"\s", " ", line).strip() for line in lines]
    rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting))
    if separator == SPACES:
        width = Counter(len(row) for row in rows if row and row[0] != "#").most_common(1)
        rows = [_uncommented(row, width[0][0] if width else 0) for row in rows]
    return rows


def _uncommented(row: list[str], width: int) -> list[str]:
    """NumPy writes "#" before a header, and before any remark too."""
    if row[:1] != ["#"] or len(row) == width:
        return row
    return row[1:] if len(row) == width + 1 else []
