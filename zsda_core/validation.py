"""What every estimator checks about its settings, domains and labels."""

import math
import warnings
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets

DomainNames = Mapping[int, str] | Sequence[str] | None


def check_count(name: str, value: Any, least: int = 1, most: int | None = None) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}; got {value!r}.")
    if most is not None and int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}; got {int(value):,}.")


def check_number(name: str, value: Any, below: float = math.inf, positive: bool = False) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < below or (positive and value == 0):
        lower = "above 0" if positive else "of at least 0"
        upper = f" and below {below}" if below < math.inf else ""
        raise ValueError(f"{name} must be a number {lower}{upper}; got {value!r}.")


def check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")


def check_sample_domain(sample_domain: ArrayLike | None, n_rows: int) -> np.ndarray:
    """One integer per row: negative for a target row, otherwise a source. None is one source."""
    if sample_domain is None:
        return np.zeros(n_rows, dtype=np.int64)
    codes = np.asarray(sample_domain)
    if codes.dtype == object:
        codes = np.array(codes.tolist())
    whole = codes.dtype.kind == "f" and np.isfinite(codes).all() and (codes % 1 == 0).all()
    if codes.dtype.kind not in "iu" and not whole:
        raise ValueError(
            "sample_domain must hold integers, negative for target rows, but it holds "
            f"{codes.dtype} values. DomainDataset.pack turns domain names into such integers."
        )
    if codes.shape != (n_rows,):
        raise ValueError(
            f"sample_domain has shape {codes.shape}, but X has {n_rows} rows: give one per row."
        )
    return codes.astype(np.int64)


def are_names(sample_domain: ArrayLike | None) -> bool:
    return pd.api.types.infer_dtype(np.ravel(np.asarray(sample_domain))) == "string"


def domain_codes(sample_domain: ArrayLike | None, n_rows: int) -> np.ndarray:
    """``check_sample_domain`` for rows to predict, whose domains may be given by name too."""
    if are_names(sample_domain):
        sample_domain = pd.factorize(np.ravel(np.asarray(sample_domain)), use_na_sentinel=False)[0]
    return check_sample_domain(sample_domain, n_rows)


def rows_by_domain(sample_domain: ArrayLike | None, n_rows: int) -> dict[str, np.ndarray]:
    """Each domain's row numbers, under its name or its integer. None is one domain, named ""."""
    codes = domain_codes(sample_domain, n_rows)
    if sample_domain is None:
        return {"": np.arange(n_rows)}
    names = np.ravel(np.asarray(sample_domain)) if are_names(sample_domain) else codes
    return {str(names[rows[0]]): rows for rows in pd.Series(codes).groupby(codes).indices.values()}


def name_targets(codes: np.ndarray, names: DomainNames) -> list[str]:
    """The name of each target code, if it has one. As in ``pack``, a list's i-th has -i - 1."""
    if not isinstance(names, Mapping):
        names = {-place - 1: name for place, name in enumerate([] if names is None else names)}
    return [str(names.get(int(code), code)) for code in codes]


def name_domains(codes: np.ndarray, names: DomainNames) -> list[str]:
    """The name of each source code, from a mapping or from a sequence indexed by code."""
    if names is None:
        return [str(code) for code in codes]
    try:
        return [str(names[int(code)]) for code in codes]
    except (KeyError, IndexError):
        raise ValueError(
            f"domain_names must name every source in sample_domain ({codes.tolist()}): give a "
            "dict from those integers to names, or a list indexed by them."
        ) from None


def is_blank(y: np.ndarray) -> np.ndarray:
    """Where there is no label: None, NaN or an empty string."""
    blank: np.ndarray = pd.isna(y)
    if y.dtype.kind in "OU":
        blank[~blank] = y[~blank] == ""
    return blank


def is_masked(y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Which target labels are hidden: blanks, and SKADA's -1 unless that is one of the classes."""
    masked = is_blank(y)
    if y.dtype.kind in "ifO" and -1 not in classes.tolist():
        masked[~masked] = y[~masked] == -1
    return masked


def warn_of_unmarked_targets(y: np.ndarray, sample_domain: ArrayLike | None) -> None:
    """SKADA masks a target's labels with -1, and takes that alone to mark the target's rows."""
    if sample_domain is None and -1 in y.tolist():
        warnings.warn(
            "y holds -1 and no sample_domain was given, so -1 is learned as a class. If it masks "
            "the labels of target rows, pass a sample_domain that is negative for those rows. If "
            "it is a class, pass any sample_domain to silence this.",
            UserWarning,
            stacklevel=2,
        )


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes of labelled rows, and each row's index into them."""
    if (blank := is_blank(y)).any():
        raise ValueError(
            f"y is missing (NaN, None or empty) in {blank.sum()} source rows. Drop those rows, or "
            "mark them as target rows with a negative sample_domain."
        )
    if y.dtype == object and not all(isinstance(label, str) for label in y):
        if any(isinstance(label, str) for label in y):
            raise ValueError("y mixes text and numbers. Make all labels one or the other.")
        y = np.array(y.tolist())
    check_classification_targets(y)
    classes, indices = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(
            f"The source rows hold only one class ({classes[0]}); at least two are needed."
        )
    return classes, indices


def class_indices(y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each label's index in ``classes``, or -1 if it is none of them."""
    return pd.Index(classes, dtype=object).get_indexer(pd.Index(y, dtype=object))


def encode_numbers(y: np.ndarray) -> np.ndarray:
    """The source rows' targets for regression, as floats."""
    try:
        numbers: np.ndarray = np.where(is_blank(y), np.nan, y).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"y must hold numbers to regress ({error}). For classes, use a classifier."
        ) from error
    if n_missing := np.count_nonzero(~np.isfinite(numbers)):
        raise ValueError(
            f"y is missing (NaN) or infinite in {n_missing} source rows. Drop those rows, or "
            "mark them as target rows with a negative sample_domain."
        )
    return numbers


def forget_fit(estimator: object) -> None:
    """Drop an earlier fit's attributes, so that a refit that fails leaves no mixture of the two."""
    for name in list(vars(estimator)):
        if name.endswith("_") and not name.startswith("_"):
            delattr(estimator, name)
