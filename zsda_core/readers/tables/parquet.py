"""Parquet files."""

from typing import IO, Any

import numpy as np
import pandas as pd

from zsda_core.datasets.limits import Limits
from zsda_core.readers.label_types import tidy
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.header_and_footer import SAMPLE_ROWS
from zsda_core.readers.tables.table import Table, check_size, feature_cells, filled_rows, spread


def read_parquet(stream: IO[bytes], table: Table, options: ReadOptions, head_only: bool) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    stored = pq.ParquetFile(stream)
    _check_stated_sizes(stored, options.limits, table.name)
    # As dictionaries, so that a long text that repeats is held once until it has been measured.
    texts = [leaf.path for leaf in _leaves(stored) if leaf.physical_type == "BYTE_ARRAY"]
    content = pq.ParquetFile(stream, read_dictionary=texts).read()
    chunks = (chunk for column in content.columns for chunk in column.chunks)
    options.limits.check("unpacked_bytes", sum(map(_text_bytes, chunks)), table.name)
    content = content.slice(0, SAMPLE_ROWS if head_only else None)
    columns: dict[str, Any] = {}
    for name, column in zip(map(tidy, content.column_names), content.columns, strict=True):
        if hasattr(column.type, "list_size") or isinstance(
            column.type, pa.ListType | pa.LargeListType
        ):
            columns |= spread(name, list(column.to_numpy()), options.limits, table.name)
        elif not pa.types.is_nested(column.type):
            columns[name] = (
                column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column
            ).to_pandas()
        else:
            table.notes.append(f"{table.name}: left out the nested column {name!r}.")
    table.frame = filled_rows(pd.DataFrame(columns).set_axis(np.arange(len(content)) + 1))
    table.decimal = options.decimal or "."


def _leaves(stored: Any) -> list[Any]:
    """The file's columns, with each list or record taken apart into its plain values."""
    return [stored.schema.column(i) for i in range(stored.metadata.num_columns)]


def _check_stated_sizes(stored: Any, limits: Limits, name: str) -> None:
    n_rows, leaves = stored.metadata.num_rows, _leaves(stored)
    check_size(n_rows, len(leaves), limits, name)
    groups = [stored.metadata.row_group(i) for i in range(stored.num_row_groups)]
    counts = [sum(group.column(i).num_values for group in groups) for i in range(len(leaves))]
    limits.check("cells", feature_cells(n_rows, sum(counts) // max(n_rows, 1)), name)
    limits.check("unpacked_bytes", sum(group.total_byte_size for group in groups), name)
    # A value of fixed length may be stored once too, and cannot be read as a dictionary.
    fixed = sum(count * max(leaf.length, 0) for count, leaf in zip(counts, leaves, strict=True))
    limits.check("unpacked_bytes", fixed, name)


def _text_bytes(values: Any) -> int:
    """The size of an array's texts once each repeat is written out."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(values.type):
        if pa.types.is_primitive(values.type.value_type):
            return 0
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0)
    return _text_bytes(values.values) if hasattr(values, "values") else 0
