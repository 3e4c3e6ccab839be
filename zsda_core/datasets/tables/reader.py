"""A data set from one table with a domain column, or from a table per domain."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
import pandas as pd

from zsda_core.datasets import labels
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.inputs import InputFile, file_domains
from zsda_core.datasets.missing import settle_missing
from zsda_core.datasets.options import ReadError, ReadOptions, listing
from zsda_core.datasets.relabelling import relabel
from zsda_core.datasets.tables import ids
from zsda_core.datasets.tables.cells import as_numbers, is_missing
from zsda_core.datasets.tables.columns import Roles, choose_roles, match
from zsda_core.datasets.tables.features import Feature, FeatureChooser, named_features
from zsda_core.datasets.tables.formats import read_table
from zsda_core.datasets.tables.leaks import LeakFinder
from zsda_core.datasets.tables.stack import Stack
from zsda_core.datasets.tables.table import feature_cells
from zsda_core.task import Task

# Fewer, such as "control" and "treated", leave no fifth to validate on.
_FEWEST_GROUPS = 5
_NOT_A_PLAIN_NUMBER = re.compile(r"\s*(0\d+|true|false)\s*", re.I)


@dataclass(frozen=True)
class Preview:
    """The first file's first rows, all the files' columns, and the roles that they would get."""

    head: pd.DataFrame
    columns: list[str]
    roles: Roles


def preview_tables(files: Sequence[InputFile], options: ReadOptions) -> Preview:
    stack = Stack([read_table(file, options, head_only=True) for file in files])
    roles = choose_roles(stack.names, options, len(files) > 1)
    return Preview(stack.tables[0].frame.head(), stack.names, roles)


def read_tables(files: Sequence[InputFile], options: ReadOptions) -> DomainDataset:
    stack = _read_stack(files, options)
    notes = [note for table in stack.tables for note in table.notes]
    roles = choose_roles(stack.names, options, len(files) > 1)
    domain = _domains(stack, roles.domain_column, file_domains(files), options, notes)
    roles = _by_content(roles, stack, domain, options, notes)
    notes.append(_describe(roles, len(files)))
    y, labelled, task = _labels(stack, roles.label_column, domain, options, notes)
    if options.features:
        features, attributes = named_features(stack, options.features, notes), {}
    else:
        leaks = LeakFinder(roles.label_column, y, labelled, task)
        chooser = FeatureChooser(stack, domain, leaks, options, notes)
        taken = astuple(roles)
        chooser.choose([name for name in stack.names if name not in taken])
        features, attributes = chooser.features, chooser.attributes
    options.limits.check_shape(len(domain), len(features), "The table")
    data = DomainDataset(
        _matrix(stack, features),
        y,
        domain,
        labelled,
        task,
        feature_names=list(options.features) or [feature.name for feature in features],
        row_ids=ids.row_ids(stack, roles.id_column, domain, notes),
        ids_are_row_numbers=roles.id_column is None,
        groups=_groups(stack, roles.group_column, options, notes),
        attributes=attributes,
        notes=notes,
    )
    return settle_missing(data, options, lambda row, i: stack.locate(row, features[i].column))


def _read_stack(files: Sequence[InputFile], options: ReadOptions) -> Stack:
    tables, n_cells = [], 0
    for done, file in enumerate(files):
        options.progress("Reading tables", done, len(files))
        tables.append(read_table(file, options))
        n_cells += feature_cells(*tables[-1].frame.shape)
        options.limits.check("cells", n_cells, "The set of tables")
    stack = Stack(tables)
    options.limits.check(
        "cells", feature_cells(sum(stack.sizes), len(stack.names)), "The set of tables"
    )
    return stack


def _by_content(
    roles: Roles, stack: Stack, domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> Roles:
    """``roles`` with the guesses that take more than the columns' names."""
    if options.id_column is None:
        chosen = {match(name, stack.names) for name in (*options.keep, *options.drop)}
        taken = {roles.label_column, roles.domain_column, *chosen, *options.features}
        free = [name for name in stack.names if name not in taken]
        roles = replace(roles, id_column=ids.guess_id(stack, free, domain))
    if options.group_column is None and (guessed := roles.group_column):
        count = _count_groups(stack.texts(guessed))
        if count == len(domain) and guessed == roles.id_column:
            return replace(roles, group_column=None)
        if count < _FEWEST_GROUPS:
            notes.append(f"{guessed} has too few values to be taken for groups (--group-column).")
            return replace(roles, group_column=None)
    return roles


def _describe(roles: Roles, n_files: int) -> str:
    whole = "each file is a domain" if n_files > 1 else "none found, so all rows are one domain"
    parts = [
        f"Label: {roles.label_column or 'none found, so no row is labelled'} (--label-column)",
        f"Domain: {roles.domain_column or whole} (--domain-column)",
    ]
    if roles.group_column:
        parts.append(f"Groups kept whole in validation: {roles.group_column} (--group-column)")
    if roles.id_column:
        parts.append(f"Row ids: {roles.id_column} (--id-column)")
    return ". ".join(parts) + "."


def _domains(
    stack: Stack, column: str | None, by_file: list[str], options: ReadOptions, notes: list[str]
) -> np.ndarray:
    names = pd.Series(np.repeat(np.array(by_file, dtype=object), stack.sizes))
    if column is not None:
        lacking = stack.lacking(column)
        has_column = np.repeat([table.name not in lacking for table in stack.tables], stack.sizes)
        names = names.mask(has_column, stack.texts(column))
    names = labels.settle_spelling(names, "domain", options, notes)
    if column is not None and (blank := np.flatnonzero(names == "")).size:
        raise ReadError(
            f"Every row needs a domain, but {stack.locate(blank[0], column)}. Fill it in, or "
            "choose another column (--domain-column).",
            "domain_column",
        )
    return names.to_numpy(dtype=str)


def _labels(
    stack: Stack, column: str | None, domain: np.ndarray, options: ReadOptions, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, Task]:
    if column is None:
        return labels.numeric_labels(np.full(sum(stack.sizes), np.nan), "", options, notes)
    if lacking := stack.lacking(column):
        notes.append(f"Unlabelled, having no column {column}: {listing(lacking)}.")
    written = stack.texts(column)
    texts = relabel(written, domain, options, notes)
    blank = (texts == "").to_numpy()
    numbers = np.where(texts == written, stack.numbers(column), as_numbers(texts, "."))
    is_number = np.isfinite(numbers)
    words = texts[~blank & ~is_number]
    mostly_numbers = is_number.sum() > len(words)
    task = options.task or (
        labels.guess_task(numbers[is_number], column) if mostly_numbers else None
    )
    if task == "regression":
        if len(junk := words[~words.map(is_missing).astype(bool)]):
            raise ReadError(
                f"Regression needs numbers as labels, but {stack.locate(junk.index[0], column)}. "
                "Correct it, declare it as no label (--unlabelled), or classify (--task).",
                "task",
            )
        if len(words):
            notes.append(f"{len(words):,} labels such as {words.iloc[0]!r} count as unlabelled.")
    elif len(words) or any(map(_NOT_A_PLAIN_NUMBER.fullmatch, texts.unique())):
        if doubtful := list(filter(is_missing, words.unique())):
            notes.append(
                f"Read as classes, not as empty labels (--unlabelled): {listing(doubtful)}."
            )
        whole = texts[is_number].str.replace(r"^\s*(-?\d+)[.,]0\s*$", r"\1", regex=True)
        texts.update(whole[whole.isin(texts[is_number].str.strip())])  # 1.0 joins 1
        return labels.text_labels(texts, options, notes)
    return labels.numeric_labels(numbers, column, options, notes)


def _count_groups(names: pd.Series) -> int:
    """A row without a group is a group of its own."""
    return int(names[names != ""].nunique() + (names == "").sum())


def _groups(
    stack: Stack, column: str | None, options: ReadOptions, notes: list[str]
) -> np.ndarray | None:
    if column is None:
        return None
    names = labels.settle_spelling(stack.texts(column), "group", options, notes)
    return names.mask(names == "", "row " + names.index.astype(str)).to_numpy(dtype=str)


def _matrix(stack: Stack, features: list[Feature]) -> np.ndarray:
    """Column-major, as the table is."""
    names = [feature.column for feature in features if feature.category is None]
    if len(names) == len(features) and (X := stack.take_floats(names)) is not None:
        return X
    return np.array([feature.numbers() for feature in features], dtype=np.float64).T
