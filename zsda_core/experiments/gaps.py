"""Whether one method is really ahead of another, judged row by row on the same held-out rows."""

import numpy as np
import pandas as pd
from scipy import stats

from zsda_core.experiments.evaluation import Evaluation
from zsda_core.task import Task


def row_losses(found: Evaluation) -> np.ndarray:
    """For each labelled row: 1 for a wrong class and 0 for the right one, or the squared error."""
    known = found.data.labelled[found.rows]
    truth, predicted = found.data.y[found.rows[known]], found.predicted[known]
    if found.data.task == "regression":
        return np.asarray((predicted - truth) ** 2, dtype=float)
    return np.asarray(predicted != truth, dtype=float)


def gap(losses: np.ndarray, best: np.ndarray, task: Task) -> tuple[float, float, float]:
    """How far ``losses`` is behind ``best``, with the ends of a paired 95% interval.

    In points of accuracy, or in RMSE.
    """
    differences = losses - best
    margin = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    means = differences.mean() + np.array([0, -margin, margin])
    if task == "classification":
        middle, low, high = 100 * means
    else:
        middle, low, high = np.sqrt(np.maximum(best.mean() + means, 0)) - np.sqrt(best.mean())
    return float(middle), float(low), float(high)


def verdicts(losses: dict[str, np.ndarray], task: Task) -> list[str]:
    """Sentences on who leads, from each method's ``row_losses``."""
    ranked = sorted(losses, key=lambda method: losses[method].mean())
    if len(ranked) < 2 or len(best := losses[ranked[0]]) < 2:
        return []
    form, unit = (".1f", " points") if task == "classification" else (".3g", "")
    groups: dict[str, list[str]] = {"Too close to call": [], "Behind": []}
    for method in ranked[1:]:
        middle, low, high = (format(x, form) for x in gap(losses[method], best, task))
        group = "Behind" if float(low) > 0 else "Too close to call"
        groups[group].append(f"{method}, by {middle}{unit} ({low} to {high})")
    return [
        f"{ranked[0]} does best on these {len(best):,} rows.",
        *(f"{group}: {'; '.join(methods)}." for group, methods in groups.items() if methods),
        "In brackets are 95% intervals over the rows. Another domain may rank them otherwise.",
    ]


def domain_losses(found: Evaluation) -> dict[str, float]:
    """The mean of ``row_losses`` in each domain that has labels."""
    domains = found.data.domain[found.rows[found.data.labelled[found.rows]]]
    return dict(pd.Series(row_losses(found)).groupby(domains).mean().to_dict())
