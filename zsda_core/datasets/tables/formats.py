"""The cells of a CSV, TSV, Excel or Parquet file, as a DataFrame indexed by row number."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd

from zsda_core.datasets.inputs import InputFile, reading, unpacked_size
from zsda_core.datasets.labels import tidy
from zsda_core.datasets.limits import MB, Limits
from zsda_core.datasets.options import DecimalMark, ReadError, ReadOptions, listing
from zsda_core.datasets.tables.cells import cell_text, guess_decimal
from zsda_core.datasets.tables.columns import may_have_role
from zsda_core.datasets.tables.margins import SAMPLE_ROWS, find_header, too_long, without_footer

_SEPARATORS = "\t;|,"  # a tie goes to the earlier: commas occur inside cells, the others seldom
_USUAL_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL"]  # others cost more, being text
_CHUNK_CELLS = 8_000_000
_SPARE_COLUMNS = 64  # allowed beyond the limit on features, for the label, ids and the like
_CELL_REFERENCE = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)(\d+)["']""")


@dataclass
class Table:
    """``decimal`` applies to the numbers that ``frame`` still holds as text."""

    name: str
    frame: pd.DataFrame
    decimal: DecimalMark = "."
    notes: list[str] = field(default_factory=list)


def read_table(file: InputFile, options: ReadOptions, head_only: bool = False) -> Table:
    kind, reader = _READERS[file.suffix]
    table = Table(str(file.path), pd.DataFrame())
    with reading(file.path, kind), file.open() as stream:
        reader(stream, table, options, head_only)
    if table.frame.empty:
        raise ReadError(f"{table.name} has no rows of data.")
    options.limits.check("name_length", max(map(len, table.frame.columns)), "A column's name")
    table.frame = without_footer(table.frame, table.name, table.notes)
    return table


def _check_size(n_rows: int, n_columns: int, limits: Limits, name: str) -> None:
    limits.check("features", n_columns - _SPARE_COLUMNS, name)
    limits.check("cells", n_rows * n_columns, name)


def _settle_decimal(
    table: Table, cells: Iterable[str], separator: str, options: ReadOptions
) -> None:
    table.decimal = options.decimal or guess_decimal(cells, separator, table.name)
    if table.decimal == "," and options.decimal is None:
        table.notes.append(f"{table.name}: commas in numbers are decimal marks (--decimal).")


def _filled_rows(frame: pd.DataFrame) -> pd.DataFrame:
    doubtful = frame[frame.iloc[:, 0].isna()]
    blank = doubtful.index[doubtful.isna().all(axis=1)] if len(doubtful) else []
    return frame.drop(index=blank) if len(blank) else frame


def _read_text(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    try:
        text = io.TextIOWrapper(stream, options.encoding, newline="")
    except LookupError as error:
        raise ReadError(
            f"{options.encoding!r} is no text encoding (--encoding).", "encoding"
        ) from error
    try:
        with text:
            _read_delimited(text, table, options, head_only)
    except UnicodeError as error:
        raise ReadError(
            f"{table.name} is not {options.encoding.removesuffix('-sig')} text. Save it as UTF-8, "
            "or name its encoding, such as cp1252 or utf-16 (--encoding).",
            "encoding",
        ) from error


def _read_delimited(text: IO[str], table: Table, options: ReadOptions, head_only: bool) -> None:
    lines = [text.readline(MB) for _ in range(SAMPLE_ROWS)]
    separator = _guess_separator(lines)
    _check_size(1, max(line.count(separator) for line in lines), options.limits, table.name)
    records = csv.reader(filter(None, lines), delimiter=separator, skipinitialspace=True)
    sample = list(records)
    header = find_header(sample, options, table.name, table.notes)
    cells = (cell for row in sample[header.rows_above :] for cell in row[:200])
    _settle_decimal(table, cells, separator, options)

    text.seek(0)
    list(islice(csv.reader(text, delimiter=separator, skipinitialspace=True), header.rows_above))
    width = len(header.names)
    verbatim = [i for i, name in enumerate(header.names) if may_have_role(name, options)]
    chunks = pd.read_csv(
        _Padded(text, separator * width),
        sep=separator,
        decimal=table.decimal,
        header=0,
        names=range(width + 1),  # a spare column: pandas drops surplus cells at a chunk's start
        index_col=False,
        converters=dict.fromkeys(verbatim, lambda cell: cell if cell.strip() else None),
        na_values=dict.fromkeys(range(width + 1), _USUAL_GAPS) | {i: [""] for i in verbatim},
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=SAMPLE_ROWS if head_only else _CHUNK_CELLS // (width + 16),
    )
    frames = []
    try:
        for chunk in islice(chunks, 1 if head_only else None):
            chunk.index += header.rows_above + 1
            if (long_row := chunk.pop(width).first_valid_index()) is not None:
                raise too_long(table.name, long_row)
            _check_size(chunk.index.stop, width, options.limits, table.name)
            frames.append(_filled_rows(chunk))
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise too_long(table.name, int(line[1]) + header.rows_above - 1) from error
        raise
    table.frame = pd.concat(frames).set_axis(header.names, axis=1)


class _Padded(io.TextIOBase):
    """The rest of a file under a header of our own, from which pandas takes the table's width."""

    def __init__(self, rest: IO[str], header: str) -> None:
        self.rest, self.header = rest, f"_{header}\n"

    def read(self, size: int | None = -1) -> str:
        header, self.header = self.header, ""
        return header or self.rest.read(size or -1)


def _guess_separator(lines: list[str]) -> str:
    """The character that occurs equally often in the most lines."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    return max(_SEPARATORS, key=agreement)


def _read_workbook(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    if zipfile.is_zipfile(stream):
        _check_extent(stream, options.limits, table.name)
    stream.seek(0)
    book = CalamineWorkbook.from_filelike(stream)
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is not None and options.sheet not in names:
        raise ReadError(
            f"{table.name} has no sheet {options.sheet!r}, only {listing(names)}.", "sheet"
        )
    sheets = map(book.get_sheet_by_name, [options.sheet] if options.sheet else names)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if len(names) > 1 and options.sheet is None:
        table.notes.append(
            f"{table.name}: read {sheet.name!r}, the largest of {listing(names)} (--sheet)."
        )
    rows: list[list[Any]] = sheet.to_python(
        skip_empty_area=False, nrows=SAMPLE_ROWS if head_only else None
    )
    sample = [[cell_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    header = find_header(sample, options, table.name, table.notes)
    rows = rows[header.rows_above :]
    typed = (cell for row in rows[:SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    _settle_decimal(table, typed, "", options)
    cells = np.array(rows, dtype=object).reshape(-1, len(header.names))
    cells[cells == ""] = np.nan
    numbers = np.arange(len(cells)) + header.rows_above + 1
    table.frame = _filled_rows(pd.DataFrame(cells, numbers, header.names).infer_objects())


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
                        _check_size(n_rows, n_columns, limits, name)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper()[:8])))


def _read_parquet(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    stored = pq.ParquetFile(stream)
    groups = [stored.metadata.row_group(i) for i in range(stored.num_row_groups)]
    _check_size(stored.metadata.num_rows, stored.metadata.num_columns, options.limits, table.name)
    n_cells = sum(group.column(i).num_values for group in groups for i in range(group.num_columns))
    options.limits.check("cells", n_cells, table.name)
    options.limits.check("unpacked_bytes", sum(g.total_byte_size for g in groups), table.name)
    # As dictionaries, so that a long text that repeats is held once.
    texts = [f.name for f in stored.schema_arrow if f.type in (pa.string(), pa.large_string())]
    content = pq.ParquetFile(stream, read_dictionary=texts).read()
    content = content.slice(0, SAMPLE_ROWS if head_only else None)
    columns = {}
    for name, column in zip(map(tidy, content.column_names), content.columns, strict=True):
        if hasattr(column.type, "list_size") or isinstance(
            column.type, pa.ListType | pa.LargeListType
        ):
            columns |= _spread(name, column.to_numpy(), table.name, options.limits)
        elif not pa.types.is_nested(column.type):
            columns[name] = (
                column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column
            ).to_pandas()
        else:
            table.notes.append(f"{table.name}: left out the nested column {name!r}.")
    table.frame = _filled_rows(pd.DataFrame(columns).set_axis(np.arange(len(content)) + 1))
    table.decimal = options.decimal or "."


def _spread(column: str, lists: np.ndarray, name: str, limits: Limits) -> dict[str, np.ndarray]:
    """A column of vectors, such as embeddings, as one column for each entry."""
    if len({None if vector is None else len(vector) for vector in lists}) != 1 or lists[0] is None:
        raise ReadError(f"In {name}, the lists in {column!r} must all have one length.")
    limits.check("features", len(lists[0]), name)
    return {f"{column}[{i}]": values for i, values in enumerate(np.stack(list(lists)).T)}


_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), ("a text table", _read_text)),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("an Excel workbook", _read_workbook)),
    ".parquet": ("Parquet", _read_parquet),
}
SUFFIXES = tuple(_READERS)
