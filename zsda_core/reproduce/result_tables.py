"""Tables of figures, and the results file that holds them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from zsda_core.files import write_text
from zsda_core.metrics import METRICS

FORMAT = 1
MEAN = "Mean"

Chart = Literal["points", "curve", "posteriors", "signs"]

# What a table's figures may be, if they are not scores by one of ``METRICS``.
_OTHER_HEADINGS = {
    "correlation": "Rank correlation",
    "coverage": "Within the range (%)",
    "range": "RMSE",
    "share": "Share (%)",
    "sign": "Accuracy from 0 to 1, and the signs",
}


@dataclass(frozen=True)
class Cell:
    """One method on one case: what was measured here, what the paper prints, or both.

    ``values`` holds a figure per seed, and ``chosen`` the settings that won on source validation.
    ``p_value`` is that of a paired t-test against the case's best method, and ``best`` says that
    this method is that one or cannot be told from it.
    """

    case: str
    method: str
    mean: float | None = None
    spread: float | None = None
    values: list[float] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)
    p_value: float | None = None
    best: bool = False
    paper: float | None = None
    paper_spread: float | None = None


@dataclass(frozen=True)
class Table:
    """One study's figures, with all that it takes to repeat them.

    ``notes`` are known before the run, and ``findings`` are read off the figures. ``quoted`` names
    the methods that only the paper ran.
    """

    id: str
    title: str
    metric: str
    case_label: str
    cells: list[Cell]
    chart: Chart = "points"
    spread: str = ""
    quoted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    posteriors: list[dict[str, Any]] = field(default_factory=list)
    seeds: list[int] = field(default_factory=list)
    settings: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    data: dict[str, dict[str, int | str]] = field(default_factory=dict)
    command: str = ""
    quick: bool = False
    versions: dict[str, list[str]] = field(default_factory=dict)

    @property
    def experiment(self) -> str:
        return self.id.partition("/")[0]

    @property
    def heading(self) -> str:
        """What the figures are, with their unit."""
        if self.metric in _OTHER_HEADINGS:
            return _OTHER_HEADINGS[self.metric]
        metric = METRICS[self.metric]
        label = metric.label[0].upper() + metric.label[1:]
        return f"{label} ({metric.unit})" if metric.unit else label

    @property
    def measured(self) -> bool:
        return any(cell.mean is not None for cell in self.cells)

    @property
    def cases(self) -> list[str]:
        return list(dict.fromkeys(cell.case for cell in self.cells))

    @property
    def methods(self) -> list[str]:
        """The methods that can be run here, in order."""
        return list(dict.fromkeys(c.method for c in self.cells if c.method not in self.quoted))

    def cell(self, case: str, method: str) -> Cell:
        """An empty cell where there is no figure."""
        found = (cell for cell in self.cells if (cell.case, cell.method) == (case, method))
        return next(found, Cell(case, method))


def read_results(path: Path) -> list[Table]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
        return [
            Table(**table | {"cells": [Cell(**cell) for cell in table["cells"]]})
            for table in stored["tables"]
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path} is not a results file of this version of zsda ({error}). "
            "Move it away, or choose another folder."
        ) from error


def write_results(tables: list[Table], path: Path) -> None:
    stored = [asdict(table) | {"cells": [_filled(c) for c in table.cells]} for table in tables]
    text = json.dumps({"format": FORMAT, "tables": stored}, indent=1, ensure_ascii=False)
    write_text(path, text + "\n")


def _filled(cell: Cell) -> dict[str, Any]:
    return {key: value for key, value in asdict(cell).items() if value not in (None, [])}
