"""The rows that some folds hold out, and what any outputs for them are worth.

Outputs have a row for each of ``HeldOut.rows``, and a column for each class or one of numbers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zsda_core.experiments.advice import calibration
from zsda_core.experiments.advice.calibration import Calibration
from zsda_core.experiments.advice.offsets import MOST_SLOPES, Shrinkage, corrected
from zsda_core.experiments.evaluation import as_text
from zsda_core.experiments.few_labels import set_aside
from zsda_core.experiments.outcomes import Outcome, answers_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.metrics import ACCURACY, Metric, class_scores

_THRESHOLD_PARTS = 4


@dataclass(frozen=True, eq=False)
class Assessment:
    """The loss in each held-out domain, each class's recall, and the calibration to go on with."""

    losses: pd.Series
    calibration: Calibration
    recalls: pd.Series | None


class HeldOut:
    """The labelled rows of the folds' targets. Each domain gives up to ``n_labels`` labels away.

    Attributes
    ----------
    rows, domains, visits : array
        Each row's number in the data, its domain, and a number for that domain in that fold.
    scored : array of bool
        False where a label was given away.
    truth : array
        The numbers, or the places in ``classes``, of the scored rows.
    is_pooled : bool
        Whether a fold's domains are scored as one, since most are of one class.
    """

    def __init__(
        self,
        folds: Sequence[Split],
        classes: np.ndarray | None,
        metric: Metric,
        n_labels: int = 0,
        seed: int = 0,
    ) -> None:
        data, self.classes, self.metric = folds[0].data, classes, metric
        by_fold = [data.labelled_rows(fold.targets) for fold in folds]
        self.rows = np.concatenate(by_fold)
        self.domains, labels = data.domain[self.rows], data.y[self.rows]
        fold = np.repeat(range(len(folds)), list(map(len, by_fold)))
        self.visits = pd.factorize(pd.MultiIndex.from_arrays([fold, self.domains]))[0]
        self.scored = np.ones(len(self.rows), bool)
        if n_labels:
            given = [set_aside(data, name, n_labels, seed) for name in np.unique(self.domains)]
            self.scored = ~np.isin(self.rows, np.concatenate(given))
        self._X, self._ideal = data.X, as_outputs(labels, classes)
        truth = labels.astype(float) if classes is None else pd.Index(classes).get_indexer(labels)
        self.truth = truth[self.scored]
        visits = self.visits[self.scored]
        self._weights = 1 / np.bincount(visits)[visits]

        self._units = self._scorable(visits, self.domains[self.scored])
        self.is_pooled = metric.compares_classes and not self._has_most_of_the_rarest()
        if self.is_pooled:
            self._units = self._scorable(fold[self.scored], fold[self.scored])

    def _scorable(self, keys: np.ndarray, names: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """The name and the places of each set of rows to which the metric can give a score."""
        return [
            (str(names[places[0]]), places)
            for places in pd.Series(keys).groupby(keys).indices.values()
            if not self.metric.compares_classes or np.ptp(self.truth[places]) > 0
        ]

    def _has_most_of_the_rarest(self) -> bool:
        is_rarest = self.truth == pd.Series(self.truth).value_counts().idxmin()
        return bool(2 * sum(is_rarest[places].sum() for _, places in self._units) > is_rarest.sum())

    @property
    def scored_domains(self) -> set[str]:
        return {name for name, _ in self._units}

    def outputs(
        self, trials: Sequence[Trial], outcomes: Mapping[Trial, Outcome], with_labels: bool = False
    ) -> np.ndarray:
        """Those that each fold's trial kept; or those that it gave once it had seen the labels."""
        parts = []
        for trial in trials:
            answers = answers_of(trial, outcomes[trial])
            kept = answers.get("probabilities")
            if with_labels:
                kept = answers[f"with_{trial.revealed[0]}_labels"]
            if kept is None:
                kept = as_outputs(answers["predicted"], self.classes)
            elif self.classes is not None:  # a fold's sources may lack a class
                table = pd.DataFrame(kept, columns=answers["classes"])
                kept = table.reindex(columns=as_text(self.classes), fill_value=0).to_numpy()
            parts.append(kept[trial.data.labelled[answers["rows"]]])
        return np.concatenate(parts)

    def shrinkages(self, outputs: np.ndarray) -> list[Shrinkage]:
        """For an offset; and, of numbers in a narrow table, for an offset and slopes."""
        residuals = self._ideal - outputs
        plain = Shrinkage.of(residuals, self.visits)
        if self.classes is not None or self._X.shape[1] > MOST_SLOPES:
            return [plain]
        return [plain, plain.with_slopes(self._X[self.rows], residuals, self.visits)]

    def with_offsets(self, outputs: np.ndarray, shrinkage: Shrinkage) -> np.ndarray:
        """Corrected, in each domain, by the labels that it gave away."""
        found = outputs.copy()
        for places in pd.Series(self.visits).groupby(self.visits).indices.values():
            if len(given := np.flatnonzero(~self.scored[places])):
                own, X = outputs[places], self._X[self.rows[places]]
                correction = shrinkage.correction(own, self._ideal[places[given]], X, given)
                found[places] = corrected(own, X, correction)
        return found

    def assess(self, outputs: np.ndarray) -> Assessment:
        """Calibrate on these outputs, and score them as calibrated."""
        outputs, truth, weights = outputs[self.scored], self.truth, self._weights
        domains = self.domains[self.scored]
        if self.classes is None:
            margins = calibration.row_margins(truth - outputs[:, 0], domains, weights)
            return Assessment(self.losses(outputs[:, 0]), Calibration(margins=margins), None)
        scaling = calibration.fit_scaling(outputs, truth, domains, weights)
        probabilities = calibration.calibrated(outputs, *scaling)
        thresholds = np.full(len(self.classes), 1 / len(self.classes))
        predicted = calibration.decide(probabilities, thresholds)
        if self.metric != ACCURACY:
            thresholds = calibration.balanced_thresholds(probabilities, truth, weights)
            predicted = self._decide_by_the_others(probabilities)
        recalls = class_scores(truth, predicted)["accuracy"].rename("recall")
        recalls.index = pd.Index(as_text(self.classes[recalls.index]), name="class")
        losses = self.losses(predicted, probabilities)
        return Assessment(losses, Calibration(scaling, thresholds), recalls)

    def _decide_by_the_others(self, probabilities: np.ndarray) -> np.ndarray:
        """A threshold flatters the rows that chose it, so each domain gets one from others."""
        part = np.unique(self.domains[self.scored], return_inverse=True)[1] % _THRESHOLD_PARTS
        predicted = np.empty(len(part), int)
        for number in np.unique(part):
            own = part == number
            others = own if own.all() else ~own
            thresholds = calibration.balanced_thresholds(
                probabilities[others], self.truth[others], self._weights[others]
            )
            predicted[own] = calibration.decide(probabilities[own], thresholds)
        return predicted

    def losses(self, predicted: np.ndarray, probabilities: np.ndarray | None = None) -> pd.Series:
        """The loss of the scored rows' predictions in each domain, once for each of its folds."""
        metric, losses = self.metric, []
        for _, places in self._units:
            pair = self.truth[places], predicted[places]
            if metric.row_losses:
                losses.append(metric.row_losses(*pair).mean())
                continue
            table = None if probabilities is None else pd.DataFrame(probabilities[places])
            score = metric.score(*pair, table)
            losses.append(np.nan if score is None else metric.loss(score))
        return pd.Series(losses, [name for name, _ in self._units], dtype=float)


def as_outputs(labels: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
    """The outputs of a model that is sure of these labels."""
    if classes is None:
        return labels.astype(float)[:, None]
    return np.asarray(as_text(labels)[:, None] == as_text(classes), dtype=np.float32)
