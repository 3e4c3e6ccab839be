"""Fit an encoder on raw rows, and apply one to them."""

from dataclasses import replace
from typing import Any

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.notes import Note, ReadError
from zsda_core.encoding import missing, named_features, sentence_column
from zsda_core.encoding.column_choice import ColumnChooser
from zsda_core.encoding.encoder import Encoder, Feature
from zsda_core.encoding.matrix import array_matrix, own_names, table_matrix
from zsda_core.encoding.sentences import SentenceEncoder
from zsda_core.readers.attributes import constant_columns
from zsda_core.readers.earlier import Earlier
from zsda_core.readers.options import WORDS, ReadOptions
from zsda_core.readers.raw_rows import Numbers, RawRows
from zsda_core.readers.tables.stack import Place, Stack
from zsda_core.readers.tables.table import numbered


def fit_and_apply(rows: RawRows, options: ReadOptions) -> DomainDataset:
    """The features of ``rows``, with the ``encoder`` that makes them again from other rows."""
    reading = options.for_later_files()
    reading["task"] = rows.task
    encoder = Encoder(missing=options.missing, reading=reading)
    if isinstance(rows.cells, Stack):
        encoder, data = _fit_to_table(encoder, rows, rows.cells, options)
    else:
        encoder, data = _fit_to_array(encoder, rows, rows.cells)
    features = missing.with_stand_ins(data, encoder.features, options)
    gaps = missing.find_gaps(data, features)
    if options.missing == "fill":
        features = missing.with_medians(data, gaps, features)
    data = missing.settle(data, gaps, features, options, _locator(rows, features, {}))
    if options.missing == "drop-columns":
        features = [features[index] for index in np.flatnonzero(~gaps.any(axis=0))]
    data.encoder = replace(encoder, features=features, earlier=_earlier(rows, data, options))
    data.likely_domains = rows.likely_domains
    return data


def _earlier(rows: RawRows, data: DomainDataset, options: ReadOptions) -> Earlier:
    classes = [] if data.classes is None else data.classes.tolist()
    earlier = Earlier(roles=options.named_roles(), classes=classes, domains=data.domain_names)
    if not isinstance(rows.cells, Stack):
        return replace(earlier, ending=rows.ending)
    first = rows.cells.tables[0]
    return replace(
        earlier,
        columns=rows.cells.names,
        roles=rows.roles,
        separator=first.separator,
        decimal=first.decimal,
        sheet=first.sheet,
    )


def apply(encoder: Encoder, rows: RawRows, options: ReadOptions) -> DomainDataset:
    """The features that ``encoder`` makes of ``rows``, which were read by its ``read_options``."""
    notes, sentences, vectors, own = list(rows.notes), None, None, {}
    if isinstance(rows.cells, Stack):
        own = own_names(rows, rows.cells, encoder)
        if encoder.sentence_column and encoder.sentences:
            column = own[encoder.sentence_column]
            sentences, vectors = sentence_column.embed(
                rows.cells, column, encoder.sentences, options
            )
            if vectors.shape[1] != sum(f.entry is not None for f in encoder.features):
                raise ReadError(f"{encoder.sentences.model} is not the network that training used.")
        X = table_matrix(rows.cells, own, encoder, vectors, options, notes)
    else:
        X = array_matrix(rows.cells, encoder)
    names = [feature.name for feature in encoder.features]
    is_unnamed = len(names) == encoder.n_columns
    data = _dataset(rows, X, notes, None if is_unnamed else names, sentences=sentences)
    features = missing.with_stand_ins(data, encoder.features, options)
    gaps = missing.find_gaps(data, features)
    data = missing.settle(data, gaps, features, options, _locator(rows, features, own))
    data.encoder = encoder
    if isinstance(rows.cells, Stack):
        data.attributes = constant_columns(rows.cells, encoder.attributes, rows.domain)
    return data


def _fit_to_array(
    encoder: Encoder, rows: RawRows, numbers: Numbers
) -> tuple[Encoder, DomainDataset]:
    width = numbers.X.shape[1]
    features = [Feature(name, name) for name in numbers.names or numbered(width)]
    encoder = replace(encoder, features=features, n_columns=None if numbers.names else width)
    return encoder, _dataset(rows, numbers.X, rows.notes, numbers.names)


def _fit_to_table(
    encoder: Encoder, rows: RawRows, stack: Stack, options: ReadOptions
) -> tuple[Encoder, DomainDataset]:
    notes, features, attributes = list(rows.notes), [], {}
    free = [name for name in stack.names if name not in rows.roles.values()]
    if options.features:
        column = named_features.sentence_column(stack, free, options, notes)
    else:
        chooser = ColumnChooser(rows, stack, options)
        column = chooser.sort(free, notes)
        features, attributes = chooser.features, chooser.attributes
    sentences = vectors = None
    if column:
        embedder = SentenceEncoder(options.sentence_features or WORDS)
        sentences, vectors = sentence_column.embed(stack, column, embedder, options)
        features += sentence_column.features(column, embedder.model, vectors.shape[1], notes)
        encoder = replace(encoder, sentence_column=column, sentences=embedder.pinned())
    if options.features:
        features = named_features.from_names(stack, options.features, features)
    if not features:
        raise _no_features(notes)
    encoder = replace(encoder, features=features, attributes=list(attributes))
    X = table_matrix(stack, own_names(rows, stack, encoder), encoder, vectors, options, notes)
    names = [feature.name for feature in features]
    return encoder, _dataset(rows, X, notes, names, sentences=sentences, attributes=attributes)


def _no_features(notes: list[str]) -> ReadError:
    """The notes say where each column went. Only keeping one of them can help."""
    said = Note("No column is left as a feature.", *(Note(" ", note) for note in notes))
    error = ReadError(said)
    error.option = "keep" if "keep" in said.options else None
    return error


def _dataset(
    rows: RawRows, X: np.ndarray, notes: list[str], names: list[str] | None, **details: Any
) -> DomainDataset:
    return DomainDataset(
        X,
        rows.y,
        rows.domain,
        rows.labelled,
        rows.task,
        feature_names=names,
        row_ids=rows.ids,
        ids_are_row_numbers=rows.ids_are_row_numbers,
        groups=rows.groups,
        notes=[*notes, *rows.id_notes],
        **details,
    )


def _locator(rows: RawRows, features: list[Feature], own: dict[str, str]) -> missing.Locate:
    def locate(row: int, index: int) -> Place:
        cells, column = rows.cells, features[index].column
        if isinstance(cells, Stack):
            return cells.locate(row, own.get(column, column))
        names = cells.names or numbered(cells.X.shape[1])
        return cells.locate(row, names.index(column) if column in names else index)

    return locate
