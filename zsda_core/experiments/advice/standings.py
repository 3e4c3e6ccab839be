"""A contest's results so far: each finished method's outputs, and the choice among them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from zsda_core.experiments.advice.contest import Contest
from zsda_core.experiments.advice.held_out import Assessment
from zsda_core.experiments.advice.offsets import NO_SHRINKAGE, Shrinkage
from zsda_core.experiments.advice.ranking import LABELS_MEAN, Ranking, is_clearly_behind
from zsda_core.experiments.outcomes import Outcome
from zsda_core.experiments.trial import Trial
from zsda_core.registry import METHODS

# The first fits are so quick that they time little but overhead, and so must not set the pace.
_PRIOR_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Entry:
    """A method as it competes, with its ``outputs`` for the held-out rows.

    Given labels, it corrects its ``plain`` outputs by an offset with this ``shrinkage``, or else it
    ``infers`` its domain vector from them.
    """

    method: str
    label: str
    plain: np.ndarray
    outputs: np.ndarray
    shrinkage: Shrinkage | None = None
    infers: bool = False

    @property
    def uses_labels(self) -> bool:
        return self.infers or self.shrinkage is not None


class Standings:
    """Give it each trial's outcome, as the trial ends."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.outcomes: dict[Trial, Outcome] = {}
        self.entries: dict[str, Entry] = {}
        self._failures: dict[str, str] = {}
        self._assessed: dict[frozenset[str], Assessment] = {}

    def add(self, trial: Trial, outcome: Outcome) -> None:
        self.outcomes[trial], name = outcome, trial.name
        if "error" in outcome:
            where = "all the sources" if trial is self.contest.refits[name] else "a fold"
            self.drop(name, f"It failed on {where}. {outcome['error']}")
        elif name not in self.entries and name not in self._failures:
            trials = self.contest.trials[name]
            if all(each in self.outcomes for each in trials):
                self._enter(name, trials)

    def drop(self, method: str, reason: str) -> None:
        self._failures.setdefault(method, reason)
        self.entries = {name: e for name, e in self.entries.items() if e.method != method}

    def _enter(self, name: str, trials: list[Trial]) -> None:
        held_out = self.contest.held_out
        plain = held_out.outputs(trials, self.outcomes)
        self.entries[name] = entry = Entry(name, METHODS[name].label, plain, plain)
        if not np.isfinite(self.assess([name]).losses).all():
            self.drop(name, f"Its {held_out.metric.label} was not finite in every domain.")
        elif self.contest.n_labels:
            self._enter_with_labels(entry, trials)

    def _enter_with_labels(self, entry: Entry, trials: list[Trial]) -> None:
        """The method uses the labels unless that clearly harms it, and in the simplest way that is
        not clearly behind.
        """
        held_out, name, metric = self.contest.held_out, entry.method, self.contest.metric
        without = self.assess([name])
        (given, assessed), *others = (
            (way, held_out.assess(way.outputs)) for way in self._ways(entry, trials)
        )
        for way, its_own in others:
            if is_clearly_behind(metric, assessed.losses, its_own.losses):
                given, assessed = way, its_own
        if not is_clearly_behind(metric, assessed.losses, without.losses):
            self.entries[name], self._assessed[frozenset([name])] = given, assessed
        if name == "constant":
            label = "The labels' mean" if held_out.classes is None else "The labels' shares"
            outputs = held_out.with_offsets(entry.plain, NO_SHRINKAGE)
            self.entries[LABELS_MEAN] = Entry(name, label, entry.plain, outputs, NO_SHRINKAGE)

    def _ways(self, entry: Entry, trials: list[Trial]) -> Iterator[Entry]:
        """Those in which a method can use the labels. The constant, a control, gets no slope."""
        held_out = self.contest.held_out
        if trials[0].revealed:
            outputs = held_out.outputs(trials, self.outcomes, with_labels=True)
            yield replace(entry, outputs=outputs, infers=True)
            return
        shrinkages = held_out.shrinkages(entry.plain)
        for shrinkage in shrinkages[:1] if entry.method == "constant" else shrinkages:
            label = f"{entry.label} + {'offset' if shrinkage.slopes is None else 'slopes'}"
            outputs = held_out.with_offsets(entry.plain, shrinkage)
            yield replace(entry, label=label, outputs=outputs, shrinkage=shrinkage)

    def assess(self, names: Sequence[str]) -> Assessment:
        """One entry, or the average of several, cross-validated as itself."""
        if (key := frozenset(names)) not in self._assessed:
            outputs = np.mean([self.entries[name].outputs for name in sorted(names)], axis=0)
            self._assessed[key] = self.contest.held_out.assess(outputs)
        return self._assessed[key]

    def assess_without_labels(self, names: Sequence[str]) -> Assessment:
        if not any(self.entries[name].uses_labels for name in names):
            return self.assess(names)
        outputs = np.mean([self.entries[name].plain for name in names], axis=0)
        return self.contest.held_out.assess(outputs)

    def ranking(self) -> Ranking:
        """Of the methods that have finished every fold. Raises ValueError if there is none."""
        names = [name for name in (LABELS_MEAN, *self.contest.trials) if name in self.entries]
        if not names:
            reasons = [f"{name}: {why}" for name, why in self.aside.items()]
            raise ValueError(" ".join(["No method can be ranked.", *reasons[:2]]))
        losses = pd.DataFrame({name: self.assess([name]).losses for name in names})
        return Ranking(losses, self.contest.metric, lambda names: self.assess(names).losses)

    def waiting(self, methods: Iterable[str] | None = None) -> list[Trial]:
        """The folds' trials that have yet to run: those of these methods, or else of all."""
        trials = self.contest.trials
        names = [name for name in methods or trials if name not in self._failures]
        return [trial for name in names for trial in trials[name] if trial not in self.outcomes]

    def seconds_left(self, methods: Iterable[str] | None = None) -> float | None:
        """For one worker: the declared costs, scaled by what the finished fits took."""
        costs = self.contest.costs
        timed = [(trial, o["seconds"]) for trial, o in self.outcomes.items() if "seconds" in o]
        if not timed:
            return None
        taken, declared = np.sum([(seconds, costs[trial.name]) for trial, seconds in timed], axis=0)
        pace = (taken + _PRIOR_SECONDS) / (declared + _PRIOR_SECONDS)
        latest = {trial.name: seconds for trial, seconds in timed}
        waiting = self.waiting(methods)
        return float(sum(latest.get(trial.name, pace * costs[trial.name]) for trial in waiting))

    @property
    def aside(self) -> dict[str, str]:
        """Why each method that is not ranked is not."""
        unranked = [name for name in self.contest.trials if name not in self.entries]
        reasons = {name: self._failures.get(name, "It had not finished.") for name in unranked}
        return reasons | self.contest.aside
