"""What a score is. To add a metric, add an entry to ``METRICS``."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import metrics as sk

from zsda_core.task import Task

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
    needs : "predictions" or "probabilities"
        Which answers ``function`` takes.
    unit : "%" or ""
        A score in "%" is held as a share from 0 to 1, and two of them differ by points.
    format : str
        How to print a score. Python and Plotly both read it.
    listed : bool
        Whether every result gives this score. If not, it is asked for by name.
    interval_function : callable, optional
        A 95% interval, from the truth and the predictions.
    stacked_function : callable, optional
        ``function`` for a stack of predictions, a row per model. It only saves time.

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
    unit: Literal["%", ""] = ""
    format: str = ".3g"
    listed: bool = True
    interval_function: Callable[[np.ndarray, np.ndarray], Interval] | None = None
    stacked_function: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None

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
        if table is None or table.shape[1] < 2 or set(truth) != set(table.columns):
            return None
        is_class, chances = truth[:, None] == table.columns.to_numpy(), table.to_numpy()
        if table.shape[1] == 2:  # As in scikit-learn, the second class is the positive one.
            is_class, chances = is_class[:, 1], chances[:, 1]
        return float(self.function(is_class, chances))

    def score_each(self, truth: np.ndarray, stack: np.ndarray) -> np.ndarray:
        """The scores of many models, from predictions of shape (n_models, n_rows)."""
        if self.stacked_function is not None:
            return self.stacked_function(truth, stack)
        return np.array([self.score(truth, predicted) for predicted in stack], dtype=float)

    def interval(self, truth: np.ndarray, predicted: np.ndarray) -> Interval | None:
        """A 95% interval: how well these rows measure these domains, not how another would do."""
        if self.interval_function is None or len(truth) < 2:
            return None
        return self.interval_function(truth, predicted)

    def text(self, score: float | None) -> str:
        return "no labels" if score is None else format(score, self.format)

    @property
    def scale(self) -> int:
        """What turns a score into a number of its unit."""
        return 100 if self.unit == "%" else 1

    @property
    def limits(self) -> Interval | None:
        """The range of an axis that shows every possible score, if there is one."""
        return (0, 1) if self.unit == "%" else None

    @property
    def brief_format(self) -> str:
        """For ticks, and for labels on bars."""
        return ".0%" if self.unit == "%" else ".2f"


def accuracy_interval(accuracy: float, n_rows: int) -> Interval:
    """Wilson's interval."""
    low, high = stats.binomtest(round(accuracy * n_rows), n_rows).proportion_ci(method="wilson")
    return float(low), float(high)


def _rmse_interval(truth: np.ndarray, predicted: np.ndarray) -> Interval:
    """Student's interval, on the squared errors."""
    squares = (truth.astype(float) - predicted) ** 2
    margin = stats.t.ppf(0.975, len(squares) - 1) * stats.sem(squares)
    low, high = np.sqrt([max(squares.mean() - margin, 0), squares.mean() + margin])
    return float(low), float(high)


def _mean_recall(truth: np.ndarray, predicted: np.ndarray) -> float:
    """``balanced_accuracy_score``, without its warning of a predicted class that no row has."""
    return float(sk.recall_score(truth, predicted, labels=np.unique(truth), average="macro"))


ACCURACY = Metric(
    "accuracy",
    "accuracy",
    "classification",
    sk.accuracy_score,
    higher_is_better=True,
    unit="%",
    format=".1%",
    interval_function=lambda truth, y: accuracy_interval(np.mean(truth == y), len(truth)),
    stacked_function=lambda truth, stack: np.mean(truth == stack, axis=1),
)
RMSE = Metric(
    "rmse",
    "RMSE",
    "regression",
    sk.root_mean_squared_error,
    higher_is_better=False,
    interval_function=_rmse_interval,
    stacked_function=lambda truth, stack: np.mean((truth.astype(float) - stack) ** 2, 1) ** 0.5,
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
            unit="%",
            format=".1%",
        ),
        Metric(
            "auroc",
            "AUROC",
            "classification",
            sk.roc_auc_score,
            higher_is_better=True,
            needs="probabilities",
            format=".2f",
            listed=False,
        ),
        Metric(
            "average_precision",
            "average precision",
            "classification",
            sk.average_precision_score,
            higher_is_better=True,
            needs="probabilities",
            format=".2f",
            listed=False,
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
    """The metric of this name, which must suit the task; without a name, the default."""
    if name is None:
        return default_metric(task)
    suitable = [metric.name for metric in METRICS.values() if metric.task == task]
    if name not in suitable:
        raise ValueError(f"{name!r} is no metric for {task}. Choose from {', '.join(suitable)}.")
    return METRICS[name]


def listed_metrics(task: Task) -> list[Metric]:
    return [metric for metric in METRICS.values() if metric.task == task and metric.listed]


def scores(task: Task, truth: np.ndarray, predicted: np.ndarray) -> dict[str, float | None]:
    """The score of these predictions by each listed metric."""
    return {metric.name: metric.score(truth, predicted) for metric in listed_metrics(task)}


def class_scores(truth: np.ndarray, predicted: np.ndarray) -> pd.DataFrame:
    """``rows`` and ``accuracy`` for each class in ``truth``, indexed by class."""
    hits = pd.Series(truth == predicted).groupby(truth)
    return pd.DataFrame({"rows": hits.size(), "accuracy": hits.mean()}).rename_axis("class")


def main_metric(task: Task) -> str:
    return default_metric(task).name


def score(task: Task, truth: np.ndarray, predicted: np.ndarray) -> float | None:
    return default_metric(task).score(truth, predicted)


def interval(task: Task, truth: np.ndarray, predicted: np.ndarray) -> Interval | None:
    return default_metric(task).interval(truth, predicted)


def score_text(task: Task, score: float | None) -> str:
    return default_metric(task).text(score)
