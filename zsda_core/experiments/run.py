"""Fit a method on a split of a data set, and score it: what ``zsda run`` does, in Python."""

import warnings
from dataclasses import replace
from typing import Any

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.latent.collapse import CollapsedMapWarning, collapse_warning
from zsda_core.methods.protocols import Model, has_vectors


def fit_method(
    method: Any,
    data: DomainDataset,
    target: Names = None,
    sources: Names = None,
    seed: int = 0,
    **params: Any,
) -> Any:
    """Fit a method on the sources, and on the target's rows if it adapts to those.

    Parameters
    ----------
    method : str or estimator
        A method's name, or any scikit-learn or SKADA estimator, of which a clone is fitted.
    data : DomainDataset
    target, sources : str or list of str, optional
        Domains. The target's labels are never shown. By default, all others are sources.
    seed : int, default=0
    **params
        Parameters of the estimator.

    Returns
    -------
    estimator
        One from another library comes inside an adapter, as its ``estimator_``.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from zsda_core import load_dataset
    >>> data = load_dataset("turning-moons")
    >>> model = fit_method(LogisticRegression(), data, target="15", sources=["0", "30"])
    >>> evaluate(model, data, "15").score > 0.8
    True
    """
    trial = Trial.of(method, Split.of(data, target, sources), seed, params)
    model = replace(trial, zero_shot=False).fit()
    if has_vectors(model) and (message := collapse_warning(model.source_posterior_)):
        warnings.warn(message, CollapsedMapWarning, stacklevel=2)
    return model


def evaluate(model: Model, data: DomainDataset, domains: Names) -> Evaluation:
    """Predict every row of ``domains``, each domain as one set.

    Parameters
    ----------
    model : estimator
        Fitted: one of zsda's, or any from scikit-learn or SKADA.
    data : DomainDataset
    domains : str or list of str

    Returns
    -------
    Evaluation
        With ``predicted``, ``score`` and ``scores``.
    """
    return Evaluation.of(model, data, data.rows(domains))
