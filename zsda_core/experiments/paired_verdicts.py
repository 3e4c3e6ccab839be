"""Whether one method is really ahead of another, judged on the same held-out rows or groups."""

import numpy as np

from zsda_core.experiments.intervals import left_out_means, margin
from zsda_core.metrics import Metric
from zsda_core.nn.rows import group_numbers
from zsda_core.words import in_digits


def gap(
    losses: np.ndarray, best: np.ndarray, metric: Metric, groups: np.ndarray | None = None
) -> tuple[float, float, float]:
    """How far ``losses`` is behind ``best``, in the metric's unit, and a paired 95% interval."""
    differences = losses - best
    reach = margin(left_out_means(differences, group_numbers(groups, len(best))))
    extra_losses = differences.mean() + np.array([0, -reach, reach])
    if metric.is_root:
        gaps = np.sqrt(np.maximum(best.mean() + extra_losses, 0)) - np.sqrt(best.mean())
    else:
        gaps = metric.scale * extra_losses
    middle, low, high = gaps.tolist()
    return middle, low, high


def verdicts(
    losses: dict[str, np.ndarray], metric: Metric, groups: np.ndarray | None = None
) -> list[str]:
    """Sentences on who leads, from each method's loss on each row."""
    ranked = sorted(losses, key=lambda method: losses[method].mean())
    if len(ranked) < 2 or len(best := losses[ranked[0]]) < 2:
        return []
    lead = f"{ranked[0]} does best on these {len(best):,} rows."
    n_groups = group_numbers(groups, len(best)).max() + 1
    if n_groups == 1:
        return [lead, "They are all of one group, so whether that is chance cannot be known."]
    units = "the rows" if groups is None else f"their {n_groups:,} groups"
    form, unit = (".1f", " points") if metric.unit == "%" else (metric.format, "")
    judged: dict[str, list[str]] = {"Too close to call": [], "Behind": []}
    for method in ranked[1:]:
        middle, low, high = (in_digits(x, form) for x in gap(losses[method], best, metric, groups))
        # Judged as it is printed, so that an interval "from 0.0" is never called behind.
        verdict = "Behind" if float(low.replace(",", "")) > 0 else "Too close to call"
        judged[verdict].append(f"{method}, by {middle}{unit} ({low} to {high})")
    return [
        lead,
        *(f"{verdict}: {'; '.join(methods)}." for verdict, methods in judged.items() if methods),
        f"In brackets are 95% intervals over {units}. Another domain may rank them otherwise.",
    ]
