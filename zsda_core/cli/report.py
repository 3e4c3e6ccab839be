"""A fitted model's scores on some rows, as JSON or as lines and tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.cli.terminal import show, show_json, show_table, tell
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.options import listing
from zsda_core.experiments import metrics
from zsda_core.experiments.exports import predictions_table
from zsda_core.experiments.run import Evaluation, as_text, validation_warning
from zsda_core.experiments.zero_shot import ZeroShotResult

_ZERO_SHOT_SCORES = ("known_accuracy", "unseen_accuracy", "harmonic_mean")
_SCORES = ("accuracy", "balanced_accuracy", "rmse", *_ZERO_SHOT_SCORES)


@dataclass
class Outcome:
    """``rows`` are the rows of ``targets`` that are predicted: all, or the zero-shot test half."""

    model: Any
    data: DomainDataset
    targets: list[str]
    rows: np.ndarray
    zero_shot: ZeroShotResult | None = None

    @property
    def has_labels(self) -> bool:
        return bool(self.data.labelled[self.rows].any())

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return predictions_table(self.model, self.data, self.targets, self.rows)

    def _pairs(self, domain: str | None = None) -> tuple[np.ndarray, np.ndarray]:
        if not self.has_labels:
            return np.empty(0), np.empty(0)
        part = slice(None) if domain is None else self.data.domain[self.rows] == domain
        predicted = self.predictions["predicted"].to_numpy()[part]
        truth, predicted = Evaluation(self.data, self.rows[part], predicted).labelled_pairs
        return (
            (truth, predicted)
            if self.data.task == "regression"
            else (as_text(truth), as_text(predicted))
        )

    def scores(self) -> dict[str, Any]:
        found = metrics.scores(self.data.task, *self._pairs())
        if self.zero_shot:
            found |= {name: getattr(self.zero_shot, name) for name in _ZERO_SHOT_SCORES}
        return found

    def report(self) -> dict[str, Any]:
        found = {"n_rows": len(self.rows), **self.scores()}
        found["preprocessing"] = self.model.preprocessor_.kind
        found["per_domain"] = {
            name: metrics.scores(self.data.task, *self._pairs(name)) for name in self.targets
        }
        if self.data.task == "classification":
            found["per_class"] = metrics.class_scores(*self._pairs()).to_dict("index")
        if self.zero_shot:
            found["known"] = self.zero_shot.known.tolist()
        return found | {"warnings": self._warnings()}

    def _warnings(self) -> list[str]:
        warnings = []
        if seen := [name for name in self.targets if name in self.model.source_domains_]:
            warnings.append(f"The model was trained on {listing(seen)}, which is not held out.")
        if warning := validation_warning(self.model):
            warnings.append(warning)
        if self.data.task == "classification":
            present = as_text(np.unique(self.data.y[self.data.labelled_rows(self.targets)]))
            if len(new := np.setdiff1d(present, as_text(self.model.classes_))):
                fate = "are not scored" if self.zero_shot else "count as errors"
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
    names = [name for name in _SCORES if report.get(name) is not None]
    say(f"Targets: {targets}. Preprocessing: {report['preprocessing']}.")
    for result in filter(None, (report, report.get("baseline"))):
        scores = ", ".join(f"{name.replace('_', ' ')} {_figure(name, result)}" for name in names)
        say(f"{result['method']}: {scores or 'no target labels to score'}")
    if aside or not names:
        return
    if len(report["targets"]) > 1:
        domains = report["per_domain"].items()
        show_table(("domain", names[0]), ((d, _figure(names[0], row)) for d, row in domains))
    if classes := report.get("per_class"):
        rows = ((name, row["rows"], _figure("accuracy", row)) for name, row in classes.items())
        show_table(("class", "rows", "accuracy"), rows)


def _figure(name: str, scores: dict[str, Any]) -> str:
    if pd.isna(value := scores[name]):
        return "-"
    return f"{value:.4g}" if name == "rmse" else f"{value:.1%}"
