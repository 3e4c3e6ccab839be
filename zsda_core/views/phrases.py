"""Phrases in Markdown that several views use. A user's names stay plain text in them."""

import re
from collections.abc import Iterable
from typing import Any

from zsda_core.experiments.evaluation import Evaluation
from zsda_core.metrics import Metric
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


def interval_remark(found: Evaluation, metric: Metric | None = None) -> str:
    """A quiet remark to follow a sentence about the score, by ``metric`` or the default one."""
    metric = metric or found.metric
    if (ends := found.interval_by(metric.name)) is None:
        return ""
    low, high = map(metric.text, ends)
    over = "" if found.groups is None else " over groups"
    auroc = None if metric.name == "auroc" else found.auroc
    area = "" if auroc is None else f", AUROC {auroc:.2f}"
    return f" :small[:gray[95% interval {low} to {high}{over}{area}]]"


def accuracy_text(scores: Any) -> str:
    """In bold, with the mean over classes beside it where that is at least a point away."""
    accuracy, balanced = scores["accuracy"], scores["balanced_accuracy"]
    differs = abs(accuracy - balanced) >= 0.01
    return f"**{accuracy:.1%}** (balanced {balanced:.1%})" if differs else f"**{accuracy:.1%}**"
