"""One fit of one method on one split: the unit that is run, stored and shared between tables."""

import hashlib
import json
import platform
import time
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from zsda_core import __version__
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.run import evaluate, features_for, fit_arguments
from zsda_core.experiments.warning import capls_signs, latent_signs
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.registry import get_method, make_estimator

# Plain numbers, fit for JSON. Accuracies are percentages.
Outcome = dict[str, Any]

ZERO_SHOT_MEASURES = ("known", "unseen", "H")


@dataclass(frozen=True, eq=False)
class Trial:
    """A method with its settings, a split of a data set, and a seed."""

    data: DomainDataset
    method: str
    targets: tuple[str, ...]
    sources: tuple[str, ...] | None = None
    seed: int = 0
    params: dict[str, Any] = field(default_factory=dict)

    def estimator(self) -> Any:
        return make_estimator(self.method, self.data.task, self.seed, **self.params)

    @cached_property
    def identity(self) -> dict[str, Any]:
        """All that the outcome depends on, with defaults spelt out: equal fits are one trial."""
        estimator = self.estimator()
        targets, sources = self.data.roles(self.targets, self.sources)
        return {
            "zsda": __version__,
            "data": self.data.fingerprint,
            "targets": targets,
            "sources": sources,
            "seed": self.seed,
            "estimator": type(estimator).__name__,
            "settings": estimator.get_params(),
        }

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).hexdigest()[:32]

    def without_data(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "data"}

    def __str__(self) -> str:
        held_out = self.targets[0] if len(self.targets) == 1 else f"{len(self.targets)} domains"
        return f"{self.method} on {self.data.name} for {held_out}, seed {self.seed}"


def run_trial(trial: Trial) -> Outcome:
    started = time.perf_counter()
    try:
        if get_method(trial.method).sees == "some labels":
            outcome = _zero_shot(trial)
        else:
            model = trial.estimator()
            model.fit(**fit_arguments(model, trial.data, trial.targets, trial.sources))
            outcome = held_out_outcome(model, trial)
    except ValueError as error:
        raise ValueError(f"{trial}: {error}") from error
    return outcome | {"seconds": time.perf_counter() - started, "versions": _versions()}


def held_out_outcome(model: Any, trial: Trial) -> Outcome:
    """All that any table wants to know of this fitted model."""
    data = trial.data
    score = evaluate(model, data, trial.targets).score
    if score is None:
        raise ValueError("The held-out rows have no labels to score against. Hold out others.")
    outcome: Outcome = {
        "score": score if data.task == "regression" else 100 * score,
        "validation": getattr(model, "validation_score_", None),
    }
    is_latent = hasattr(model, "source_posterior_")
    if is_latent and len(trial.targets) == 1:
        outcome["posteriors"] = _posteriors(model, data, trial.targets[0])
    if (is_latent and data.task == "classification") or hasattr(model, "steps_"):
        outcome["signs"] = {target: _signs(model, data, target) for target in trial.targets}
    return outcome


def _signs(model: Any, data: DomainDataset, target: str) -> dict[str, float | None]:
    """One domain's accuracy, from 0 to 1, and the signs of failure that need no label."""
    X = features_for(model, data, data.rows(target))
    signs = capls_signs(model) if hasattr(model, "steps_") else latent_signs(model, X)
    return {"accuracy": evaluate(model, data, target).score, **signs}


def _posteriors(model: Any, data: DomainDataset, target: str) -> dict[str, Any]:
    """The sources' posteriors, and last the held-out domain's."""
    sources = model.source_posterior_
    unseen = model.posterior(features_for(model, data, data.rows(target)))
    return {
        "domains": [*model.source_domains_, target],
        "means": np.vstack([sources.mean, unseen.mean]).astype(float).round(5).tolist(),
        "stds": np.vstack([sources.std, unseen.std]).astype(float).round(5).tolist(),
    }


def _zero_shot(trial: Trial) -> Outcome:
    result = run_zero_shot(
        trial.method, trial.data, trial.targets, trial.sources, seed=trial.seed, **trial.params
    )
    scores = 100 * np.array([result.known_accuracy, result.unseen_accuracy, result.harmonic_mean])
    if np.isnan(scores).any():
        raise ValueError("The target must have both known and unseen classes. Choose another.")
    return dict(zip(ZERO_SHOT_MEASURES, scores.tolist(), strict=True))


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "torch")}
    return {"zsda": __version__, "Python": platform.python_version(), **libraries}
