"""Run a method under the zero-shot condition, which ``known_classes`` describes."""

from collections.abc import Iterable
from typing import Any

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.known_classes import ZeroShotResult
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.registry import METHODS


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

    No other target row reaches the estimator, so none plays a part in scaling or centring.

    Parameters
    ----------
    method : str
        One that sees some of the target's labels.
    data, target, sources, seed, **params
        As for ``fit_method``.
    known : list, optional
        The classes that have labels in the target. By default the seed draws about half.

    Returns
    -------
    ZeroShotResult

    Examples
    --------
    >>> from zsda_core import load_dataset
    >>> result = run_zero_shot("1nn", load_dataset("digit-sources"), "mnist", known=[0, 1, 2])
    >>> result.known_accuracy > result.unseen_accuracy
    True
    """
    trial = Trial.of(method, Split.of(data, target, sources), seed, params, known)
    if not trial.zero_shot:
        suited = ", ".join(name for name, m in METHODS.items() if m.sees == "some labels")
        raise ValueError(f"{method} does not learn from target labels. Choose from: {suited}.")
    result = trial.run()
    assert isinstance(result, ZeroShotResult)
    return result
