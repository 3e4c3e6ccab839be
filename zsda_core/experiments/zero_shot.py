"""The zero-shot condition: target labels for some classes, and a test on all of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.metrics import class_scores
from zsda_core.experiments.run import features_for, fit_arguments
from zsda_core.registry import METHODS, get_method, make_estimator

# The paper makes 35 of Office-Home's 65 classes known.
_KNOWN_SHARE = 35 / 65


@dataclass(frozen=True, eq=False)
class ZeroShotResult:
    """One method on one class split. Rows index the data set, and accuracies lie in [0, 1].

    ``per_class`` has ``rows``, ``accuracy`` and ``known`` for each class of the test half. The
    three scores are means over classes, and NaN where the test half has no class of that kind.
    """

    model: Any
    known: np.ndarray
    labelled_rows: np.ndarray
    test_rows: np.ndarray
    predicted: np.ndarray
    per_class: pd.DataFrame

    @property
    def known_accuracy(self) -> float:
        return float(self.per_class["accuracy"][self.per_class["known"]].mean())

    @property
    def unseen_accuracy(self) -> float:
        return float(self.per_class["accuracy"][~self.per_class["known"]].mean())

    @property
    def harmonic_mean(self) -> float:
        total = self.known_accuracy + self.unseen_accuracy
        return 2 * self.known_accuracy * self.unseen_accuracy / total if total else 0.0


def random_known_classes(
    data: DomainDataset, n_known: int | None = None, seed: int = 0, sources: Names = None
) -> np.ndarray:
    """A sorted random choice of the sources' classes; by default the paper's share, 35 of 65."""
    classes = _classes(data)
    if sources is not None:
        classes = np.unique(data.y[data.labelled_rows(sources)])
    if n_known is None:
        n_known = round(_KNOWN_SHARE * len(classes))
    if not 0 <= n_known <= len(classes):
        raise ValueError(f"n_known must lie between 0 and {len(classes)}; got {n_known}.")
    return classes[np.sort(np.random.default_rng(seed).permutation(len(classes))[:n_known])]


def split_target(
    data: DomainDataset, target: Names, sources: Names = None
) -> tuple[np.ndarray, np.ndarray]:
    """The training half and the test half of each target class that the sources have too.

    The halves are the same for every method, seed and class split. An odd row is a test row.
    """
    _classes(data)
    targets, chosen = data.roles(target, sources)
    rows, source = data.labelled_rows(targets), data.labelled_rows(chosen)
    rows = np.random.default_rng(0).permutation(rows)
    rows = rows[pd.Series(data.y[rows]).isin(data.y[source]).to_numpy()]
    if len(rows) == 0:
        raise ValueError(
            "The zero-shot condition needs a target domain with labels of the sources' classes, "
            "both to learn from and to score. Choose such a target, or use CAPLS."
        )
    place = pd.Series(rows).groupby(data.y[rows]).cumcount().to_numpy()
    return np.sort(rows[place % 2 == 1]), np.sort(rows[place % 2 == 0])


def run_zero_shot(
    method: str,
    data: DomainDataset,
    target: Names,
    sources: Names = None,
    known: Iterable[Any] | None = None,
    seed: int = 0,
    **params: Any,
) -> ZeroShotResult:
    """Fit on the sources and the known classes' training half, and score the test half.

    ``known`` defaults to ``random_known_classes`` for the seed. No other target row reaches the
    estimator, so none plays a part in scaling or centring.
    """
    if get_method(method).sees != "some labels":
        suited = ", ".join(name for name, m in METHODS.items() if m.sees == "some labels")
        raise ValueError(f"{method} does not learn from target labels. Choose from: {suited}.")
    if known is None:
        known = random_known_classes(data, None, seed, data.roles(target, sources)[1]).tolist()
    known_classes = _among(data, known)
    training, test_rows = split_target(data, target, sources)
    labelled_rows = training[np.isin(data.y[training], known_classes)]

    model = make_estimator(method, data.task, seed, **params)
    arguments = fit_arguments(model, data, target, sources)
    packed = data.packed_rows(target, sources)
    shown = (arguments["sample_domain"] >= 0) | np.isin(packed, labelled_rows)
    model.fit(
        arguments["X"][shown],
        data.y[packed[shown]],
        sample_domain=arguments["sample_domain"][shown],
        domain_names=arguments["domain_names"],
    )
    predicted = model.predict(features_for(model, data, test_rows))
    per_class = class_scores(data.y[test_rows], predicted)
    per_class["known"] = per_class.index.isin(known_classes)
    return ZeroShotResult(model, known_classes, labelled_rows, test_rows, predicted, per_class)


def _classes(data: DomainDataset) -> np.ndarray:
    if data.classes is None:
        raise ValueError("The zero-shot condition needs classes, and these labels are numbers.")
    return data.classes


def _among(data: DomainDataset, labels: Iterable[Any]) -> np.ndarray:
    """The data set's classes that ``labels`` names, by value or by its text."""
    classes = _classes(data)
    places = {key: i for i, value in enumerate(classes.tolist()) for key in (value, str(value))}
    try:
        return classes[sorted({places[label] for label in labels})]
    except KeyError as error:
        raise ValueError(
            f"There is no class {error}, so it cannot be known. Choose from the data's classes."
        ) from None
