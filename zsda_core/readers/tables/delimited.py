"""Text tables whose cells are parted by commas, tabs, spaces or the like."""

import io
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import USUAL_GAPS
from zsda_core.readers.tables.columns import read_as_written
from zsda_core.readers.tables.header_and_footer import (
    SAMPLE_ROWS,
    find_header,
    too_long,
    without_footer,
)
from zsda_core.readers.tables.separators import SPACES, find_quoting, find_separator, split_cells
from zsda_core.readers.tables.table import Table, check_size, filled_rows, row_cap, settle_decimal

_SCAN_BYTES = 2**17  # small enough to stay in the processor's cache
_LF, _CR = b"\n\r"

# A column of numbers and text is expected here: each cell is judged later.
warnings.filterwarnings("ignore", category=pd.errors.DtypeWarning, module=__name__)


def read_delimited(
    text: io.TextIOWrapper, lines: list[str], table: Table, options: ReadOptions, head_only: bool
) -> None:
    """``lines`` are the first of ``text``."""
    separator = table.separator = find_separator(lines, options)
    quoting = find_quoting(lines, text, separator)
    n_separators = max(
        (len(line.split()) if separator == SPACES else line.count(separator) for line in lines),
        default=0,
    )
    n_rows, n_columns = (n_separators, 1) if options.transpose else (1, n_separators)
    check_size(n_rows, n_columns, options.limits, table.name)
    sample = split_cells(lines, separator, quoting)
    header = find_header(sample, options, table)
    cells = (cell for row in sample[header.rows_above :] for cell in row[:200])
    settle_decimal(table, cells, options)

    width = len(header.names)
    most_rows = SAMPLE_ROWS if head_only else row_cap(width, options.limits)
    # pandas uses several cores, but only on a path that it may read to the end.
    whole = table.on_disk if table.on_disk and _fits(table.on_disk, most_rows) else None
    text.seek(0)
    verbatim = [] if table.is_transposed else read_as_written(header.names, options)
    positions = range(width + 1)  # one to spare: surplus cells can vanish at the start of a block
    # Words for a gap are understood later in any case. Here they save time only if they are common.
    gaps = dict.fromkeys(positions, USUAL_GAPS) | {i: [""] for i in verbatim}
    has_gaps = separator != SPACES and any(not set(row).isdisjoint(USUAL_GAPS) for row in sample)
    try:
        frame = pd.read_csv(
            whole or text,
            nrows=None if whole else most_rows,
            encoding=options.encoding,
            sep=r"\s+" if separator == SPACES else separator,
            quoting=quoting,
            compression=None,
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
    # A transposed table's width is no number of features, but its cells count all the same.
    limits = replace(options.limits, features=width) if table.is_transposed else options.limits
    check_size(len(frame), width, limits, table.name)
    frame.index += header.rows_above + 1
    if (long_row := frame[width].first_valid_index()) is not None:
        raise too_long(table.name, long_row)
    table.frame = filled_rows(frame.iloc[:, :width].set_axis(header.names, axis=1))
    if separator == SPACES and len(table.frame):
        _check_full_rows(without_footer(table.frame, table.name, options, []), table.name)


def _check_full_rows(frame: pd.DataFrame, name: str) -> None:
    """Between spaces an empty cell leaves no trace, and those after it would move to the left."""
    if (short := frame.iloc[:, -1].isna()).any():
        raise ReadError(
            f"{name}, row {short.idxmax()}, has too few cells, and the spaces between them do not "
            "show which is missing. Write NA there, or name another separator",
            Cure("separator"),
        )


def _fits(path: Path, most_rows: int) -> bool:
    """Whether the file surely has fewer than ``most_rows`` lines."""
    block = np.zeros(_SCAN_BYTES, np.uint8)
    with path.open("rb") as stream:
        while size := stream.readinto(block.data):
            # One comparison finds the bytes from LF to CR, since lower ones wrap round to the top.
            block -= _LF
            most_rows -= int(np.count_nonzero(block[:size] <= _CR - _LF))
            if most_rows <= 0:
                return False
    return True
