"""Each format's reader, by suffix."""

from zsda_core.datasets.inputs import InputFile, reading
from zsda_core.datasets.options import ReadError, ReadOptions
from zsda_core.datasets.tables.delimited import read_delimited
from zsda_core.datasets.tables.margins import without_footer
from zsda_core.datasets.tables.parquet import read_parquet
from zsda_core.datasets.tables.table import Table
from zsda_core.datasets.tables.workbook import read_workbook

_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), ("a text table", read_delimited)),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("an Excel workbook", read_workbook)),
    ".parquet": ("Parquet", read_parquet),
}
SUFFIXES = tuple(_READERS)


def read_table(file: InputFile, options: ReadOptions, head_only: bool = False) -> Table:
    kind, reader = _READERS[file.suffix]
    table = Table(str(file.path), file.on_disk)
    with reading(file.path, kind), file.open() as stream:
        reader(stream, table, options, head_only)
    if table.frame.empty:
        raise ReadError(f"{table.name} has no rows of data.")
    options.limits.check("name_length", max(map(len, table.frame.columns)), "A column's name")
    table.frame = without_footer(table.frame, table.name, table.notes)
    return table
