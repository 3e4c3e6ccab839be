"""A table's column of sentences, and the features that are made from it."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from zsda_core.datasets.notes import Cure, Note, ReadError
from zsda_core.encoding.encoder import Feature
from zsda_core.encoding.sentences import SentenceEncoder
from zsda_core.readers.options import SENTENCE_MODELS, WORDS, ReadOptions
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.stack import Stack


def asked_for(stack: Stack, free: Sequence[str], options: ReadOptions) -> str | None:
    """The column that the user names, or implies by naming a model of sentences."""
    if options.sentence_column:
        return columns.require(options.sentence_column, free, "sentence_column")
    if options.sentence_column == "" or options.sentence_features is None:
        return None
    if found := guess(stack, free):
        return found
    raise ReadError("No column seems to hold sentences. Name it", Cure("sentence_column"))


def guess(stack: Stack, free: Sequence[str]) -> str | None:
    """Of the columns that hold sentences, the one with the longest."""
    found = filter(stack.holds_sentences, free)
    return max(found, key=lambda n: stack.first_cells(n).astype(str).str.len().mean(), default=None)


def embed(
    stack: Stack, column: str, encoder: SentenceEncoder, options: ReadOptions
) -> tuple[np.ndarray, np.ndarray]:
    """The sentences, and a vector for each, which is missing in a row that has none."""
    sentences = stack.texts(column).str.strip().to_numpy()
    vectors = encoder.encode(sentences.tolist(), options)
    vectors[sentences == ""] = np.nan
    return sentences, vectors


def features(column: str, model: str, width: int, notes: list[str]) -> list[Feature]:
    if model == WORDS:
        note = Note(
            f"The sentences in {column} became counts of their words",
            Cure("sentence_column"),
            ". A network's features are far better",
            Cure("sentence_features", f"--sentence-features {SENTENCE_MODELS[0]}"),
        )
    else:
        note = Note(f"The sentences in {column} were embedded by {model}", Cure("sentence_column"))
    notes.append(note)
    return [Feature(f"{column}[{PurePath(model).name} {i}]", column, entry=i) for i in range(width)]
