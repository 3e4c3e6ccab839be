"""A close look at a few target rows: their labels step by step, and their nearest sources."""

from typing import Any

import numpy as np
import pandas as pd

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.split import Split
from zsda_core.figures import capls_rows
from zsda_core.figures.clouds import row_names
from zsda_core.figures.images import has_images
from zsda_core.figures.parts import Chart, Part, Table, Text
from zsda_core.inspection.capls_recording import Recording, nearest_sources
from zsda_core.views.cache import figure, hover_images, shared
from zsda_core.views.capls.charts import PLAYER
from zsda_core.views.capls.settings import ROWS_A_PAGE, CaplsSettings
from zsda_core.visible import visible

_N_NEIGHBOURS = 7


def in_question(settings: CaplsSettings, run: Recording) -> tuple[np.ndarray, Text]:
    """The picked rows or, with none, those that changed most; and a line that says which."""
    if picked := settings.picked:
        words = (
            f"**{len(picked):,} picked.** What if they were corrected, or banned from selection?"
        )
        return np.array(picked), Text(words, small=True)
    words = "These rows changed label most often. Click or lasso others in the picture."
    return run.history.most_restless(run.drawn.target, ROWS_A_PAGE), Text(words, small=True)


def on_page(rows: np.ndarray, settings: CaplsSettings) -> np.ndarray:
    start = ((settings.rows_page or 1) - 1) * ROWS_A_PAGE
    return rows[start : start + ROWS_A_PAGE]


def named(split: Split, name: str) -> list[int]:
    """The target rows that have this id or, if the data have no ids, this number."""
    rows = split.target_rows
    return list(rows[np.isin(row_names(split.data, rows), [name, f"row {name}"])].tolist())


def first_and_last(split: Split) -> str:
    return " … ".join(map(visible, row_names(split.data, split.target_rows[[0, -1]])))


def true_labels(data: DomainDataset, run: Recording, rows: np.ndarray) -> dict[int, Any]:
    """For those of ``rows`` that have a label which the model knows, as the model spells it."""
    known = {label: label for label in run.model.classes_.tolist()}
    rows = rows[data.labelled[rows]]
    pairs = zip(rows.tolist(), data.y[rows].tolist(), strict=True)
    return {row: known[label] for row, label in pairs if label in known}


def histories(data: DomainDataset, run: Recording, rows: np.ndarray) -> list[Part]:
    lanes, height = figure(capls_rows.row_histories, data, run, rows), 70 + 42 * len(rows)
    label = "The pseudo-label and the confidence of the picked rows at each step"
    note = "Height is confidence. A mark is filled once selected, and named where it changes."
    return [
        Chart(lanes, "row-histories", label, height, str(rows), PLAYER, hover_images(data, rows)),
        Text(note, small=True),
    ]


@shared
def neighbours(split: Split, run: Recording, rows: np.ndarray) -> list[Part]:
    """As images, or else as a table."""
    data = split.data
    nearest = nearest_sources(run.model.subspace_, data, rows, split.source_rows, _N_NEIGHBOURS)
    label = "Each row, and to its right its nearest source rows at the last step, with true labels"
    note = Text(f"{label}.", small=True)
    if has_images(data):
        images = capls_rows.neighbours(data, rows, nearest).to_json()
        return [Chart(images, "neighbours", label, 40 + 55 * len(rows), str(rows)), note]

    def described(row: int) -> str:
        (name,) = row_names(data, np.array([row]))
        return visible(f"{name}: {data.y[row] if data.labelled[row] else 'unlabelled'}")

    columns = ["target row", *(f"nearest {i + 1}" for i in range(nearest.shape[1]))]
    table = pd.DataFrame(np.column_stack([rows, nearest]), columns=columns).map(described)
    return [Table(table, shows_index=False), note]
