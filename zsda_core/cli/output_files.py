"""The files that ``zsda run``, ``zsda predict`` and ``zsda advise`` write."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zsda_core.cli.terminal import tell
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments import exports
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.trial import Trial
from zsda_core.files import write_text
from zsda_core.methods.model_files import save_model
from zsda_core.methods.protocols import Model, can_be_saved, has_steps, has_vectors, rows_notice


@dataclass(frozen=True)
class Outputs:
    save: Path | None = None
    predictions: Path | None = None
    vectors: Path | None = None
    history: Path | None = None
    script: Path | None = None

    def check(self, model: Model | None, targets: Sequence[str]) -> None:
        """Refuse now what would fail after the training."""
        if self.save and not can_be_saved(model):
            raise ValueError(
                "A model file holds no code, so --save cannot hold a method of your own or of "
                "another library. --script writes a few lines that fit it again."
            )
        if self.vectors and not has_vectors(model):
            raise ValueError("--vectors needs a method with domain vectors, such as latent.")
        if self.history and not has_steps(model):
            raise ValueError("--history needs a method with steps, such as capls.")
        if self.predictions and not targets:
            raise ValueError("--predictions needs rows to predict: name a --target.")

    def write(
        self,
        model: Model,
        data: DomainDataset,
        targets: Sequence[str],
        rows: np.ndarray | None = None,
    ) -> None:
        """The predictions are for ``rows``, by default all of the targets'."""
        if self.save:
            save_model(model, self.save)
            if notice := rows_notice(model):
                tell(f"Note: {notice}")
        if self.predictions:
            table = exports.predictions_table(model, data, targets, rows)
            table = exports.explain_ids(table, data)
            write_text(self.predictions, exports.to_csv(table))
        if self.vectors:
            write_text(self.vectors, exports.to_csv(exports.vectors_table(model, data)))
        if self.history:
            table = exports.explain_ids(exports.history_table(model, data, targets), data)
            write_text(self.history, exports.to_csv(table))

    def write_script(self, trial: Trial) -> None:
        if self.script:
            write_text(self.script, script_for(trial, with_paths=True))
