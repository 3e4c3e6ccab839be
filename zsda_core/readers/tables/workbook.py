"""Excel workbooks."""

import re
import zipfile
from typing import IO, Any

import numpy as np
import pandas as pd

from zsda_core.datasets.limits import MB, Limits
from zsda_core.datasets.notes import Cure, Note, ReadError
from zsda_core.readers.inputs import unpacked_size
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import cell_text
from zsda_core.readers.tables.header_and_footer import SAMPLE_ROWS, find_header
from zsda_core.readers.tables.table import Table, check_size, filled_rows, settle_decimal
from zsda_core.words import listing

_CELL_REFERENCE = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)(\d+)["']""")


def read_workbook(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(stream):
        _check_extent(stream, options.limits, table.name)
    stream.seek(0)
    sheet = _choose_sheet(CalamineWorkbook.from_filelike(stream), table, options)
    table.sheet = sheet.name
    rows: list[list[Any]] = sheet.to_python(
        skip_empty_area=False, nrows=SAMPLE_ROWS if head_only else None
    )
    sample = [[cell_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    header = find_header(sample, options, table)
    rows = rows[header.rows_above :]
    typed = (cell for row in rows[:SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    settle_decimal(table, typed, options)
    cells = np.array(rows, dtype=object).reshape(-1, len(header.names))
    cells[cells == ""] = np.nan
    numbers = np.arange(len(cells)) + header.rows_above + 1
    table.frame = filled_rows(pd.DataFrame(cells, numbers, header.names).infer_objects())


def _choose_sheet(book: Any, table: Table, options: ReadOptions) -> Any:
    """The one that is asked for, or that training read, or else the largest visible one."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if options.sheet is not None and options.sheet not in names:
        raise ReadError(
            f"{table.name} has no sheet {options.sheet!r}, only {listing(names)}", Cure("sheet")
        )
    wanted = options.sheet or (options.earlier and options.earlier.sheet)
    if wanted in names:
        return book.get_sheet_by_name(wanted)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    largest = max(map(book.get_sheet_by_name, visible), key=lambda each: each.height * each.width)
    if len(names) > 1:
        note = f"{table.name}: read {largest.name!r}, the largest of {listing(visible)}"
        if hidden := [name for name in names if name not in visible]:
            note += f". Hidden: {listing(hidden)}"
        table.notes.append(Note(note, Cure("sheet")))
    return largest


def _check_extent(stream: IO[bytes], limits: Limits, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one stray far cell could take all the memory."""
    with zipfile.ZipFile(stream) as archive:
        limits.check("unpacked_bytes", unpacked_size(archive), name)
        for member in archive.infolist():
            n_rows, n_columns, block = 0, 0, b""
            with archive.open(member) as content:
                while more := content.read(MB):
                    block = block[-64:] + more
                    if found := _CELL_REFERENCE.findall(block):
                        letters, numbers = map(set, zip(*found, strict=True))
                        n_rows = max(n_rows, *map(int, numbers))
                        n_columns = max(n_columns, *map(_column_number, letters))
                        check_size(n_rows, n_columns, limits, name)


def _column_number(letters: bytes) -> int:
    """1 for A, 26 for Z, 27 for AA. Eight letters are past every limit already."""
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number
