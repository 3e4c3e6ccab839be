"""A trial's outcome: the plain numbers that are stored, and that the tables are made from."""

import platform
import time
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from zsda_core import __version__
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.advice.average import outputs
from zsda_core.experiments.evaluation import Evaluation, features_for
from zsda_core.experiments.few_labels import label_curve
from zsda_core.experiments.gaps import domain_losses
from zsda_core.experiments.known_classes import ZeroShotResult
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.warning import capls_signs, latent_signs
from zsda_core.experiments.workers import Outcome

ZERO_SHOT_MEASURES = ("known", "unseen", "H")


def run_trial(trial: Trial) -> Outcome:
    started = time.perf_counter()
    try:
        outcome = outcome_of(trial, trial.fit())
    except ValueError as error:
        raise ValueError(f"{trial}: {error}") from error
    return outcome | {"seconds": time.perf_counter() - started, "versions": _versions()}


def outcome_of(trial: Trial, model: Any) -> Outcome:
    """All that any table wants to know of the trial's fitted model. Accuracies are percentages."""
    found, data, targets = trial.evaluate(model), trial.data, trial.split.targets
    if isinstance(found, ZeroShotResult):
        return _zero_shot(found)
    if found.score is None:
        raise ValueError("The held-out rows have no labels to score against. Hold out others.")
    offers = trial.method.offers
    outcome: Outcome = {
        "score": found.score if data.task == "regression" else 100 * found.score,
        "validation": model.validation_score_ if "epochs" in offers else None,
        "losses_by_domain": domain_losses(found),
    }
    if trial.keeps_outputs:
        X, codes = features_for(model, data, found.rows), data.target_codes(found.rows)
        outcome["outputs"] = outputs(model, X, codes).astype(float).round(6).tolist()
    if trial.revealed:
        outcome["losses_by_labels"] = [
            label_curve(model, data, target, trial.revealed, trial.seed).losses
            for target in targets
        ]
    if "domain vectors" in offers and len(targets) == 1:
        outcome["posteriors"] = _posteriors(model, data, targets[0])
    if offers & {"domain vectors", "steps"} and data.task == "classification":
        outcome["signs"] = {target: _signs(trial, found.within(target)) for target in targets}
    return outcome


def _signs(trial: Trial, found: Evaluation) -> dict[str, float | None]:
    """One domain's accuracy, from 0 to 1, and the signs of failure that need no label."""
    if "steps" in trial.method.offers:
        signs = capls_signs(found.model)
    else:
        signs = latent_signs(found.model, features_for(found.model, found.data, found.rows))
    return {"accuracy": found.score, **signs}


def _posteriors(model: Any, data: DomainDataset, target: str) -> dict[str, Any]:
    """The sources' posteriors, and last the held-out domain's."""
    sources = model.source_posterior_
    unseen = model.posterior(features_for(model, data, data.rows(target)))
    return {
        "domains": [*model.source_domains_, target],
        "means": np.vstack([sources.mean, unseen.mean]).astype(float).round(5).tolist(),
        "stds": np.vstack([sources.std, unseen.std]).astype(float).round(5).tolist(),
    }


def _zero_shot(result: ZeroShotResult) -> Outcome:
    scores = 100 * np.array([result.known_accuracy, result.unseen_accuracy, result.harmonic_mean])
    if np.isnan(scores).any():
        raise ValueError("The target must have both known and unseen classes. Choose another.")
    return dict(zip(ZERO_SHOT_MEASURES, scores.tolist(), strict=True))


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "torch")}
    return {"zsda": __version__, "Python": platform.python_version(), **libraries}
