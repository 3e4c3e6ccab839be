"""A fitted model's scores on some rows, as JSON or as lines and tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.cli.terminal import show, show_json, show_table, tell
from zsda_core.experiments.evaluation import Evaluation, as_text, validation_warning
from zsda_core.experiments.known_classes import ZeroShotResult
from zsda_core.experiments.later_rows import prediction_warnings
from zsda_core.latent.collapse import collapse_warning
from zsda_core.methods.protocols import Model, has_subspace, has_vectors
from zsda_core.metrics import ACCURACY, METRICS, class_scores
from zsda_core.nn.rows import group_numbers
from zsda_core.words import in_digits, listing

# Further scores under the zero-shot condition. Each is an accuracy.
_ZERO_SHOT_SCORES = ("known_accuracy", "unseen_accuracy", "harmonic_mean")


def scores_of(found: Evaluation) -> dict[str, Any]:
    """The scores, with a 95% interval for the first of them, and the AUROC for two classes."""
    low, high = found.interval or (None, None)
    scores: dict[str, Any] = found.scores | {"interval": {"low": low, "high": high}}
    return scores if (auroc := found.auroc) is None else scores | {"auroc": auroc}


def scores_text(scores: dict[str, Any]) -> str:
    names = _names_in(scores)
    parts = [f"{name.replace('_', ' ')} {_figure(name, scores[name])}" for name in names]
    if parts and (ends := _interval(names[0], scores)):
        parts[0] += f" (95% interval {ends})"
    return ", ".join(parts) or "no target labels to score"


def report_of(model: Model, found: Evaluation, targets: Sequence[str]) -> dict[str, Any]:
    report: dict[str, Any] = {"n_rows": len(found.rows), **scores_of(found)}
    if found.groups is not None:
        report["n_groups"] = len(np.unique(group_numbers(found.groups, len(found.groups))))
    report["preprocessing"] = model.preprocessor_.kind
    if has_subspace(model):
        report["centring"] = model.centring_
    report["per_domain"] = {name: scores_of(found.within(name)) for name in targets}
    if found.data.task == "classification":
        per_class = class_scores(*map(as_text, found.labelled_pairs))
        report["per_class"] = per_class.to_dict("index")
    if isinstance(found, ZeroShotResult):
        report["known"] = found.known.tolist()
    return report | {"warnings": _warnings(model, found, targets)}


def _warnings(model: Model, found: Evaluation, targets: Sequence[str]) -> list[str]:
    data = found.data
    warnings = prediction_warnings(model, data, targets)
    if seen := [name for name in targets if name in model.source_domains_]:
        warnings.append(f"The model was trained on {listing(seen)}, which is not held out.")
    if warning := validation_warning(model):
        warnings.append(warning)
    if has_vectors(model) and (warning := collapse_warning(model.source_posterior_)):
        warnings.append(warning)
    if hasattr(model, "classes_"):
        present = as_text(np.unique(data.y[data.labelled_rows(targets)]))
        if len(new := np.setdiff1d(present, as_text(model.classes_))):
            fate = "are not scored" if isinstance(found, ZeroShotResult) else "count as errors"
            warnings.append(
                f"The sources lack the target's classes {listing(new)}: no model can predict "
                f"them, and their rows {fate}."
            )
    return warnings


def show_report(report: dict[str, Any], as_json: bool, aside: bool = False) -> None:
    """With ``aside``, standard output is taken, and only the scores go to standard error."""
    for warning in report["warnings"]:
        tell(f"Warning: {warning}")
    if as_json:
        show_json(report)
        return
    say = tell if aside else show
    targets = listing(report["targets"]) or "none"
    names = _names_in(report)
    say(f"Targets: {targets}. Preprocessing: {report['preprocessing']}.")
    if report.get("centring") == "balanced":
        say("Centred as if the classes were equally large. The paper's way: --set centring=paper.")
    for result in filter(None, (report, report.get("baseline"))):
        say(f"{result['method']}: {scores_text(result)}")
    if (n_groups := report.get("n_groups")) and names:
        say(
            f"Intervals count the {n_groups:,} groups, not the rows."
            if n_groups > 1
            else "These rows are all of one group, which gives no interval."
        )
    if aside or not names:
        return
    if len(report["targets"]) > 1:
        main, domains = names[0], report["per_domain"].items()
        lines = ((d, _figure(main, row[main]), _interval(main, row)) for d, row in domains)
        show_table(("domain", main, "95% interval"), lines)
    if classes := report.get("per_class"):
        rows = (
            (name, row["rows"], _figure("accuracy", row["accuracy"]))
            for name, row in classes.items()
        )
        show_table(("class", "rows", "accuracy"), rows)


def _names_in(scores: dict[str, Any]) -> list[str]:
    return [name for name in (*METRICS, *_ZERO_SHOT_SCORES) if scores.get(name) is not None]


def _interval(name: str, scores: dict[str, Any]) -> str:
    low, high = scores["interval"].values()
    return "" if low is None else f"{_figure(name, low)} to {_figure(name, high)}"


def _figure(name: str, value: float | None) -> str:
    if value is None or pd.isna(value):
        return "-"
    metric = METRICS.get(name, ACCURACY)
    return in_digits(value, metric.long_format or metric.format)
