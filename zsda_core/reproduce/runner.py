"""Run the trials that some studies still lack, and make their tables."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import run_trials
from zsda_core.reproduce.benchmark_data import MissingDataError
from zsda_core.reproduce.result_tables import Table
from zsda_core.reproduce.study import Slot, Study
from zsda_core.reproduce.summary import check_validated, summarise
from zsda_core.reproduce.trials import TrialStore, run_trial


@dataclass(frozen=True)
class Progress:
    """The trial that has just ended, and a guess at the time that the others will take."""

    trial: Trial
    done: int
    total: int
    seconds_left: float


class Reproduction:
    """Some studies, their data, and the folder in which their trials are kept.

    ``load`` gives the data set of a name, or raises ``MissingDataError``.

    Attributes
    ----------
    missing : dict
        For each data set that is not at hand, how to get it.
    trials : list of Trial
        The distinct trials, first seeds first, so that a run cut short has every table begun.
    """

    def __init__(
        self, studies: Sequence[Study], load: Callable[[str], DomainDataset], folder: Path
    ) -> None:
        self.studies, self.store = studies, TrialStore(folder)
        self.missing: dict[str, str] = {}
        self._data: dict[str, DomainDataset] = {}
        for name in dict.fromkeys(name for study in studies for name in study.data_names):
            try:
                self._data[name] = load(name)
            except MissingDataError as error:
                self.missing[name] = str(error)
        self._slots: list[list[Slot]] = [
            [] if self._lacks(study) else list(study.slots(*map(self._data.get, study.data_names)))
            for study in studies
        ]
        wanted = (trial for slots in self._slots for slot in slots for trial in slot.candidates)
        self.trials = sorted({t.key: t for t in wanted}.values(), key=lambda trial: trial.seed)

    def pending(self) -> list[Trial]:
        return [trial for trial in self.trials if self.store.get(trial) is None]

    def run(self, jobs: int = 1, scheduler: str | None = None) -> Iterator[Progress]:
        """Run the pending trials, storing each as it ends."""
        pending = self.pending()
        clock, rivals = Clock(pending), self._rival_keys()
        failures = []
        with closing(run_trials(run_trial, pending, jobs, scheduler)) as finished:
            for done, (trial, outcome) in enumerate(finished, start=1):
                if "error" in outcome:
                    failures.append(f"{trial}: {outcome['error']}")
                    continue
                self.store.put(trial, outcome)
                if trial.key in rivals:
                    check_validated(outcome)
                yield Progress(trial, done, len(pending), clock.left(trial, outcome["seconds"]))
        if failures:
            raise ValueError(" ".join([*failures, "The other trials are stored."]))

    def tables(self) -> list[Table]:
        """A table for each study, from the trials stored so far."""
        return [self._table(*pair) for pair in zip(self.studies, self._slots, strict=True)]

    def _rival_keys(self) -> set[str]:
        """The keys of the trials between which source validation must choose."""
        slots = (slot for slots in self._slots for slot in slots)
        choices = (slot for slot in slots if len(slot.candidates) > 1 and not slot.combines)
        return {trial.key for slot in choices for trial in slot.candidates}

    def _lacks(self, study: Study) -> list[str]:
        return [self.missing[name] for name in study.data_names if name in self.missing]

    def _table(self, study: Study, slots: list[Slot]) -> Table:
        table = summarise(study, slots, self.store.get)
        if lacks := self._lacks(study):
            return replace(table, notes=[*table.notes, *lacks])
        used = (self._data[name] for name in study.data_names)
        return replace(table, data={data.name: _describe(data) for data in used})


def _describe(data: DomainDataset) -> dict[str, int | str]:
    return {
        "rows": data.X.shape[0],
        "features": data.X.shape[1],
        "domains": len(data.domain_names),
        "fingerprint": data.fingerprint,
    }


class Clock:
    """Time left. A trial is taken to cost what its method has so far cost on its data."""

    def __init__(self, pending: Sequence[Trial], now: Callable[[], float] = time.monotonic) -> None:
        self._now, self._started = now, now()
        self._waiting = Counter((trial.data, trial.name) for trial in pending)
        self._costs: dict[tuple[DomainDataset, str], list[float]] = {}

    def left(self, ended: Trial, seconds: float) -> float:
        self._waiting[ended.data, ended.name] -= 1
        self._costs.setdefault((ended.data, ended.name), []).append(seconds)
        means = {kind: sum(costs) / len(costs) for kind, costs in self._costs.items()}
        typical = sum(means.values()) / len(means)
        ahead = sum(count * means.get(kind, typical) for kind, count in self._waiting.items())
        # Work done per second of the clock accounts for any number of workers.
        return ahead * (self._now() - self._started) / sum(map(sum, self._costs.values()))
