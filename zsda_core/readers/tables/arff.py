"""Weka's ARFF format."""

import io
import re

import numpy as np
import pandas as pd

from zsda_core.datasets.limits import Limits
from zsda_core.datasets.notes import ReadError
from zsda_core.readers.inputs import reading
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.columns import names_a_label
from zsda_core.readers.tables.table import Table, check_size

_CELL = re.compile(r"""'[^']*'|"[^"]*"|[^,\s]+""")


def is_arff(name: str, lines: list[str]) -> bool:
    return name.lower().endswith(".arff") or any(
        line.lower().startswith("@relation") for line in lines
    )


def read_arff(text: io.TextIOWrapper, table: Table, options: ReadOptions) -> None:
    from scipy.io import arff

    lines = {number: line.strip() for number, line in enumerate(text, 1)}
    header = [line for line in lines.values() if line.startswith("@")]
    rows = {number: line for number, line in lines.items() if line and line[0] not in "@%"}
    attributes = [line for line in header if line.lower().startswith("@attribute")]
    _check_size(attributes, len(rows), table.name, options.limits)
    body = [_tidied(row, len(attributes), f"{table.name}, row {n},") for n, row in rows.items()]
    # SciPy keeps nominal values as ASCII, so other letters go through it as escapes.
    escaped = "\n".join([*header, *body, ""]).encode("ascii", "xmlcharrefreplace").decode()
    with reading(table.name, "ARFF with numeric, nominal and date attributes"):
        records, _ = arff.loadarff(io.StringIO(escaped))
    frame = pd.DataFrame(records, list(rows)).rename(columns=_unescaped)
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        values = {value: _unescaped(value.decode()) for value in frame[name].unique()}
        frame[name] = frame[name].map(values | {b"?": None})
        table.nominal.append(name)
    if not any(names_a_label(name, options) for name in frame):
        table.label = frame.columns[-1]  # as Weka takes it
    table.frame = frame


def _unescaped(text: str) -> str:
    return re.sub(r"&#(\d+);", lambda code: chr(int(code[1])), text).strip("'\"")


def _check_size(attributes: list[str], n_rows: int, name: str, limits: Limits) -> None:
    """SciPy gives each row room for the longest value of each nominal attribute."""
    check_size(n_rows, len(attributes), limits, name)
    row_bytes = sum(max(map(len, re.split("[{,]", line))) for line in attributes if "{" in line)
    limits.check("unpacked_bytes", row_bytes * n_rows, name)


def _tidied(row: str, width: int, place: str) -> str:
    """SciPy expects every row to be spaced and quoted as the first, and ignores surplus cells."""
    if row.startswith("{"):
        raise ReadError(f"{place} is sparse ARFF, which cannot be read. Save it as libsvm.")
    cells = _CELL.findall(row)
    if len(cells) != width:
        raise ReadError(
            f"{place} has {len(cells)} cells, but there are {width} attributes. Write ? for a "
            "missing one, and put quotes around any that holds a comma or a space."
        )
    return ",".join(f'"{cell[1:-1]}"' if cell[0] == "'" else cell for cell in cells)
