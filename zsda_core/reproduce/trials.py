"""A trial of an experiment: all that the tables want to know of it, and its files on disk."""

import json
import platform
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from zsda_core import __version__
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import Evaluation, features_for
from zsda_core.experiments.known_classes import ZeroShotResult
from zsda_core.experiments.outcomes import Outcome, add_revealed, outcome_of
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.warning import capls_signs, latent_signs
from zsda_core.files import atomic_path, write_text
from zsda_core.methods.protocols import (
    Model,
    VectorModel,
    has_epochs,
    has_probabilities,
    has_steps,
    has_vectors,
)

ZERO_SHOT_MEASURES = ("known", "unseen", "H")


def run_trial(trial: Trial) -> Outcome:
    started = time.perf_counter()
    try:
        outcome = measure(trial, trial.fit())
    except ValueError as error:
        raise ValueError(f"{trial}: {error}") from error
    return outcome | {"seconds": time.perf_counter() - started, "versions": _versions()}


def measure(trial: Trial, model: Model) -> Outcome:
    """The trial's outcome, with all else that a table may want to know of its fitted model."""
    found, data, targets = trial.evaluate(model), trial.data, trial.split.targets
    outcome = outcome_of(found)
    if isinstance(found, ZeroShotResult):
        return outcome | _zero_shot(found)
    outcome["validation"] = model.validation_score_ if has_epochs(model) else None
    add_revealed(trial, model, outcome)
    if has_vectors(model) and len(targets) == 1:
        outcome["posteriors"] = _posteriors(model, data, targets[0])
    if (has_vectors(model) or has_steps(model)) and has_probabilities(model):
        outcome["signs"] = {target: _signs(found.within(target)) for target in targets}
    return outcome


def _signs(found: Evaluation) -> dict[str, float | None]:
    """One domain's accuracy, from 0 to 1, and the signs of failure that need no label."""
    if has_steps(found.model):
        signs = capls_signs(found.model)
    else:
        assert has_vectors(found.model)
        signs = latent_signs(found.model, features_for(found.model, found.data, found.rows))
    return {"accuracy": found.score, **signs}


def _posteriors(model: VectorModel, data: DomainDataset, target: str) -> dict[str, Any]:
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


class TrialStore:
    """Outcomes by trial: the numbers in a JSON file, and the answers in an .npz file beside it.

    A file is whole or absent, so several runs may share a folder.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._outcomes: dict[str, Outcome] = {}

    def get(self, trial: Trial) -> Outcome | None:
        """The trial's outcome, or None if it has yet to run or its file is damaged."""
        if trial.key not in self._outcomes:
            try:
                stored = json.loads(self._path(trial, "json").read_text(encoding="utf-8"))
            except (FileNotFoundError, ValueError):
                return None
            if (answers := self._path(trial, "npz")).exists():
                stored["outcome"]["answers"] = answers
            self._outcomes[trial.key] = stored["outcome"]
        return self._outcomes[trial.key]

    def put(self, trial: Trial, outcome: Outcome) -> None:
        numbers = dict(outcome)
        if answers := numbers.pop("answers", None):
            with atomic_path(self._path(trial, "npz")) as scratch:
                np.savez_compressed(scratch, **answers)
        text = json.dumps({"trial": trial.identity, "outcome": numbers})
        write_text(self._path(trial, "json"), text)

    def _path(self, trial: Trial, ending: str) -> Path:
        return self.folder / f"{trial.key}.{ending}"
