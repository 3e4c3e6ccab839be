"""A data set in a few words and numbers, to show before it is put to use."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.readers.images.image_rows import ImageRows

_SHOWN_IDS = 3


@dataclass(frozen=True)
class Outline:
    """What a reader made of some files.

    Attributes
    ----------
    domains : DataFrame
        For each domain, its ``rows`` and how many of them are ``labelled``.
    classes : list or None
        None for regression.
    first_ids : list of str
        Empty where the ids are row numbers.
    n_features : int or None
        None for images, which have yet to be opened.
    """

    domains: pd.DataFrame
    classes: list[object] | None
    first_ids: list[str]
    notes: list[str]
    n_features: int | None = None
    feature_names: list[str] | None = None

    @classmethod
    def of(cls, data: DomainDataset) -> Self:
        has_ids = data.row_ids is not None and not data.ids_are_row_numbers
        return cls(
            _counts(data.domain, data.labelled),
            None if data.classes is None else data.classes.tolist(),
            _first(data.row_ids) if has_ids else [],
            data.notes,
            data.X.shape[1],
            data.feature_names,
        )

    @classmethod
    def of_images(cls, rows: ImageRows) -> Self:
        classes = None if rows.task == "regression" else np.unique(rows.y[rows.labelled]).tolist()
        return cls(_counts(rows.domain, rows.labelled), classes, _first(rows.ids), rows.notes)


def _counts(domain: np.ndarray, labelled: np.ndarray) -> pd.DataFrame:
    return pd.Series(labelled).groupby(domain, sort=False).agg(rows="size", labelled="sum")


def _first(ids: np.ndarray | None) -> list[str]:
    return [] if ids is None else [str(name)[:200] for name in ids[:_SHOWN_IDS]]
