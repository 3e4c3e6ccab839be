"""A table's column of sentences, and the features that are made from it."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from zsda_core.encoding.sentences import sentence_vectors
from zsda_core.encoding.tables import Feature, holds_sentences
from zsda_core.readers.options import SENTENCE_MODELS, WORDS, ReadError, ReadOptions
from zsda_core.readers.tables import columns
from zsda_core.readers.tables.stack import Stack

# A feature's name says how it was made, as in review[words 17], so that a saved model knows it.
_FEATURE = re.compile(r"(?P<column>.+)\[(?P<model>[^\[\]]+) \d+\]")


def chosen_column(stack: Stack, free: Sequence[str], options: ReadOptions) -> str | None:
    """The column that the user, or their saved model, asks to have read as sentences."""
    if options.sentence_column is not None:
        wanted = options.sentence_column
        return columns.require(wanted, free, "sentence_column") if wanted else None
    if options.features:
        made = _made_feature(stack, options)
        return columns.match(made["column"], stack.names) if made else None
    if options.sentence_features is None:
        return None
    if found := guessed_column(stack, free):
        return found
    raise ReadError(
        "No column seems to hold sentences. Name it (--sentence-column).", "sentence_column"
    )


def guessed_column(stack: Stack, free: Sequence[str]) -> str | None:
    """Of the columns that hold sentences, the one with the longest."""
    found = [name for name in free if holds_sentences(stack, name)]
    return max(found, key=lambda n: stack.first_cells(n).astype(str).str.len().mean(), default=None)


def sentence_features(
    stack: Stack, column: str, options: ReadOptions, notes: list[str]
) -> list[Feature]:
    """They are missing in a row that has no sentence."""
    model = options.sentence_features or WORDS
    short_name = PurePath(model).name
    if (made := _made_feature(stack, options)) and made["model"] != short_name:
        raise ReadError(
            f"The model was trained on sentence features from {made['model']}, and needs the "
            "same again (--sentence-features).",
            "sentence_features",
        )
    sentences = stack.texts(column).str.strip()
    vectors = sentence_vectors(sentences.tolist(), model, options)
    vectors[(sentences == "").to_numpy()] = np.nan
    if model == WORDS:
        notes.append(
            f"The sentences in {column} became counts of their words (--sentence-column). A "
            f"network's features are far better (--sentence-features {SENTENCE_MODELS[0]})."
        )
    else:
        notes.append(f"The sentences in {column} were embedded by {model} (--sentence-column).")
    return [Feature(column, v, entry=f"{short_name} {i}") for i, v in enumerate(vectors.T)]


def _made_feature(stack: Stack, options: ReadOptions) -> re.Match[str] | None:
    """One of a saved model's features that was made from sentences, if it has any."""
    found = filter(None, map(_FEATURE.fullmatch, options.features))
    return next((made for made in found if made[0] not in stack.names), None)
