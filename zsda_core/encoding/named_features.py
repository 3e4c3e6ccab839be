"""A migration: model files of formats 1 and 2 hold no encoder, only their features' names.

Those are ``age``, ``sex=f`` or ``review[words 17]``. Nothing else may take such a name apart.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from zsda_core.datasets.notes import Cure, ReadError, warning
from zsda_core.encoding.encoder import Feature
from zsda_core.encoding.matrix import lacking_columns
from zsda_core.encoding.sentence_column import asked_for
from zsda_core.readers.images.decoding import WHITE_OF_16_BITS
from zsda_core.readers.label_types import fold
from zsda_core.readers.options import SENTENCE_MODELS, WORDS, ReadOptions
from zsda_core.readers.tables.columns import match
from zsda_core.readers.tables.stack import Stack

_OF_A_SENTENCE = re.compile(r"(?P<column>.+)\[(?P<model>[^\[\]]+) \d+\]")


def read_options(model: Any) -> dict[str, Any]:
    """All that a model with no encoder knows of its training rows."""
    from sklearn.base import BaseEstimator, is_classifier, is_regressor

    if not isinstance(model, BaseEstimator):
        raise ValueError(f"like must be a fitted model, and not a {type(model).__name__}.")
    task = "classification" if is_classifier(model) else None
    task = "regression" if is_regressor(model) else task
    features = list(map(str, getattr(model, "feature_names_in_", [])))
    return {"task": task, "features": features, "white": WHITE_OF_16_BITS}


def sentence_column(
    stack: Stack, free: Sequence[str], options: ReadOptions, notes: list[str]
) -> str | None:
    """The column that the user names, or else the one that the model's features were made from."""
    found = filter(None, map(_OF_A_SENTENCE.fullmatch, options.features))
    made = next((name for name in found if name[0] not in stack.names), None)
    if options.sentence_column is not None:
        column = asked_for(stack, free, options)
    else:
        column = match(made["column"], stack.names) if made else None
    if not (column and made):
        return column
    model = options.sentence_features or WORDS
    if made["model"] != PurePath(model).name:
        raise ReadError(
            f"The model was trained on sentence features from {made['model']}, and needs the "
            "same again",
            Cure("sentence_features"),
        )
    if model not in (WORDS, SENTENCE_MODELS[0]):
        doubt = (
            f"Earlier releases skipped any layers of {model} that follow its pooling. If one of "
            "them trained this model, the features may differ now: train it again."
        )
        notes.append(warning(doubt))
    return column


def from_names(stack: Stack, names: Sequence[str], of_sentences: list[Feature]) -> list[Feature]:
    """The features that the model was trained on, whatever this table's own guesses would be."""
    ready = {fold(feature.name): feature for feature in of_sentences}
    found = {name: ready.get(fold(name)) or _feature(stack, name) for name in names}
    if absent := [name for name, feature in found.items() if feature is None]:
        raise lacking_columns(absent, stack.names)
    return [replace(feature, name=name) for name, feature in found.items() if feature]


def _feature(stack: Stack, name: str) -> Feature | None:
    if column := match(name, stack.names):
        return Feature(name, column)
    for sign in re.finditer("=", name):
        if column := match(name[: sign.start()], stack.names):
            return Feature(name, column, category=name[sign.end() :])
    return None
