"""Phrases in Markdown that several views use. A user's names stay plain text in them."""

import re
from collections.abc import Iterable
from typing import Any

from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.split import Split
from zsda_core.metrics import ACCURACY, Interval, Metric, accuracy_interval
from zsda_core.registry import METHODS
from zsda_core.visible import visible


def plain(text: object) -> str:
    """``text`` for any place that reads Markdown, which then shows it as typed."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", visible(" ".join(str(text).split())))
    # Links, icons and emoji are found after escapes are undone; a word joiner breaks them up.
    return re.sub(r"(\\:(?=\S)|\\@|(?<=www)\\\.)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def listed(names: Iterable[object], most: int = 6) -> str:
    """Names as one plain phrase."""
    shown = [plain(name) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def method_label(name: str) -> str:
    return METHODS[name].label


def interval_remark(found: Evaluation) -> str:
    """A quiet remark to follow a sentence about the score."""
    return _remark(found.metric, found.interval, found.auroc) if found.interval else ""


def _remark(metric: Metric, ends: Interval, auroc: float | None = None) -> str:
    area = "" if auroc is None else f", AUROC {auroc:.2f}"
    low, high = map(metric.text, ends)
    return f" :small[:gray[95% interval {low} to {high}{area}]]"


def accuracy_remark(accuracy: float, split: Split) -> str:
    """``interval_remark`` for an accuracy on the split's labelled held-out rows."""
    n_rows = len(split.data.labelled_rows(split.targets))
    return _remark(ACCURACY, accuracy_interval(accuracy, n_rows))


def accuracy_text(scores: Any) -> str:
    """In bold, with the mean over classes beside it where that is at least a point away."""
    accuracy, balanced = scores["accuracy"], scores["balanced_accuracy"]
    differs = abs(accuracy - balanced) >= 0.01
    return f"**{accuracy:.1%}** (balanced {balanced:.1%})" if differs else f"**{accuracy:.1%}**"
