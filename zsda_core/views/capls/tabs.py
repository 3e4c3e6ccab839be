"""The tabs that score and count the current step: Accuracy, Confidence, Flips and Confusion."""

import pandas as pd

from zsda_core.figures import capls_curves
from zsda_core.figures.parts import Chart, Part, Text
from zsda_core.inspection.capls_recording import Recording
from zsda_core.views.cache import figure
from zsda_core.views.capls import charts
from zsda_core.views.capls.charts import PLAYER
from zsda_core.visible import visible

CONFIDENCE_NOTE = Text(
    "What this step chose from. Confidence says how much nearer a row is to its class mean than to "
    "the others: it ranks rows, and is no probability. Rows from the cut-off up are selected.",
    small=True,
)


def accuracy(run: Recording) -> list[Part]:
    note = "With no labels to score, watch whether the changes die down."
    if run.history.scored:
        note = (
            "The broken curves score the pseudo-labels that each step selected and those that it "
            "left out. CAPLS works while the selected ones are the more often right."
        )
    return [charts.accuracy(run, 300), Text(note, small=True)]


def flips(run: Recording) -> list[Part]:
    by_step, commonest = (
        figure(capls_curves.flips_by_step, run),
        figure(capls_curves.commonest_flips, run),
    )
    note = (
        "A flip is a pseudo-label that differs from the step before's: for the better if it is "
        "now right, and for the worse if it was."
    )
    return [
        Chart(by_step, "flips", "Changed pseudo-labels at each step", 200, player=PLAYER),
        Chart(commonest, "flip-pairs", "This step's commonest changes", 200, player=PLAYER),
        Text(note, small=True),
    ]


def confusion(run: Recording) -> list[Part]:
    note = "With no labels, this counts where the rows of each first guess have gone."
    if run.history.scored:
        note = "Each cell counts a true class's rows with one pseudo-label. The diagonal is right."
    matrix, label = figure(capls_curves.confusion, run), "The confusion matrix of this step"
    return [Chart(matrix, "confusion", label, 400, player=PLAYER), Text(note, small=True)]


def class_accuracies(run: Recording) -> pd.DataFrame:
    """For each class: its number of ``rows``, then its accuracy at the first and the last step."""
    first, last = run.history.class_scores(0), run.history.class_scores(-1)
    shares = {"step 0": first["accuracy"], f"step {len(run.history) - 1}": last["accuracy"]}
    return pd.DataFrame({"rows": last["rows"], **shares}).rename(index=visible)
