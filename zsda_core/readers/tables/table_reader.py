"""Raw rows from one table with a domain column, or from a table per domain."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from zsda_core.datasets.notes import Cure, Note, ReadError, warning
from zsda_core.readers import label_types
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import ReadOptions
from zsda_core.readers.raw_rows import RawRows
from zsda_core.readers.relabelling import relabel
from zsda_core.readers.tables.cells import as_numbers, is_missing
from zsda_core.readers.tables.columns import (
    Roles,
    choose_roles,
    find,
    match,
    may_have_role,
    settled,
)
from zsda_core.readers.tables.dataframes import frame_table
from zsda_core.readers.tables.repeating_columns import FEWEST_GROUPS, guess_group, likely_domains
from zsda_core.readers.tables.row_ids import guess_id, row_ids
from zsda_core.readers.tables.several_files import read_heads, read_stack, table_domains
from zsda_core.readers.tables.stack import Stack
from zsda_core.task import Task
from zsda_core.words import listing

_NOT_A_PLAIN_NUMBER = re.compile(r"\s*(0\d+|true|false)\s*", re.I)


@dataclass(frozen=True)
class Preview:
    """The first file's first rows, all the files' columns, and the roles that they would get."""

    head: pd.DataFrame
    columns: list[str]
    roles: Roles
    sentence_columns: list[str]


def preview_tables(files: Sequence[InputFile], options: ReadOptions) -> Preview:
    stack = read_heads(files, options)
    domain = np.repeat(np.arange(len(stack.sizes)), stack.sizes)
    roles = _by_name(stack, options)
    if roles.domain_column:
        domain = stack.texts(roles.domain_column).to_numpy()
    roles = _with_id(roles, stack, domain, options)
    sentences = list(filter(stack.holds_sentences, stack.names))
    return Preview(stack.tables[0].frame.head(), stack.names, roles, sentences)


def read_tables(files: Sequence[InputFile], options: ReadOptions) -> RawRows:
    stack = read_stack(files, options)
    # A model's codes are read as written already, and one with no encoder reads as it always did.
    if not (options.features or options.transpose) and (codes := stack.half_parsed_codes()):
        stack = read_stack(files, replace(options, as_written=[*options.as_written, *codes]))
    return _rows(stack, options)


def read_frame(frame: pd.DataFrame, options: ReadOptions) -> RawRows:
    index = frame.index.name
    names_rows = isinstance(index, str) and frame.index.is_unique and not options.transpose
    if (
        names_rows
        and options.id_column is None
        and index not in options.features
        and not may_have_role(index, options)
        and index not in options.keep
    ):
        options = replace(options, id_column=index)
    return _rows(Stack([frame_table(frame, options)]), options)


def _rows(stack: Stack, options: ReadOptions) -> RawRows:
    notes = [note for table in stack.tables for note in table.notes]
    roles = _by_name(stack, options)
    domain = _domains(stack, roles.domain_column, table_domains(stack, options), options, notes)
    roles = _with_id(roles, stack, domain, options)
    group_notes: list[str] = []
    roles = _with_group(roles, stack, domain, options, group_notes)
    notes += _describe(roles, stack, options) + group_notes
    likely = []
    is_whole = roles.domain_column is None and len(stack.tables) == 1
    if is_whole and options.domain_column is None and not options.features:
        free = _free(stack, options, roles.label_column, roles.id_column)
        if likely := likely_domains(stack, free):
            notes.insert(0, warning(no_domain_column(likely)))
    y, labelled, task = _labels(stack, roles.label_column, domain, options, notes)
    id_notes: list[str] = []
    return RawRows(
        stack,
        y,
        domain,
        labelled,
        task,
        ids=row_ids(stack, roles.id_column, domain, id_notes),
        ids_are_row_numbers=roles.id_column is None,
        groups=_groups(stack, roles.group_column, options, id_notes),
        roles={role: name for role, name in asdict(roles).items() if name},
        likely_domains=likely,
        notes=notes,
        id_notes=id_notes,
    )


def no_domain_column(likely: Sequence[str]) -> Note:
    return Note(
        "No domain column was found, so all rows are one domain. Likely columns: "
        f"{listing(likely, 5)}. Name one, or choose none",
        Cure("domain_column", '--domain-column NAME, or --domain-column ""'),
    )


def _by_name(stack: Stack, options: ReadOptions) -> Roles:
    marked = next((table.label for table in stack.tables if table.label), None)
    taken = (options.domain_column, *options.keep, *options.drop, *options.features)
    if options.label_column is None and marked not in taken:
        options = replace(options, label_column=marked)
    return choose_roles(stack.names, options, len(stack.tables) > 1)


def _free(stack: Stack, options: ReadOptions, *taken: str | None) -> list[str]:
    """The columns that may still be given a role."""
    chosen = {find(name, stack.names) for name in (*options.keep, *options.drop)}
    chosen |= {*taken, options.sentence_column, *settled(stack.names, options)}
    return [name for name in stack.names if name not in chosen]


def _with_id(roles: Roles, stack: Stack, domain: np.ndarray, options: ReadOptions) -> Roles:
    if roles.id_column or options.id_column == "":
        return roles
    free = _free(stack, options, roles.label_column, roles.domain_column)
    return replace(roles, id_column=guess_id(stack, free, domain))


def _with_group(
    roles: Roles, stack: Stack, domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> Roles:
    """A guess by name is checked against the column's content, which may give another."""
    if options.group_column is not None:
        return roles
    if guessed := roles.group_column:
        count = _count_groups(stack.texts(guessed))
        is_the_id = count == len(domain) and guessed == roles.id_column
        if count >= FEWEST_GROUPS and not is_the_id:
            return roles
        if not is_the_id:
            notes.append(
                Note(f"{guessed} has too few values to be taken for groups", Cure("group_column"))
            )
    if options.features:
        return replace(roles, group_column=None)
    of_arrays = (name for table in stack.tables for name in table.features)
    free = _free(stack, options, roles.label_column, roles.domain_column, *of_arrays)
    return replace(roles, group_column=guess_group(stack, free, domain, notes))


def _describe(roles: Roles, stack: Stack, options: ReadOptions) -> list[str]:
    whole = (
        "each file is a domain"
        if len(stack.tables) > 1
        else "none found, so all rows are one domain"
    )
    label = roles.label_column or "none found, so no row is labelled"
    parts: list[str | Cure] = [f"Label: {label}", Cure("label_column")]
    parts += [f". Domain: {roles.domain_column or whole}", Cure("domain_column")]
    if roles.group_column:
        parts += [f". Groups kept whole in validation: {roles.group_column}", Cure("group_column")]
    if roles.id_column:
        parts += [f". Row ids: {roles.id_column}", Cure("id_column")]
    notes: list[str] = [Note(*parts)]
    if unnamed := [t.name for t in stack.tables if not (t.has_names or t.features)]:
        notes.append(
            Note(
                "There is no header",
                Cure("header_row"),
                f" in {listing(unnamed)}, so the columns are numbered.",
            )
        )
    if (
        unnamed
        and roles.label_column is None
        and options.label_column is None
        and not options.features
    ):
        notes.append(
            warning(
                "No column was taken for the label, so one that holds it is now a feature. If it "
                "is the last, say so",
                Cure("label_column", "--label-column last"),
                ", or name the columns",
                Cure("column_names"),
            )
        )
    is_by_place = roles.label_column and not match(options.label_column or "", stack.names)
    ends_empty = all(table.frame.columns[-1] not in stack.names for table in stack.tables)
    if unnamed and options.label_column and is_by_place and ends_empty:
        notes.append(
            warning(
                "Every line ends in an empty cell, which was not counted as a column. If that is "
                f"the label, and not {roles.label_column}, choose none",
                Cure("label_column", '--label-column ""'),
            )
        )
    return notes


def _domains(
    stack: Stack, column: str | None, by_file: list[str], options: ReadOptions, notes: list[str]
) -> np.ndarray:
    names = pd.Series(np.repeat(np.array(by_file, dtype=object), stack.sizes))
    if column is not None:
        lacking = stack.lacking(column)
        has_column = np.repeat([table.name not in lacking for table in stack.tables], stack.sizes)
        names = names.mask(has_column, stack.texts(column))
    if options.earlier:
        names = label_types.spelled_as(names, options.earlier.domains)
    names = label_types.settle_spelling(names, "domain", options, notes)
    if column is not None and (blank := np.flatnonzero(names == "")).size:
        place = stack.locate(blank[0], column)
        raise ReadError(
            f"Every row needs a domain, but {place.words}. Fill it in, or choose another column",
            Cure("domain_column"),
            files=[place.file],
        )
    return names.to_numpy(dtype=str)


def _labels(
    stack: Stack, column: str | None, domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, Task]:
    if column is None:
        return label_types.numeric_labels(np.full(sum(stack.sizes), np.nan), "", options, notes)
    if lacking := stack.lacking(column):
        notes.append(f"Unlabelled, having no column {column}: {listing(lacking)}.")
    if column in stack.nominal:
        options = replace(options, task=options.task or "classification")
    written = stack.texts(column)
    texts = relabel(written, domain, options, notes)
    blank = (texts == "").to_numpy()
    numbers = np.where(texts == written, stack.numbers(column), as_numbers(texts, "."))
    is_number = np.isfinite(numbers)
    words = texts[~blank & ~is_number]
    mostly_numbers = is_number.sum() > len(words)
    task = options.task or (
        label_types.guess_task(numbers[is_number], column) if mostly_numbers else None
    )
    if task == "regression":
        if len(junk := words[~words.map(is_missing).astype(bool)]):
            place = stack.locate(junk.index[0], column)
            raise ReadError(
                f"Regression needs numbers as labels, but {place.words}. Correct it, declare it "
                "as no label, or classify",
                Cure("task", "--unlabelled, --task"),
                files=[place.file],
            )
        if len(words):
            notes.append(f"{len(words):,} labels such as {words.iloc[0]!r} count as unlabelled.")
    elif len(words) or any(map(_NOT_A_PLAIN_NUMBER.fullmatch, texts.unique())):
        if doubtful := list(filter(is_missing, words.unique())):
            notes.append(
                Note(
                    "Read as classes, not as empty labels",
                    Cure("unlabelled"),
                    f": {listing(doubtful)}.",
                )
            )
        whole = texts[is_number].str.replace(r"^\s*(-?\d+)[.,]0\s*$", r"\1", regex=True)
        texts.update(whole[whole.isin(texts[is_number].str.strip())])  # 1.0 joins 1
        return label_types.text_labels(texts, options, notes)
    return label_types.numeric_labels(numbers, column, options, notes)


def _count_groups(names: pd.Series) -> int:
    """A row without a group is a group of its own."""
    return int(names[names != ""].nunique() + (names == "").sum())


def _groups(
    stack: Stack, column: str | None, options: ReadOptions, notes: list[str]
) -> np.ndarray | None:
    if column is None:
        return None
    names = label_types.settle_spelling(stack.texts(column), "group", options, notes)
    return names.mask(names == "", "row " + names.index.astype(str)).to_numpy(dtype=str)
