"""Whether one method is really ahead of another, judged row by row on the same held-out rows."""

import numpy as np
from scipy import stats

from zsda_core.metrics import (
    Metric,
)


def gap(losses: np.ndarray, best: np.ndarray, metric: Metric) -> tuple[float, float, float]:
    """How far ``losses`` is behind ``best``, in the metric's unit, and a paired 95% interval."""
    differences = losses - best
    margin = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    extra_losses = differences.mean() + np.array([0, -margin, margin])
    if metric.is_root:
        gaps = np.sqrt(np.maximum(best.mean() + extra_losses, 0)) - np.sqrt(best.mean())
    else:
        gaps = metric.scale * extra_losses
    middle, low, high = gaps.tolist()
    return middle, low, high


def verdicts(losses: dict[str, np.ndarray], metric: Metric) -> list[str]:
    """Sentences on who leads, from each method's loss on each row."""
    ranked = sorted(losses, key=lambda method: losses[method].mean())
    if len(ranked) < 2 or len(best := losses[ranked[0]]) < 2:
        return []
    form, unit = (".1f", " points") if metric.unit == "%" else (metric.format, "")
    groups: dict[str, list[str]] = {"Too close to call": [], "Behind": []}
    for method in ranked[1:]:
        middle, low, high = (format(x, form) for x in gap(losses[method], best, metric))
        group = "Behind" if float(low) > 0 else "Too close to call"
        groups[group].append(f"{method}, by {middle}{unit} ({low} to {high})")
    return [
        f"{ranked[0]} does best on these {len(best):,} rows.",
        *(f"{group}: {'; '.join(methods)}." for group, methods in groups.items() if methods),
        "In brackets are 95% intervals over the rows. Another domain may rank them otherwise.",
    ]
