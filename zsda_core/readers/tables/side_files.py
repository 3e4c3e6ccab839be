"""Side files: tables that give the labels or domains of another table's rows.

Several tables are usually several domains, which go one below the other. A side file goes beside
its partner instead. The two are told apart here, and ``side_file_matching.py`` matches their rows.
"""

from collections.abc import Sequence

from zsda_core.datasets.notes import Cure, ReadError
from zsda_core.readers.file_names import describes_rows, owner_of, split_name
from zsda_core.readers.inputs import blaming
from zsda_core.readers.label_types import fold
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.tables.cells import as_text, cell_text, is_number
from zsda_core.readers.tables.columns import ends_with_label, may_have_role, names_a_label
from zsda_core.readers.tables.side_file_matching import join, shared_ids
from zsda_core.readers.tables.table import Table
from zsda_core.words import listing

_WIDEST_UNNAMED_SIDE = 3  # an id, a label and a domain


def find_sides(tables: Sequence[Table], options: ReadOptions) -> list[Table]:
    """Those of ``tables`` that hold no features of their own."""
    if len(tables) == 1:
        return []
    main = max(tables, key=lambda t: (_content(t) not in ("y", "meta"), _count_numbers(t, options)))
    return [table for table in tables if table is not main and _is_side(table, main, options)]


def with_sides_joined(tables: Sequence[Table], options: ReadOptions) -> list[Table]:
    """The tables of features, each with the columns of its side files."""
    longest = max(tables, key=lambda table: len(table.frame))
    lookups = [table for table in tables if _is_lookup(table, longest, options)]
    sides = find_sides([table for table in tables if table not in lookups], options)
    mains = [table for table in tables if table not in (*sides, *lookups)]
    mains[0].unjoined += lookups
    if not sides:
        return mains
    failures = {}
    for side in sides:
        try:
            for main in _partners(side, mains):
                join(main, side)
        except ReadError as error:
            error.files += (side.name, *(main.name for main in mains))
            failures[side.name] = error
    # A code book or a list of class names may lie beside tables that lack nothing.
    is_labelled = any(_has_label(main, options) for main in mains)
    for side in (side for side in sides if side.name in failures):
        has_partner = any(owner_of(side.path) & owner_of(main.path) for main in mains)
        if not is_labelled or (has_partner and any(main.beside for main in mains)):
            raise failures[side.name]
        mains[0].unjoined.append(side)
    return mains


def _is_lookup(table: Table, main: Table, options: ReadOptions) -> bool:
    """Whether it has one row for each site, say, and no other column in common with ``main``."""
    if len(table.frame) > len(main.frame) / 2 or _has_label(table, options):
        return False
    theirs = {fold(name): name for name in _filled_names(main)}
    own = _filled_names(table)
    shared = [name for name in own if fold(name) in theirs]
    if len(shared) != 1 or len(own) == 1:
        return False
    keys, values = as_text(table.frame[shared[0]]), as_text(main.frame[theirs[fold(shared[0])]])
    return bool(keys.is_unique and values.duplicated().any() and values.isin(keys).mean() > 1 / 2)


def _content(table: Table) -> str | None:
    return split_name(table.path.stem)[0]


def _filled_names(table: Table) -> list[str]:
    """The file's own columns, but for those that separators at the ends of its lines make."""
    own = (name for name in table.frame if name not in table.beside)
    return [n for n in own if not n.startswith("unnamed ") or table.frame[n].notna().any()]


def _is_named(table: Table) -> bool:
    """Unlike a table with no header, or with the 0, 1, 2 that pandas writes for an array."""
    own = (name for name in table.frame if not name.startswith("unnamed "))
    return table.has_names and not all(name.isdecimal() for name in own)


def _count_numbers(table: Table, options: ReadOptions) -> int:
    cells = table.frame.iloc[0].items()
    return sum(is_number(cell_text(c)) and not may_have_role(name, options) for name, c in cells)


def _shared_features(table: Table, other: Table, options: ReadOptions) -> list[str]:
    known = set(map(fold, other.frame))
    return [n for n in table.frame if fold(n) in known and not may_have_role(n, options)]


def _is_side(table: Table, main: Table, options: ReadOptions) -> bool:
    is_twin = list(table.frame) == list(main.frame) and table.frame.shape[1] > 1
    if is_twin or table.omits_zeros:
        return False
    if not _is_named(table) and not _is_named(main):
        return _is_unnamed_side(table, main)
    if _is_named(table) and _is_named(main) and _has_same_features(table, main, options):
        return False
    if _content(table) in ("y", "meta"):
        return True
    if _has_label(table, options) and _has_label(main, options):
        return False
    return _count_numbers(table, options) < _count_numbers(main, options) / 2


def _is_unnamed_side(table: Table, main: Table) -> bool:
    """With no names of columns to go by: a file that is named as one, or that is far narrower."""
    width = len(_filled_names(table))
    if (table.frame.select_dtypes(float) % 1 > 0).any().sum() > 1:
        return False  # several columns of measurements
    is_named_so = describes_rows(table.path) and _content(table) != _content(main)
    if is_named_so and (width == 1 or _content(table) in ("y", "meta")):
        return True
    return width <= _WIDEST_UNNAMED_SIDE and width < len(_filled_names(main)) - 1


def _has_same_features(table: Table, main: Table, options: ReadOptions) -> bool:
    """One shared column proves nothing if it holds the same ids in both, beside new columns."""
    shared = _shared_features(table, main, options)
    if len(shared) != 1 or set(table.frame) <= set(main.frame):
        return bool(shared)
    ids = shared_ids(main, table)
    return ids is None or ids[1] != shared[0]


def _has_label(table: Table, options: ReadOptions) -> bool:
    return bool(table.label) or any(names_a_label(name, options) for name in table.frame)


def _partners(side: Table, mains: list[Table]) -> list[Table]:
    if len(mains) == 1:
        return mains
    namesakes = [main for main in mains if owner_of(main.path) & owner_of(side.path)]
    if len(namesakes) == 1:
        return namesakes
    if by_ids := [main for main in mains if shared_ids(main, side)]:
        return by_ids
    raise ReadError(
        f"{side.name} has other columns than {listing(main.name for main in mains)}. If it holds "
        "the labels of one of them, name the two alike, as in a.csv and a_labels.csv."
    )


def check_alike(tables: Sequence[Table], options: ReadOptions) -> None:
    """Below one another, tables with nothing in common would be mostly gaps, past all filling."""
    first = tables[0]
    for table in tables[1:]:
        if list(table.frame) == list(first.frame) or table.omits_zeros:
            continue
        if not (table.has_names or first.has_names):
            with blaming(first.name, table.name):
                _check_widths(first, table, options)
        elif not _shared_features(table, first, options):
            raise ReadError(
                f"{first.name} and {table.name} have no feature in common: one has "
                f"{listing(first.frame, 5)}, and the other {listing(table.frame, 5)}. Give the "
                "columns the same names, or read the files one by one.",
                files=[first.name, table.name],
            )


def _check_widths(first: Table, second: Table, options: ReadOptions) -> None:
    """Without names, columns are matched by place, so only a label at the end may be absent."""
    fewer, more = sorted((_filled_names(first), _filled_names(second)), key=len)
    lacks_label = len(more) == len(fewer) + 1 and ends_with_label(more, options)
    if len(more) > len(fewer) and first.features and second.features:
        raise ReadError(
            f"{first.name} has {len(first.features):,} features, but {second.name} has "
            f"{len(second.features):,}. All domains need the same; read different sets one by one."
        )
    if len(more) > len(fewer) and not lacks_label:
        raise ReadError(
            f"{first.name} has {len(_filled_names(first)):,} columns and {second.name} has "
            f"{len(_filled_names(second)):,}, with no header to match them by. They may differ "
            "only in a label at the end",
            Cure("label_column", "--label-column last"),
        )
