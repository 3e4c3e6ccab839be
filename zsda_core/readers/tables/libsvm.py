"""The libsvm format: on each line a label, and then index:value for each feature that is not 0."""

import io
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from zsda_core.readers.inputs import reading
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.table import Table, check_size

_START = re.compile(r"\s*[-+\d]\S*\s+(qid:\d+\s+)?\d+:[^\s:]+(\s+\d+:|\s*(#|$))")
_FEATURE = re.compile(r"feature \d+")


def is_libsvm(lines: list[str]) -> bool:
    rows = [line for line in lines if len(line.split()) > 1 and not line.startswith("#")]
    return bool(rows) and all(map(_START.match, rows[:2]))


def read_libsvm(text: io.TextIOWrapper, table: Table, options: ReadOptions) -> None:
    """Each column is named by its index as written, so that files from 0 and from 1 line up."""
    from sklearn.datasets import load_svmlight_file

    content = "\n".join(line.rstrip() for line in text).encode()
    with reading(table.name, "libsvm, with a number as each line's label"):
        X, y = load_svmlight_file(io.BytesIO(content), zero_based=True)
    check_size(X.shape[0], X.shape[1], options.limits, table.name)
    first = 0 if (X.indices == 0).any() else 1
    names = [f"feature {index}" for index in range(first, X.shape[1])]
    frame = pd.DataFrame(X[:, first:].toarray(), np.arange(len(y)) + 1, names)
    frame.insert(0, "label", y)
    table.frame, table.omits_zeros = frame, True


def fill_in_zeros(tables: Sequence[Table], options: ReadOptions) -> None:
    """Give each libsvm table the features that only the others, or a saved model, mention."""
    if not (sparse := [table for table in tables if table.omits_zeros]):
        return
    names = {name for table in sparse for name in (*table.frame, *options.features)}
    features = sorted(filter(_FEATURE.fullmatch, names), key=lambda name: int(name.split()[1]))
    n_rows = sum(len(table.frame) for table in sparse)
    check_size(n_rows, len(features), options.limits, "The set of tables")
    for table in sparse:
        table.frame = table.frame.reindex(columns=["label", *features], fill_value=0.0)
        table.features = features
