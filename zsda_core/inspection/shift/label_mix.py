"""Label shift: whether the mix of labels, p(y), differs between domains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.inspection.shift.chance import (
    LABEL_LEVEL,
    TOO_FEW_GROUPS,
    beyond_chance,
    can_tell,
    differing_shares,
)
from zsda_core.inspection.shift.sample import FEWEST_ROWS, MOST_CELLS, Sample

# Labels are cheap to test, and a rare class needs many rows.
_MOST_ROWS, _MOST_CLASSES = 100_000, 100
# A class's share must move by five points or, if it is rare, by half of itself.
_LEAST_GAP, _LEAST_RATIO = 0.05, 1.5


@dataclass(frozen=True, eq=False)
class LabelShift:
    """``by_domain`` has a row for each domain: its class shares, or one column, its mean label.

    ``differing`` is what differs most, in each domain and named in words, or None if nothing does.
    ``sizes`` counts each domain's units. ``untested`` are the classes with too few rows.
    ``obstacle`` says why no shift could have been seen, if so.
    """

    by_domain: pd.DataFrame
    differing: pd.Series | None
    sizes: pd.Series
    untested: list[str]
    obstacle: str | None
    of_classes: bool

    @property
    def found(self) -> bool:
        return self.differing is not None


def label_shift(data: DomainDataset, rows: np.ndarray) -> LabelShift | None:
    """Among these labelled rows. None unless two domains have enough of them."""
    n_columns = 1 if data.classes is None else int(np.clip(len(data.classes), 1, _MOST_CLASSES))
    sample = Sample.of(data, rows, _MOST_ROWS, min(_MOST_ROWS, MOST_CELLS // n_columns))
    if sample is None:
        return None
    return _of_numbers(sample) if data.task == "regression" else _of_classes(sample)


def _of_numbers(sample: Sample) -> LabelShift:
    data, rows = sample.data, sample.data.labelled_rows(sample.names)
    labels = pd.Series(data.y[rows].astype(float)).groupby(data.domain[rows])
    y = data.y[sample.rows].astype(float)
    level, spread = differing_shares(sample, y[:, None], LABEL_LEVEL)[:, 0]
    differing = None
    if level > spread:
        differing = labels.mean().rename("the mean label")
    elif spread:
        differing = labels.std().rename("the labels' standard deviation")
    sizes, means = pd.Series(sample.sizes, sample.names), labels.mean().to_frame("mean")
    obstacle = None if can_tell(sample) else TOO_FEW_GROUPS
    return LabelShift(means, differing, sizes, [], obstacle, of_classes=False)


def _of_classes(sample: Sample) -> LabelShift:
    data, rows = sample.data, sample.data.labelled_rows(sample.names)
    y = data.y[sample.rows].astype(str)
    counts = (
        pd.Series(data.y[rows].astype(str))
        .groupby(data.domain[rows])
        .value_counts()
        .unstack(fill_value=0)
    )
    shares = counts.div(counts.sum(axis=1), axis=0)
    in_sample = pd.Series(y).value_counts()
    tested = in_sample[in_sample >= FEWEST_ROWS].index[:_MOST_CLASSES]
    differing = None
    if len(tested):
        is_class = tested.get_indexer(y)[:, None] == np.arange(len(tested))
        moved = shares.loc[:, tested[beyond_chance(sample, is_class, LABEL_LEVEL)]]
        gaps = moved.max() - moved.min()
        gaps = gaps[(gaps >= _LEAST_GAP) | (moved.max() >= _LEAST_RATIO * moved.min())]
        if len(gaps):
            name = gaps.round(9)[::-1].idxmax()  # the rarer, where two classes tie
            differing = shares[name].rename(f"the share of {name}")
    sizes = pd.Series(sample.sizes, sample.names)
    untested = [name for name in shares.columns if name not in tested]
    obstacle = None if can_tell(sample) else TOO_FEW_GROUPS
    if len(tested) < 2:
        obstacle = f"that needs two classes with at least {FEWEST_ROWS} rows each"
    return LabelShift(shares, differing, sizes, untested, obstacle, of_classes=True)
