"""Parquet files."""

from typing import IO, Any

import numpy as np
import pandas as pd

from zsda_core.datasets.labels import tidy
from zsda_core.datasets.limits import Limits
from zsda_core.datasets.options import ReadError, ReadOptions
from zsda_core.datasets.tables.margins import SAMPLE_ROWS
from zsda_core.datasets.tables.table import Table, check_size, filled_rows


def read_parquet(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    stored = pq.ParquetFile(stream)
    groups = [stored.metadata.row_group(i) for i in range(stored.num_row_groups)]
    check_size(stored.metadata.num_rows, stored.metadata.num_columns, options.limits, table.name)
    n_cells = sum(group.column(i).num_values for group in groups for i in range(group.num_columns))
    options.limits.check("cells", n_cells, table.name)
    options.limits.check("unpacked_bytes", sum(g.total_byte_size for g in groups), table.name)
    # As dictionaries, so that a long text that repeats is held once.
    texts = [f.name for f in stored.schema_arrow if f.type in (pa.string(), pa.large_string())]
    content = pq.ParquetFile(stream, read_dictionary=texts).read()
    content = content.slice(0, SAMPLE_ROWS if head_only else None)
    columns: dict[str, Any] = {}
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
    table.frame = filled_rows(pd.DataFrame(columns).set_axis(np.arange(len(content)) + 1))
    table.decimal = options.decimal or "."


def _spread(column: str, lists: np.ndarray, name: str, limits: Limits) -> dict[str, np.ndarray]:
    """A column of vectors, such as embeddings, as one column for each entry."""
    if len({None if vector is None else len(vector) for vector in lists}) != 1 or lists[0] is None:
        raise ReadError(f"In {name}, the lists in {column!r} must all have one length.")
    limits.check("features", len(lists[0]), name)
    return {f"{column}[{i}]": values for i, values in enumerate(np.stack(list(lists)).T)}
