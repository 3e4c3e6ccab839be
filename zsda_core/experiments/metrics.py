"""Scores of predictions against held-out labels."""

from typing import Literal

import numpy as np
import pandas as pd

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
