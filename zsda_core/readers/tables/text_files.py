"""Text files under any ending: decoded, and handed to the reader that suits their first lines."""

import io
from typing import IO

from zsda_core.datasets.limits import MB
from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables import arff, libsvm
from zsda_core.readers.tables.delimited import read_delimited
from zsda_core.readers.tables.header_and_footer import SAMPLE_ROWS
from zsda_core.readers.tables.table import Table


def read_text(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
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
