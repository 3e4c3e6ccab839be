"""Each format's reader, by suffix. A file with any other is read as text."""

import io
from typing import IO

from zsda_core.datasets.limits import MB
from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.inputs import InputFile, blaming, reading
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables import arff, libsvm
from zsda_core.readers.tables.columns import is_known_header
from zsda_core.readers.tables.delimited import read_delimited
from zsda_core.readers.tables.header_and_footer import (
    SAMPLE_ROWS,
    without_footer,
)
from zsda_core.readers.tables.matrices import MATRIX_SUFFIXES, read_matrix
from zsda_core.readers.tables.parquet import read_parquet
from zsda_core.readers.tables.repeated_headers import drop_repeated_headers
from zsda_core.readers.tables.table import Table
from zsda_core.readers.tables.transposing import transpose
from zsda_core.readers.tables.workbook import read_workbook


def _read_text(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    """Decode the file, and hand it to the reader that suits its first lines."""
    try:
        text = io.TextIOWrapper(stream, options.encoding, newline="")
    except LookupError as error:
        raise ReadError(f"{options.encoding!r} is no text encoding", Cure("encoding")) from error
    try:
        with text:
            lines = list(filter(None, (text.readline(MB) for _ in range(SAMPLE_ROWS))))
            text.seek(0)
            if arff.is_arff(table.name, lines):
                arff.read_arff(text, table, options)
            elif libsvm.is_libsvm(lines):
                libsvm.read_libsvm(text, table, options)
            else:
                read_delimited(text, lines, table, options, head_only)
    except UnicodeError as error:
        raise ReadError(
            f"{table.name} is not {options.encoding.removesuffix('-sig')} text. Save it as UTF-8, "
            "or name its encoding, such as cp1252 or utf-16",
            Cure("encoding"),
        ) from error


_TEXT = ("a text table", _read_text)
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".arff", ".libsvm", ".svm"), _TEXT),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("an Excel workbook", read_workbook)),
    ".parquet": ("Parquet", read_parquet),
}
SUFFIXES = (*_READERS, ".npy")


def read_table(file: InputFile, options: ReadOptions, head_only: bool = False) -> Table:
    table = Table(str(file.path), file.on_disk)
    with blaming(file.path):
        if file.suffix in MATRIX_SUFFIXES:
            read_matrix(file, table, options)
        else:
            kind, reader = _READERS.get(file.suffix, _TEXT)
            table.is_transposed = options.transpose and reader is read_parquet
            with reading(file.path, kind), file.open() as stream:
                reader(stream, table, options, head_only and not options.transpose)
        return finished(table, options)


def finished(table: Table, options: ReadOptions) -> Table:
    """``table`` checked, with a sample in each row and nothing below the last."""
    table.is_transposed &= not is_known_header(table.frame.columns, options)
    if not table.is_transposed:
        drop_repeated_headers(table, options)
    if table.frame.empty:
        raise ReadError(f"{table.name} has no rows of data.")
    if table.is_transposed:
        transpose(table, options)
    else:
        table.frame = without_footer(table.frame, table.name, options, table.notes)
    options.limits.check("name_length", max(map(len, table.frame.columns)), "A column's name")
    return table
