"""A DataFrame with the training table's own columns, given to a model that keeps its encoder."""

import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
import pandas as pd

from zsda_core.validation import domain_codes

if TYPE_CHECKING:
    from zsda_core.datasets.dataset import DomainDataset

Method = TypeVar("Method", bound=Callable[..., Any])

# What ``Trial`` adds to a model that it fits: how its table was read, and what it was trained on.
RECIPE = ("data_encoder_", "source_summaries_", "card_")


def copy_recipe(model: Any, to: Any) -> None:
    for name in RECIPE:
        setattr(to, name, getattr(model, name, None))


def takes_raw_frames(method: Method) -> Method:
    """Let ``method(X, sample_domain)`` take raw rows, which their own domain column then groups.

    A row that the encoder drops, for a gap, gets NaN or None. The method may give a dict of arrays.
    """

    @wraps(method)
    def with_raw_frames(self: Any, X: Any, sample_domain: Any = None) -> Any:
        if not _is_raw(self, X):
            return method(self, X, sample_domain)
        data = _encode(self, X)
        places = np.asarray(data.row_ids, dtype=int)
        if sample_domain is None:
            domains, messages = data.domain, row_warnings(self, data, data.domain_names)
        else:
            domain_codes(sample_domain, len(X))
            domains, messages = np.asarray(sample_domain)[places], _column_warnings(self, data)
        if n_dropped := len(X) - len(places):
            messages.append(f"As in training, rows with gaps get no prediction: {n_dropped:,}.")
        for message in messages:
            warnings.warn(message, UserWarning, stacklevel=2)
        return _spread(method(self, _features(self, data), domains), places, len(X))

    return cast(Method, with_raw_frames)


def as_features(model: Any, X: Any) -> Any:
    """``X`` itself or, if it is a raw frame, the features of all its rows."""
    if not _is_raw(model, X):
        return X
    data = _encode(model, X)
    if len(data.X) < len(X):
        raise ValueError("Some of these rows have gaps, and training dropped such rows. Drop them.")
    for message in _column_warnings(model, data):
        warnings.warn(message, UserWarning, stacklevel=2)
    return _features(model, data)


def row_warnings(model: Any, data: "DomainDataset", domains: Sequence[str]) -> list[str]:
    """Why the model's answers for these domains may be poor."""
    sizes = pd.Series(data.domain).value_counts()[list(domains)].to_dict()
    own = model.domain_warnings(sizes) if hasattr(model, "domain_warnings") else []
    return [*data.warnings, *far_warnings(model, data, domains), *own]


def far_warnings(model: Any, data: "DomainDataset", domains: Sequence[str]) -> list[str]:
    """Of columns far outside every source's."""
    summaries = getattr(model, "source_summaries_", None)
    names = getattr(model, "feature_names_in_", None)
    are_its_features = data.X.shape[1] == getattr(model, "n_features_in_", None) and (
        names is None or data.feature_names in (None, list(names))
    )
    return summaries.warnings(data, domains) if summaries and are_its_features else []


def _column_warnings(model: Any, data: "DomainDataset") -> list[str]:
    return [*data.warnings, *far_warnings(model, data, data.domain_names)]


def _is_raw(model: Any, X: Any) -> bool:
    """A frame is raw unless it holds just the model's features, with nothing left to encode."""
    encoder = getattr(model, "data_encoder_", None)
    if encoder is None or encoder.images or not isinstance(X, pd.DataFrame):
        return False
    names = getattr(model, "feature_names_in_", None)
    if X.shape[1] != model.n_features_in_ or (names is not None and list(X) != list(names)):
        return True
    if not all(isinstance(each, np.dtype) and each.kind in "iuf" for each in set(X.dtypes)):
        return True
    values = X.to_numpy()
    return not np.isfinite(values).all() or any(
        np.isin(column, np.array(feature.stand_ins).astype(column.dtype)).any()
        for column, feature in zip(values.T, encoder.features, strict=True)
        if feature.stand_ins
    )


def _encode(model: Any, frame: pd.DataFrame) -> "DomainDataset":
    from zsda_core.datasets.loading import encode_frame  # the readers take a while to import

    return encode_frame(frame, model)


def _features(model: Any, data: "DomainDataset") -> Any:
    names = getattr(model, "feature_names_in_", None)
    return data.X if names is None else pd.DataFrame(data.X, columns=names, copy=False)


def _spread(answers: Any, places: np.ndarray, n_rows: int) -> Any:
    """The answers at these places among ``n_rows``, and blanks at any others."""
    if isinstance(answers, dict):
        return {name: _spread(each, places, n_rows) for name, each in answers.items()}
    if len(places) == n_rows:
        return answers[np.argsort(places)]
    blank = np.nan if answers.dtype.kind == "f" else None
    spread = np.full((n_rows, *answers.shape[1:]), blank)
    spread[places] = answers
    return spread
