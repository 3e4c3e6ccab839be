"""Which methods compete on some data, and on which folds. No fold holds a target row."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from zsda_core.experiments.advice.folds import folds_for
from zsda_core.experiments.advice.held_out import HeldOut
from zsda_core.experiments.evaluation import Evaluation, as_text
from zsda_core.experiments.outcomes import Outcome, add_revealed, outcome_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial
from zsda_core.methods.obstacles import DataShape
from zsda_core.metrics import Metric, metric_for, rare_classes
from zsda_core.registry import METHODS, get_method, listed_in


class Contest:
    """Each suitable method on each fold of a split's sources. The parameters are ``advise``'s.

    Attributes
    ----------
    options : dict
        Those of the parameters that were given.
    folds : Folds
    rare : Series
        The shares of the sources' rare classes.
    shown : dict
        For each target whose labels are used, the rows that have them.
    n_labels : int
        How many labels each held-out source gives a method: as many as a typical such target.
    trials, refits : dict
        Each method's trials, one for each fold; and its trial on all the sources.
    costs : dict
        Roughly the seconds that each method takes for one fit.
    aside : dict
        Why each of the other methods takes no part.
    """

    def __init__(
        self,
        split: Split,
        seed: int = 0,
        metric: str | None = None,
        ordered: bool | None = None,
        use_labels: bool | int | None = None,
        methods: Iterable[str] | None = None,
    ) -> None:
        data, self.split, self.seed = split.data, split, seed
        names = listed_in("advice") if methods is None else _simplest_first(methods)
        given = {"seed": seed, "metric": metric, "ordered": ordered, "use_labels": use_labels}
        given["methods"] = None if methods is None else names  # type: ignore[assignment]
        self.options = {name: value for name, value in given.items() if value is not None}

        labels = data.y[split.source_rows]
        self.classes = None if data.classes is None else np.unique(labels)
        if self.classes is not None and len(self.classes) < 2:
            raise ValueError(f"Every source row is of the class {labels[0]}: nothing to learn.")
        self.rare = rare_classes(labels[:0] if self.classes is None else labels)
        self.metric = metric_for(data.task, metric) if metric else usual_metric(split)

        self.shown = self._labels_to_use(use_labels)
        self.n_labels = int(np.median([len(rows) for rows in self.shown.values()] or [0]))
        self.folds = folds_for(split, ordered)
        self.held_out = HeldOut(self.folds.splits, self.classes, self.metric, self.n_labels, seed)
        if not self.held_out.scored_domains:
            raise ValueError(
                f"No held-out source has rows of two classes, which the {self.metric.label} needs. "
                "Add sources, or choose accuracy as the metric."
            )

        names = [n for n in names if METHODS[n].supports(data.task)]
        names = [n for n in names if METHODS[n].sees != "some labels"]
        shape = self._shape()
        self.aside = {name: reason for name in names if (reason := METHODS[name].obstacle(shape))}
        names = [name for name in names if name not in self.aside]
        self.trials = {n: [self.trial(n, fold) for fold in self.folds.splits] for n in names}
        self.costs = {name: METHODS[name].seconds(shape) for name in names}
        self.refits = {name: self.trial(name, split) for name in names}

    def trial(self, name: str, split: Split) -> Trial:
        """A method as advice fits it. One that draws nothing is the same under every seed."""
        method = METHODS[name]
        trial = Trial.of(name, split, self.seed if method.is_random else 0, method.advice_params)
        if self.n_labels and "label vectors" in method.offers:
            return replace(trial, seed=self.seed, revealed=(self.n_labels,))
        return trial

    @property
    def all_trials(self) -> list[Trial]:
        return [trial for trials in self.trials.values() for trial in trials]

    def _labels_to_use(self, wanted: bool | int | None) -> dict[str, np.ndarray]:
        if wanted is not None and wanted < 0:
            raise ValueError(f"The number of labels to use cannot be negative; got {wanted}.")
        data, shown = self.split.data, {}
        for name in self.split.targets:
            rows = data.labelled_rows(name)
            if wanted is None:
                most = len(rows) if 2 * len(rows) <= len(data.rows(name)) else 0
            else:
                most = len(rows) if wanted is True else int(wanted)
            rows = np.random.default_rng(self.seed).permutation(rows)[:most]
            if self.classes is not None:  # no model can answer with a class that the sources lack
                rows = rows[np.isin(data.y[rows], self.classes)]
            if len(rows):
                shown[name] = rows
        return shown

    def _shape(self) -> DataShape:
        split = self.split
        return DataShape(
            n_rows=len(split.source_rows),
            n_features=split.data.X.shape[1],
            n_classes=0 if self.classes is None else len(self.classes),
            n_sources=len(split.sources),
            target_sizes=tuple(len(split.data.rows(name)) for name in split.targets),
            most_held_out=max(len(each.targets) for each in (split, *self.folds.splits)),
        )


def usual_metric(split: Split) -> Metric:
    """Accuracy rewards a model that never predicts a rare class, so that one gets balanced."""
    data = split.data
    is_rare = data.classes is not None and len(rare_classes(data.y[split.source_rows])) > 0
    return metric_for(data.task, "balanced_accuracy" if is_rare else None)


def _simplest_first(names: Iterable[str]) -> list[str]:
    names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    return sorted(names, key=lambda name: get_method(name).listed.get("advice", np.inf))


def score_fold(trial: Trial) -> Outcome:
    def scored(model: Any, found: Evaluation) -> Outcome:
        outcome = outcome_of(found, keeps_all=True)
        add_revealed(trial, model, outcome)
        return outcome

    return _attempt(trial, scored)


def refit(trial: Trial) -> Outcome:
    return _attempt(trial, lambda model, _: {"model": model})


def _attempt(trial: Trial, keep: Callable[[Any, Evaluation], Outcome]) -> Outcome:
    """A method that fails in any way drops out with its cause, and does not stop the others."""
    started = time.perf_counter()
    try:
        model = trial.fit()
        found = trial.evaluate(model)
        _check_answers(found)
        outcome = keep(model, found)
    except ValueError as error:
        outcome = {"error": str(error)}
    except MemoryError:
        outcome = {"error": "It ran out of memory."}
    except (Exception, SystemExit) as error:  # a user's own method may raise anything
        outcome = {"error": f"It raised {type(error).__name__}: {error}"}
    return outcome | {"seconds": time.perf_counter() - started}


def _check_answers(found: Evaluation) -> None:
    """Or a method that answers only the easy rows would win."""
    if found.predicted.shape != found.rows.shape:
        raise ValueError(f"It gave answers of shape {found.predicted.shape}, not one for each row.")
    if found.data.classes is None:
        answered = np.isfinite(found.predicted.astype(float))
    else:
        answered = np.isin(as_text(found.predicted), as_text(found.data.classes))
    if found.probabilities is not None:
        answered &= np.isfinite(found.probabilities.to_numpy()).all(axis=1)
    if n_lacking := np.sum(~answered):
        raise ValueError(f"It gave NaN or no answer for {n_lacking:,} of {len(answered):,} rows.")
