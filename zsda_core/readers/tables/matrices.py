"""A single array as a table, so that it can be joined to its labels in another file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import ReadError
from zsda_core.readers.arrays import array_reader
from zsda_core.readers.arrays.array_files import read_parts
from zsda_core.readers.arrays.containers import read_single_array
from zsda_core.readers.file_names import split_name
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.table import Table, check_size, numbered

MATRIX_SUFFIXES = (".npy", *array_reader.SUFFIXES)
# These options name columns of the side file, and no arrays.
_NO_ROLES: dict[str, Any] = dict.fromkeys(
    ("label_column", "domain_column", "group_column", "id_column"), ""
)


def read_matrix(file: InputFile, table: Table, options: ReadOptions) -> None:
    if file.suffix == ".npy":
        values = read_single_array(file, options.limits)
    else:
        values = read_parts([file], replace(options, **_NO_ROLES), [])[0].arrays["X"]
    if values.dtype.kind not in "fiubSU" or values.ndim == 0 or values.size == 0:
        raise ReadError(
            f"{table.name} must hold numbers or text, and it holds {values.dtype} {values.shape}."
        )
    if split_name(file.path.stem)[0] == "y":
        values = array_reader.from_one_hot(values)
    if values.size == max(values.shape) and split_name(file.path.stem)[0] != "X":
        values = array_reader.as_vector(values)
    values = values.reshape(len(values), -1).astype(values.dtype.newbyteorder("="), copy=False)
    if options.transpose and values.shape[1] > 1:
        values = values.T
    check_size(*values.shape, options.limits, table.name)
    table.frame = pd.DataFrame(values, np.arange(len(values)) + 1, numbered(values.shape[1]))
    table.has_names = False
    if values.dtype.kind in "fiub":
        table.features = table.frame.columns.tolist()
