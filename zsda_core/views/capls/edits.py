"""A visitor's corrections and bans of pseudo-labels."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures.clouds import row_names
from zsda_core.figures.parts import Fold, Table
from zsda_core.inspection.capls_recording import Branch, Recording
from zsda_core.views.link import within
from zsda_core.visible import visible


def parse_rows(texts: Iterable[str], target_rows: np.ndarray) -> list[int]:
    """Rows of the data set. Raises ValueError unless they are all the target's."""
    rows = [int(text) for text in dict.fromkeys(texts) if text]
    if not np.isin(rows, target_rows).all():
        raise ValueError(rows)
    return rows


@dataclass(frozen=True)
class Edits:
    """The ``step`` after which they apply, and the rows by their place in the data set."""

    step: int = 0
    corrections: dict[int, Any] = field(default_factory=dict)
    banned: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.corrections or self.banned)

    @property
    def texts(self) -> list[str]:
        """As a state file holds them: the step, "row=label" for a correction, "row" for a ban."""
        corrected = [f"{row}={label}" for row, label in sorted(self.corrections.items())]
        return [str(self.step), *corrected, *map(str, self.banned)] if self else []

    @classmethod
    def parse(cls, texts: list[str], run: Recording) -> "Edits":
        """Raises ValueError or KeyError for a row or a label that ``run`` does not have."""
        step, *rest = texts
        labels = {str(label): label for label in run.model.classes_.tolist()}
        named = dict(text.split("=", 1) for text in rest if "=" in text)
        rows = parse_rows(named, run.history.rows)
        corrections = {row: labels[name] for row, name in zip(rows, named.values(), strict=True)}
        banned = parse_rows([text for text in rest if "=" not in text], run.history.rows)
        return cls(within(0, 1000)([step])).banning(banned).correcting(corrections)

    def correcting(self, labels: dict[int, Any]) -> "Edits":
        """A row's newest edit replaces its earlier one, here and in ``banning``."""
        banned = tuple(row for row in self.banned if row not in labels)
        return Edits(self.step, self.corrections | labels, banned)

    def banning(self, rows: list[int]) -> "Edits":
        banned = {*self.banned, *rows}
        kept = {row: label for row, label in self.corrections.items() if row not in banned}
        return Edits(self.step, kept, tuple(sorted(banned)))

    def branch(self, trunk: Recording) -> Branch:
        """A ``Branch`` counts rows from the start of the target."""
        corrected = trunk.history.places(np.array(list(self.corrections))).tolist()
        banned = trunk.history.places(np.array(self.banned)).tolist()
        labels = dict(zip(corrected, self.corrections.values(), strict=True))
        return Branch(min(self.step, trunk.last_fork), {}, labels, banned)

    def listing(self, data: DomainDataset) -> Fold:
        rows = np.array([*self.corrections, *self.banned])
        made = [f"corrected to {label}" for label in self.corrections.values()]
        made += ["banned"] * len(self.banned)
        columns = {"row": row_names(data, rows), "domain": data.domain[rows], "edit": made}
        table = Table(pd.DataFrame(columns).map(visible), shows_index=False)
        return Fold(f"Your edits: {len(rows):,}", [table])
