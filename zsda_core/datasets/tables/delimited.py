"""CSV and TSV files."""

import csv
import io
import re
import warnings
from collections import Counter
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from zsda_core.datasets.limits import MB
from zsda_core.datasets.options import ReadError, ReadOptions
from zsda_core.datasets.tables.columns import may_have_role
from zsda_core.datasets.tables.margins import SAMPLE_ROWS, find_header, too_long
from zsda_core.datasets.tables.table import Table, check_size, filled_rows, row_cap, settle_decimal

_SEPARATORS = "\t;|,"  # a tie goes to the earlier: commas occur inside cells, the others seldom
_USUAL_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL"]
_SCAN_BYTES = 2**17  # small enough to stay in the processor's cache

# A column of numbers and text is expected here: each cell is judged later.
warnings.filterwarnings("ignore", category=pd.errors.DtypeWarning, module=__name__)


def read_delimited(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    try:
        text = io.TextIOWrapper(stream, options.encoding, newline="")
    except LookupError as error:
        raise ReadError(
            f"{options.encoding!r} is no text encoding (--encoding).", "encoding"
        ) from error
    try:
        with text:
            _read(text, table, options, head_only)
    except UnicodeError as error:
        raise ReadError(
            f"{table.name} is not {options.encoding.removesuffix('-sig')} text. Save it as UTF-8, "
            "or name its encoding, such as cp1252 or utf-16 (--encoding).",
            "encoding",
        ) from error


def _read(text: io.TextIOWrapper, table: Table, options: ReadOptions, head_only: bool) -> None:
    lines = list(filter(None, (text.readline(MB) for _ in range(SAMPLE_ROWS))))
    separator = _guess_separator(lines)
    n_separators = max((line.count(separator) for line in lines), default=0)
    check_size(1, n_separators, options.limits, table.name)
    sample = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    header = find_header(sample, options, table.name, table.notes)
    cells = (cell for row in sample[header.rows_above :] for cell in row[:200])
    settle_decimal(table, cells, separator, options)

    width = len(header.names)
    most_rows = SAMPLE_ROWS if head_only else row_cap(width, options.limits)
    # pandas uses several cores, but only on a path that it may read to the end.
    whole = table.on_disk if table.on_disk and _fits(table.on_disk, most_rows) else None
    text.seek(0)
    verbatim = [i for i, name in enumerate(header.names) if may_have_role(name, options)]
    positions = range(width + 1)  # one to spare: surplus cells can vanish at the start of a block
    # Words for a gap are understood later in any case. Here they save time only if they are common.
    gaps = dict.fromkeys(positions, _USUAL_GAPS) | {i: [""] for i in verbatim}
    has_gaps = any(not set(row).isdisjoint(_USUAL_GAPS) for row in sample)
    try:
        frame = pd.read_csv(
            whole or text,
            nrows=None if whole else most_rows,
            encoding=options.encoding,
            sep=separator,
            decimal=table.decimal,
            skiprows=header.rows_above,
            header=None,
            names=positions,
            index_col=False,
            converters=dict.fromkeys(verbatim, lambda cell: cell if cell.strip() else None),
            na_values=gaps if has_gaps else [""],
            keep_default_na=False,
            skipinitialspace=any(f"{separator} " in line for line in lines),
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise too_long(table.name, int(line[1])) from error
        raise
    check_size(len(frame), width, options.limits, table.name)
    frame.index += header.rows_above + 1
    if (long_row := frame[width].first_valid_index()) is not None:
        raise too_long(table.name, long_row)
    table.frame = filled_rows(frame.iloc[:, :width].set_axis(header.names, axis=1))


def _fits(path: Path, most_rows: int) -> bool:
    """Whether the file surely has fewer rows: each byte from LF to CR counts as a line end."""
    block = np.zeros(_SCAN_BYTES, np.uint8)
    with path.open("rb") as stream:
        while size := stream.readinto(block.data):
            block -= 10
            most_rows -= int(np.count_nonzero(block[:size] <= 3))
            if most_rows <= 0:
                return False
    return True


def _guess_separator(lines: list[str]) -> str:
    """The character that occurs equally often in the most lines."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    return max(_SEPARATORS, key=agreement)
