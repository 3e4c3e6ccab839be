"""Scores of predictions against held-out labels."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.task import Task


def main_metric(task: Task) -> Literal["accuracy", "rmse"]:
    return "accuracy" if task == "classification" else "rmse"


def score(task: Task, truth: np.ndarray, predicted: np.ndarray) -> float | None:
    """Accuracy in [0, 1] or RMSE; None where there is no row to score."""
    if len(truth) == 0:
        return None
    if task == "classification":
        return float(np.mean(truth == predicted))
    return float(np.sqrt(np.mean((truth.astype(float) - predicted) ** 2)))


def interval(task: Task, truth: np.ndarray, predicted: np.ndarray) -> tuple[float, float] | None:
    """A 95% interval for ``score``, over these rows: Wilson's, or Student's on the squared errors.

    It says how well these rows measure these domains, and nothing of how another would score.
    """
    if len(truth) < 2:
        return None
    if task == "classification":
        return accuracy_interval(float(np.mean(truth == predicted)), len(truth))
    squares = (truth.astype(float) - predicted) ** 2
    margin = stats.t.ppf(0.975, len(squares) - 1) * stats.sem(squares)
    low, high = np.sqrt([max(squares.mean() - margin, 0), squares.mean() + margin])
    return float(low), float(high)


def accuracy_interval(accuracy: float, n_rows: int) -> tuple[float, float]:
    low, high = stats.binomtest(round(accuracy * n_rows), n_rows).proportion_ci(method="wilson")
    return float(low), float(high)


def score_text(task: Task, score: float | None) -> str:
    if score is None:
        return "no labels"
    return f"{score:.1%}" if task == "classification" else f"{score:.3g}"


def class_scores(truth: np.ndarray, predicted: np.ndarray) -> pd.DataFrame:
    """``rows`` and ``accuracy`` for each class in ``truth``, indexed by class."""
    hits = pd.Series(truth == predicted).groupby(truth)
    return pd.DataFrame({"rows": hits.size(), "accuracy": hits.mean()}).rename_axis("class")


def scores(task: Task, truth: np.ndarray, predicted: np.ndarray) -> dict[str, float | None]:
    """``accuracy`` and ``balanced_accuracy`` (the mean over classes), or ``rmse``."""
    found: dict[str, float | None] = {main_metric(task): score(task, truth, predicted)}
    if task == "classification":
        per_class = class_scores(truth, predicted)["accuracy"]
        found["balanced_accuracy"] = float(per_class.mean()) if len(truth) else None
    return found
