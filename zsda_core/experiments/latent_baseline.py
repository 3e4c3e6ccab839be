"""A network beside its baseline: the two trained in step, or a baseline for a finished model."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.methods.protocols import (
    Model,
    VectorModel,
    has_probabilities,
    has_vectors,
)
from zsda_core.registry import baseline_settings, get_method

_SAFE_SETTINGS = ("network", "n_hidden", "dropout", "learning_rate", "scale_targets")


def train_in_step(trial: Trial) -> Iterator[tuple[Any, Any]]:
    """Copies of the model and its baseline after each epoch: a stopped pair is a fair pair too."""
    model = trial.estimator()
    # A user may have named a baseline that has no epochs. Ours is the same network without z.
    name = trial.method.baseline
    if name is None or "epochs" not in get_method(name).offers:
        name = "baseline"
    settings = baseline_settings(model, name, trial.data.task)
    baseline = Trial.of(name, trial.split, trial.seed, settings)
    for pair in zip(trial.iter_fit(), baseline.iter_fit(), strict=True):
        yield copy.copy(pair[0]), copy.copy(pair[1])


def source_names(model: Model, data: DomainDataset | None) -> list[str]:
    """The model's sources. A fit that was given no names knows them by their codes in ``pack``."""
    sources = model.source_domains_
    was_given_names = getattr(model, "source_summaries_", None) is not None
    if data is None or was_given_names or set(sources) <= set(data.domain_names):
        return sources
    by_code = {str(code): name for code, name in enumerate(data.domain_names)}
    return [by_code[code] for code in sources] if set(sources) <= set(by_code) else sources


def has_sources_of(model: Model, data: DomainDataset) -> bool:
    """Whether a baseline can be trained on the very domains that the model was."""
    return set(source_names(model, data)) <= set(data.labelled_domains)


def baseline_for(model: VectorModel, split: Split, most_units: int, most_epochs: int) -> Trial:
    """A fitted latent model's network without z, on that model's sources if the data have them.

    A stranger's file must not order any size.
    """
    if has_sources_of(model, split.data):
        split = Split(split.data, (), tuple(source_names(model, split.data)))
    given = baseline_settings(model, "baseline", split.data.task)
    settings = {name: given[name] for name in _SAFE_SETTINGS if name in given}
    if isinstance(settings["n_hidden"], int):
        settings["n_hidden"] = min(settings["n_hidden"], most_units)
    settings["max_epochs"] = min(len(model.history_) - 1, most_epochs)
    settings["preprocessing"] = model.preprocessor_.kind
    seed = model.random_state if isinstance(model.random_state, int) else 0
    return Trial.of("baseline", split, seed, settings)


def check_suits(model: Model, data: DomainDataset) -> None:
    """Raise ValueError unless this is a latent model that can read and label these data."""
    if not has_vectors(model):
        raise ValueError("This file holds a model of another method, which has no domain vectors.")
    if is_classifier(model) != (data.task == "classification"):
        raise ValueError(f"These data are for {data.task}, and this model is not.")
    features_for(model, data, np.arange(1))
    if (
        has_probabilities(model)
        and data.classes is not None
        and set(model.classes_.tolist()).isdisjoint(data.classes.tolist())
    ):
        raise ValueError("This model and these data have no class in common.")
