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
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    if zipfile.is_zipfile(stream):
        _check_extent(stream, options.limits, table.name)
    stream.seek(0)
    book = CalamineWorkbook.from_filelike(stream)
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is not None and options.sheet not in names:
        raise ReadError(
            f"{table.name} has no sheet {options.sheet!r}, only {listing(names)}", Cure("sheet")
        )
    sheets = map(book.get_sheet_by_name, [options.sheet] if options.sheet else names)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if len(names) > 1 and options.sheet is None:
        table.notes.append(
            Note(
                f"{table.name}: read {sheet.name!r}, the largest of {listing(names)}", Cure("sheet")
            )
        )
    rows: list[list[Any]] = sheet.to_python(
        skip_empty_area=False, nrows=SAMPLE_ROWS if head_only else None
    )
    sample = [[cell_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    header = find_header(sample, options, table)
    rows = rows[header.rows_above :]
    typed = (cell for row in rows[:SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    settle_decimal(table, typed, "", options)
    cells = np.array(rows, dtype=object).reshape(-1, len(header.names))
    cells[cells == ""] = np.nan
    numbers = np.arange(len(cells)) + header.rows_above + 1
    table.frame = filled_rows(pd.DataFrame(cells, numbers, header.names).infer_objects())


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
