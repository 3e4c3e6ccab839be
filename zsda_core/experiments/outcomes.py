"""What is kept of a trial once its model is gone: its answers, and its default score."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.experiments.evaluation import Evaluation, as_text, features_for
from zsda_core.experiments.few_labels import output_columns, predictor_with_labels, set_aside
from zsda_core.experiments.trial import Trial
from zsda_core.methods.protocols import Model
from zsda_core.metrics import Metric, default_metric

# Plain numbers that are fit for JSON, and "answers": some arrays, or the .npz file that has them.
Outcome = dict[str, Any]

# Beyond this many rows × classes, an outcome keeps the predictions alone.
MOST_PROBABILITIES = 2_000_000


def outcome_of(found: Evaluation, keeps_all: bool = False) -> Outcome:
    """``score`` is in the metric's unit, so an accuracy is a percentage."""
    if (score := found.score) is None:
        raise ValueError("The held-out rows have no labels to score against. Hold out others.")
    predicted = as_text(found.predicted) if found.predicted.dtype == object else found.predicted
    answers = {"rows": found.rows, "predicted": predicted}
    n_probabilities = len(found.rows) * len(getattr(found.model, "classes_", []))
    if (keeps_all or n_probabilities <= MOST_PROBABILITIES) and found.probabilities is not None:
        answers["classes"] = found.probabilities.columns.to_numpy(str)
        answers["probabilities"] = found.probabilities.to_numpy(np.float32)
    return {"score": found.metric.scale * score, "answers": answers}


def add_revealed(trial: Trial, model: Model, outcome: Outcome) -> None:
    """Add the held-out rows' outputs, once each domain has shown the model some of its labels."""
    data, rows = trial.data, trial.split.target_rows
    for count in trial.revealed:
        found = np.empty((len(rows), len(getattr(model, "classes_", [None]))), np.float32)
        for domain in trial.split.targets:
            shown = set_aside(data, domain, count, trial.seed)
            predictor = predictor_with_labels(model, data, domain, shown)
            X = features_for(model, data, data.rows(domain))
            found[data.domain[rows] == domain] = output_columns(predictor, X)
        outcome["answers"][f"with_{count}_labels"] = found


def answers_of(trial: Trial, outcome: Outcome) -> dict[str, np.ndarray]:
    answers = outcome.get("answers")
    if answers is None:
        raise ValueError(
            f"{trial} was stored with its {default_metric(trial.data.task).label} and no "
            f"predictions. For another metric, delete {trial.key}.json, and it is fitted again."
        )
    if isinstance(answers, Path):
        with np.load(answers) as file:
            return dict(file)
    return dict(answers)


def evaluation_of(trial: Trial, outcome: Outcome) -> Evaluation:
    """The trial's answers, of which any metric can be asked."""
    answers = answers_of(trial, outcome)
    kept = None
    if "probabilities" in answers:
        kept = pd.DataFrame(answers["probabilities"], columns=answers["classes"])
    rows, predicted = answers["rows"], answers["predicted"]
    return Evaluation(None, trial.data, rows, predicted, kept_probabilities=kept)


def kept_score(trial: Trial, outcome: Outcome, metric: Metric) -> float:
    """The score on all the held-out rows, in the metric's unit."""
    if metric == default_metric(metric.task):
        return float(outcome["score"])
    if (score := evaluation_of(trial, outcome).score_by(metric.name)) is None:
        raise ValueError(
            f"{trial} has no {metric.label}, which needs probabilities, and held-out rows of more "
            "than one class."
        )
    return metric.scale * score
