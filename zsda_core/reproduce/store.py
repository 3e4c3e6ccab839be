"""Finished trials on disk, one small file each."""

import json
from pathlib import Path

from zsda_core.experiments.trial import Trial
from zsda_core.experiments.workers import Outcome
from zsda_core.files import write_text


class TrialStore:
    """Outcomes by trial. A file is whole or absent, so several runs may share a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._outcomes: dict[str, Outcome] = {}

    def get(self, trial: Trial) -> Outcome | None:
        """The trial's outcome, or None if it has yet to run or its file is damaged."""
        if trial.key not in self._outcomes:
            try:
                stored = json.loads(self._path(trial).read_text(encoding="utf-8"))
            except (FileNotFoundError, ValueError):
                return None
            self._outcomes[trial.key] = stored["outcome"]
        return self._outcomes[trial.key]

    def put(self, trial: Trial, outcome: Outcome) -> None:
        write_text(self._path(trial), json.dumps({"trial": trial.identity, "outcome": outcome}))

    def _path(self, trial: Trial) -> Path:
        return self.folder / f"{trial.key}.json"
