"""What a score is. To add a metric, add an entry to ``METRICS``."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from sklearn import metrics as sk

from zsda_core.task import Task
from zsda_core.words import in_digits

Interval = tuple[float, float]


@dataclass(frozen=True)
class Metric:
    """One way to score a model's answers, and to show the score.

    Attributes
    ----------
    name, label : str
        What programs call it, and what sentences and axes call it.
    task : str
        The kind of labels that it scores.
    function : callable
        ``function(truth, answers)``, as in ``sklearn.metrics``.
    higher_is_better : bool
        If so, a perfect score is 1. If not, it is 0.
    needs : "predictions" or "probabilities"
        Which answers ``function`` takes.
    limits : (float, float), optional
        The least and the greatest score, if it has both.
    unit : "%" or ""
        A score in "%" is held as a share from 0 to 1, and two of them differ by points.
    format : str
        How to print a score.
    long_format : str, optional
        With more digits, for ``zsda run``.
    listed : bool
        Whether every result gives this score. If not, it is asked for by name.
    row_losses : callable, optional
        For a score whose ``loss`` is a mean over the rows: each row's part, from the truth and the
        predictions. It makes intervals quick, and lets many models be scored at once.
    is_root : bool
        Whether the score is the square root of its ``loss``.
    compares_classes : bool
        Whether the score says nothing of rows that are all of one class.

    Examples
    --------
    >>> ACCURACY.text(ACCURACY.score(np.array(["a", "b"]), np.array(["a", "a"])))
    '50.0%'
    """

    name: str
    label: str
    task: Task
    function: Callable[[np.ndarray, np.ndarray], float]
    higher_is_better: bool
    needs: Literal["predictions", "probabilities"] = "predictions"
    limits: Interval | None = None
    unit: Literal["%", ""] = ""
    format: str = ".3g"
    long_format: str | None = None
    listed: bool = True
    row_losses: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    is_root: bool = False
    compares_classes: bool = False

    def score(
        self, truth: np.ndarray, predicted: np.ndarray, probabilities: pd.DataFrame | None = None
    ) -> float | None:
        """None where there is no row to score, or the probabilities that it needs are lacking.

        ``probabilities`` has a column for each class, named as in ``truth``.
        """
        if len(truth) == 0:
            return None
        if self.needs == "probabilities":
            return self._score_probabilities(truth, probabilities)
        if self.task == "classification":
            # As codes, since scikit-learn takes a class such as 0.5 for a measurement.
            codes, _ = pd.factorize(np.concatenate([truth, predicted]), sort=True)
            return float(self.function(*np.split(codes, 2)))
        if not np.isfinite(predicted).all():  # A model whose training diverged.
            return np.nan
        return float(self.function(truth.astype(float), predicted.astype(float)))

    def _score_probabilities(self, truth: np.ndarray, table: pd.DataFrame | None) -> float | None:
        present = np.unique(truth)
        if table is None or (self.compares_classes and len(present) < 2):
            return None
        # A class that the model never saw has no chance, and one that no row has is not ranked.
        classes = present if self.compares_classes else np.union1d(present, table.columns.tolist())
        is_class = truth[:, None] == classes
        chances = table.reindex(columns=classes, fill_value=0).to_numpy()
        if len(classes) < 2 or not np.isfinite(chances).all():
            return None
        if self.compares_classes and table.shape[1] == len(classes) == 2:
            is_class, chances = is_class[:, 1], chances[:, 1]  # the positive one is the second
        return float(self.function(is_class, chances))

    def score_each(self, truth: np.ndarray, stack: np.ndarray) -> np.ndarray:
        """The scores of many models, from predictions of shape (n_models, n_rows)."""
        if self.row_losses is None:
            return np.array([self.score(truth, predicted) for predicted in stack], dtype=float)
        losses = self.row_losses(truth, stack)
        # Turned before the mean is taken, so that an accuracy is rounded just as ``score``'s is.
        means = (1 - losses if self.higher_is_better else losses).mean(axis=1)
        return np.asarray(np.sqrt(means) if self.is_root else means)

    def loss(self, score: float) -> float:
        """How far a score is from perfect. Scores on several domains are averaged as losses."""
        if self.higher_is_better:
            return 1 - score
        return score**2 if self.is_root else score

    def from_loss(self, loss: float) -> float:
        """The score that has this loss, or the nearest that is possible."""
        error = np.sqrt(max(loss, 0)) if self.is_root else max(loss, 0)
        score = 1 - error if self.higher_is_better else error
        return float(np.clip(score, *self.limits) if self.limits else score)

    def text(self, score: float | None) -> str:
        return "no labels" if score is None else in_digits(score, self.format)

    @property
    def scale(self) -> int:
        """What turns a score into a number of its unit."""
        return 100 if self.unit == "%" else 1

    @property
    def chart_format(self) -> str:
        """``format`` for Plotly, whose "r" rounds as "g" does, but writes no exponent."""
        return "," + self.format.replace("g", "r")

    @property
    def brief_format(self) -> str:
        """For ticks, and for labels on bars."""
        return ".0%" if self.unit == "%" else ".2f"


def _mean_recall(truth: np.ndarray, predicted: np.ndarray) -> float:
    """``balanced_accuracy_score``, without its warning of a predicted class that no row has."""
    return float(sk.recall_score(truth, predicted, labels=np.unique(truth), average="macro"))


ACCURACY = Metric(
    "accuracy",
    "accuracy",
    "classification",
    sk.accuracy_score,
    higher_is_better=True,
    limits=(0, 1),
    unit="%",
    format=".1%",
    row_losses=lambda truth, predicted: (truth != predicted).astype(float),
)
RMSE = Metric(
    "rmse",
    "RMSE",
    "regression",
    sk.root_mean_squared_error,
    higher_is_better=False,
    row_losses=lambda truth, predicted: (truth.astype(float) - predicted) ** 2,
    is_root=True,
    long_format=".4g",
)
METRICS = {
    metric.name: metric
    for metric in [
        ACCURACY,
        Metric(
            "balanced_accuracy",
            "balanced accuracy",
            "classification",
            _mean_recall,
            higher_is_better=True,
            limits=(0, 1),
            unit="%",
            format=".1%",
            compares_classes=True,
        ),
        Metric(
            "auroc",
            "AUROC",
            "classification",
            sk.roc_auc_score,
            higher_is_better=True,
            needs="probabilities",
            limits=(0, 1),
            format=".2f",
            long_format=".3f",
            listed=False,
            compares_classes=True,
        ),
        Metric(
            "average_precision",
            "average precision",
            "classification",
            sk.average_precision_score,
            higher_is_better=True,
            needs="probabilities",
            limits=(0, 1),
            format=".2f",
            listed=False,
            compares_classes=True,
        ),
        Metric(
            "log_loss",
            "log loss",
            "classification",
            sk.log_loss,
            higher_is_better=False,
            needs="probabilities",
            listed=False,
        ),
        RMSE,
        Metric(
            "mae", "MAE", "regression", sk.mean_absolute_error, higher_is_better=False, listed=False
        ),
    ]
}


def default_metric(task: Task) -> Metric:
    return ACCURACY if task == "classification" else RMSE


def metric_for(task: Task, name: str | None = None) -> Metric:
    """The metric of this name or label, which must suit the task; without a name, the default."""
    if name is None:
        return default_metric(task)
    suitable = {metric.name: metric for metric in METRICS.values() if metric.task == task}
    if (spelt := re.sub("[ -]", "_", name.lower())) not in suitable:
        raise ValueError(f"{name!r} is no metric for {task}. Choose from {', '.join(suitable)}.")
    return suitable[spelt]


def rare_classes(labels: np.ndarray) -> pd.Series:
    """The share of each class that has under a fifth of an even share: of two, under 10%."""
    counts = pd.Series(labels).value_counts(ascending=True)
    return counts[5 * counts * len(counts) < len(labels)] / len(labels)


def listed_metrics(task: Task) -> list[Metric]:
    return [metric for metric in METRICS.values() if metric.task == task and metric.listed]


def scores(task: Task, truth: np.ndarray, predicted: np.ndarray) -> dict[str, float | None]:
    """The score of these predictions by each listed metric."""
    return {metric.name: metric.score(truth, predicted) for metric in listed_metrics(task)}


def class_scores(truth: np.ndarray, predicted: np.ndarray) -> pd.DataFrame:
    """``rows`` and ``accuracy`` for each class in ``truth``, indexed by class."""
    hits = pd.Series(truth == predicted).groupby(truth)
    return pd.DataFrame({"rows": hits.size(), "accuracy": hits.mean()}).rename_axis("class")
