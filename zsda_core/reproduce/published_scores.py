"""The figures that the two papers print, from a file in ``published/`` named by the study's id.

A file has a line for each method and a column for each case, by our names for them. A cell holds
``mean``, ``mean±spread`` or nothing. A method is ``quoted`` if it cannot be run here.
"""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from zsda_core.reproduce.study import Printed, Study

_FOLDER = Path(__file__).with_name("published")


def with_published(study: Study) -> Study:
    """``study`` with its paper's figures, if the paper prints any."""
    path = _FOLDER / f"{study.id}.csv"
    if not path.exists():
        return study
    table = pd.read_csv(path, comment="#", index_col="method", dtype=str)
    is_quoted = table.pop("quoted") == "yes"
    return replace(study, printed=_figures(table[~is_quoted]), quoted=_figures(table[is_quoted]))


def _figures(table: pd.DataFrame) -> Printed:
    return {
        str(method): {str(case): _figure(text) for case, text in line.dropna().items()}
        for method, line in table.iterrows()
    }


def _figure(text: str) -> tuple[float, float | None]:
    mean, _, spread = text.partition("±")
    return float(mean), float(spread) if spread else None
