"""From files to one stack of tables, with a domain's name for each."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.file_names import split_name
from zsda_core.readers.inputs import InputFile, file_domains
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.formats import read_table
from zsda_core.readers.tables.libsvm import fill_in_zeros
from zsda_core.readers.tables.side_files import check_alike, find_sides, with_sides_joined
from zsda_core.readers.tables.stack import Stack
from zsda_core.readers.tables.table import Table, feature_cells


def read_stack(files: Sequence[InputFile], options: ReadOptions) -> Stack:
    tables, n_cells = [], 0
    for done, file in enumerate(files):
        options.progress("Reading tables", done, len(files))
        tables.append(read_table(file, options))
        n_cells += feature_cells(*tables[-1].frame.shape)
        options.limits.check("cells", n_cells, "The set of tables")
    stack = _stacked(tables, options)
    check_alike(stack.tables, options)
    n_cells = feature_cells(sum(stack.sizes), len(stack.names))
    options.limits.check("cells", n_cells, "The set of tables")
    return stack


def read_heads(files: Sequence[InputFile], options: ReadOptions) -> Stack:
    """Only the first rows, unless there are side files: those are matched by all their rows."""
    heads = [read_table(file, options, head_only=True) for file in files]
    return read_stack(files, options) if find_sides(heads, options) else _stacked(heads, options)


def _stacked(tables: list[Table], options: ReadOptions) -> Stack:
    fill_in_zeros(tables, options)
    names = options.column_names
    if names and not any(names[0].strip() in table.frame for table in tables):
        widest = max(tables, key=lambda table: table.frame.shape[1])
        raise ReadError(
            f"{len(names):,} column names were given, which do not fit the "
            f"{len(Stack([widest]).names):,} columns of {widest.name}",
            Cure("column_names"),
        )
    return Stack(with_sides_joined(tables, options))


def table_domains(stack: Stack, options: ReadOptions) -> list[str]:
    """By file name. Where labels came in files of their own, amazon_X.npy is called amazon."""
    paths = [table.path for table in stack.tables]
    owners = list(map(_owner, paths))
    known = options.earlier.domains if options.earlier else []
    had_labels = stack.beside or all(owner.stem in known for owner in owners)
    if had_labels and len(set(owners)) == len(paths):
        return file_domains(owners)
    return file_domains(paths)


def _owner(path: PurePosixPath) -> PurePosixPath:
    content, rest = split_name(path.stem)
    return path.with_stem(rest) if content == "X" and rest else path
