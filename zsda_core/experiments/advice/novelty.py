"""Whether a new domain is unlike every source. No label is read.

Three things can make it so: the size of one column, all columns together, or its vector z. Each is
measured for the sources too, one left out at a time, and a new domain must go well beyond those.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.neighbors import NearestNeighbors

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.encoding.summaries import SourceSummaries
from zsda_core.experiments.evaluation import domain_posterior, features_for
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.protocols import Model, has_label_vectors, has_vectors
from zsda_core.words import in_digits

# A domain is far beyond this many times the gap that 95% of the sources have to their nearest.
_FURTHER = 2
# A column is odd beyond this many standard deviations, and well beyond most sources' oddest.
_LEAST_ODDNESS = 3
# Sizes may always differ by this share. Few sources show too little of how sizes vary, so they may
# also differ by the second share over the number of sources.
_SIZE_TOLERANCE, _SIZE_DOUBT = 0.05, 0.4
# Sources that are odd themselves raise that bar, but never beyond this factor in size.
_OUT_OF_SCALE = 10
_MOST_LEFT_OUT = 100


class Rows(NamedTuple):
    """Each column's mean and standard deviation: for one domain, or in a line for each of many."""

    n_rows: np.ndarray
    mean: np.ndarray
    std: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray) -> "Rows":
        return cls(np.array(len(X)), X.mean(axis=0, dtype=float), X.std(axis=0, dtype=float))

    def take(self, lines: int | np.ndarray) -> "Rows":
        return Rows(*(part[lines] for part in self))

    @property
    def size(self) -> np.ndarray:
        """The root mean square, which a change of unit multiplies."""
        return np.asarray(np.hypot(self.mean, self.std))

    @property
    def is_yes_or_no(self) -> np.ndarray:
        return np.isclose(self.std**2, self.mean * (1 - self.mean), rtol=0.01, atol=0)


class _Yardstick:
    """Measures one domain against some sources."""

    def __init__(self, sources: Rows) -> None:
        self.sources = sources
        self.spread = np.sqrt(np.mean(sources.std**2, axis=0) + sources.mean.var(axis=0))
        self.is_yes_or_no = sources.is_yes_or_no.all(axis=0)
        self.avoids_zero = (2 * abs(sources.mean) > sources.std).all(axis=0) & ~self.is_yes_or_no
        logs = np.ma.log(sources.size)  # masked where a source has only zeros
        count = np.maximum(logs.count(axis=0), 1)
        self.log_size = logs.mean(axis=0)
        self.log_variance = logs.var(axis=0) * count / np.maximum(count - 1, 1)
        self.log_variance += _SIZE_TOLERANCE**2 + (_SIZE_DOUBT / count) ** 2
        # How much one row moves the log of a size: little, in a column that is far from zero.
        self.row_noise = np.ma.divide(sources.std, sources.size).mean(axis=0) ** 2

    def oddness(self, own: Rows) -> np.ndarray:
        """Each column's departure in size, in standard deviations, over that of the others."""
        variance = self.log_variance + self.row_noise / own.n_rows
        departure = (abs(np.ma.log(own.size) - self.log_size) / np.sqrt(variance)).filled(0)
        is_measured = ~(self.is_yes_or_no & own.is_yes_or_no)
        if is_measured.sum() > 2:  # where all columns shift together, none is to blame
            departure /= max(np.quantile(departure[is_measured], 0.75, method="lower"), 1)
        return np.asarray(departure * is_measured)

    def is_out_of_scale(self, own: Rows) -> np.ndarray:
        """Columns that are many times larger or smaller than in any source, such as a dead one."""
        sizes = self.sources.size
        is_larger = own.size > _OUT_OF_SCALE * sizes.max(axis=0)
        is_smaller = own.size < sizes.min(axis=0) / _OUT_OF_SCALE
        return np.asarray(self.avoids_zero & (is_larger | is_smaller))

    def gap(self, own: Rows) -> float:
        """The typical difference in a column from the nearest source, in standard deviations."""
        unit = np.maximum(self.spread, own.std)
        squares = (self.sources.mean - own.mean) ** 2 + (self.sources.std - own.std) ** 2
        return float(np.sqrt(np.mean(squares / np.where(unit > 0, unit, 1) ** 2, axis=1).min()))


def unlike_domains(
    model: Model, data: DomainDataset | None, domains: Sequence[str]
) -> dict[str, str] | None:
    """Those of ``domains`` that are unlike every source of the model, each with the reason.

    None if the model has no summaries of its sources, as one from an older file has not.
    """
    sources: SourceSummaries | None = getattr(model, "source_summaries_", None)
    if sources is None:
        return None
    if data is None:
        return {}
    names = [name for name in domains if name not in sources.names]
    new = {name: Rows.of(np.asarray(features_for(model, data, data.rows(name)))) for name in names}
    found = _by_rows(sources, new, getattr(model, "feature_names_in_", None))
    # The mixed model learns its sources' z from labels, so a z guessed from rows is no match.
    if has_vectors(model) and not has_label_vectors(model) and names and len(sources.names) > 1:
        vectors = np.array([domain_posterior(model, data, name).mean for name in names])
        for name in np.compress(_is_off_the_map(model.source_posterior_, vectors), names):
            found.setdefault(str(name), "its vector lies far from all of theirs")
    return found


def unlike_warning(domain: str, reason: str) -> str:
    return (
        f"Domain {domain} is unlike every source: {reason}. That makes it unusual, and does not "
        "say that the model will fail there."
    )


def _by_rows(
    summaries: SourceSummaries, new: dict[str, Rows], columns: Sequence[str] | None
) -> dict[str, str]:
    if not new:
        return {}
    sources = Rows(summaries.counts, summaries.mean, summaries.std)
    yardstick, (most_oddness, most_gap) = _Yardstick(sources), _limits(sources)
    found = {}
    for name, own in new.items():
        oddness = np.where(yardstick.is_out_of_scale(own), np.inf, yardstick.oddness(own))
        # Two samples of one distribution differ too, and small ones more.
        chance = np.sqrt(1.5 * (1 / own.n_rows + 1 / sources.n_rows.mean()))
        if oddness.max() > most_oddness:
            i = int(oddness.argmax())
            column = i + 1 if columns is None else columns[i]
            found[name] = (
                f"its values in column {column} are about {in_digits(own.size[i])} in size, and "
                f"theirs about {in_digits(np.exp(yardstick.log_size[i]))}"
            )
        elif yardstick.gap(own) > most_gap + 3 * chance:
            found[name] = "its columns' means and spreads are far from all of theirs"
    return found


def _limits(sources: Rows) -> tuple[float, float]:
    """The most oddness and the widest gap that are usual, by leaving each source out in turn."""
    numbers = np.arange(len(sources.n_rows))
    if len(numbers) == 1:
        return _LEAST_ODDNESS, _FURTHER
    oddness, gaps = [], []
    for i in numbers[:: math.ceil(len(numbers) / _MOST_LEFT_OUT)]:
        others = _Yardstick(sources.take(numbers != i))
        oddness.append(others.oddness(sources.take(i)).max())
        gaps.append(others.gap(sources.take(i)))
    usual_gap = max(float(np.quantile(gaps, 0.95)), 1 / len(numbers))
    return max(1.5 * float(np.quantile(oddness, 0.75)), _LEAST_ODDNESS), _FURTHER * usual_gap


def _is_off_the_map(sources: Posterior, vectors: np.ndarray) -> np.ndarray:
    neighbours = NearestNeighbors(n_neighbors=1).fit(sources.mean)
    usual_gap = np.quantile(neighbours.kneighbors()[0], 0.95)
    width = np.linalg.norm(sources.std, axis=1).mean()
    return np.asarray(neighbours.kneighbors(vectors)[0][:, 0] > _FURTHER * usual_gap + 3 * width)
