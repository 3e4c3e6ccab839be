"""The tabs of the CAPLS page that explain the current step."""

from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.capls import inspector, stepping
from pages.parts.common import live
from zsda_core.experiments.split import Split
from zsda_core.figures import curves
from zsda_core.inspection.recording import PHASES, Recording
from zsda_core.views.cache import figure
from zsda_core.visible import visible

_SELECTIONS = {
    "class": (
        "In each class $c$, take the most confident share $t/T$ of the $n_c$ rows labelled so.",
        r"|S_c| = \lceil n_c \, t / T \rceil",
    ),
    "global": (
        "Take the most confident share $t/T$ of all $n$ target rows, whatever their class.",
        r"|S| = \lceil n \, t / T \rceil",
    ),
    "all": ("Take all $n$ target rows at once.", "|S| = n"),
    "none": ("Take no target row.", "|S| = 0"),
}
_REFITS = {
    "slpp": (
        "With the sources and those rows as $X$, find the directions $p$ that keep each class "
        "tight and the rows spread (Eq.&nbsp;5). $L$ and $D$ record which rows share a label.",
        r"X D X^\top p = \lambda \, (X L X^\top + I) \, p",
    ),
    "lda-paper": (
        "From the sources and those rows, find the directions $p$ with the most scatter between "
        "classes, $S_b$, for the total scatter, $S_t$.",
        r"S_b \, p = \lambda \, S_t \, p",
    ),
    "lda": (
        "From the sources and those rows, find the directions $p$ with the most scatter between "
        "classes, $S_b$, for the scatter within them, $S_w$. The ridge $I$ is not in the paper.",
        r"S_b \, p = \lambda \, (S_w + I) \, p",
    ),
}
_RELABEL = (
    r"Give each target row $z$ the class of the nearest source mean $\bar z_c$ (Eq.&nbsp;9). Its "
    "confidence is the largest $q_c$ (Eq.&nbsp;11).",
    r"q_c = e^{-\|z - \bar z_c\|} \Big/ \textstyle\sum_k e^{-\|z - \bar z_k\|}",
)
_STRUCTURED = " The centres of the target's own clusters compete with the means."
# The player names the phase in its caption, so the browser alone can light up its card.
_LIT = """
.st-key-card-{0} {{ border-left: 4px solid #8884; padding: 4px 8px 8px 12px; gap: 0; }}
.st-key-card-{0} .katex-display {{ padding-top: 4px; }}
.stMain:has(.zsda-player [aria-valuetext*=", {0}:"]) .st-key-card-{0} {{
  border-color: #3f90da; background: #3f90da22;
}}
"""


def accuracy(recording: Recording) -> None:
    live.show(stepping.accuracy(recording, 300))
    if recording.history.scored:
        st.caption(
            "The broken curves score the pseudo-labels that each step selected and those that it "
            "left out. CAPLS works while the selected ones are the more often right."
        )
    else:
        st.caption("With no labels to score, watch whether the changes die down.")


def _rules(model: Any) -> list[tuple[str, str]]:
    """The words and the equation of each phase."""
    relabel = _RELABEL
    if model.labelling == "structured":
        relabel = (_RELABEL[0] + _STRUCTURED, _RELABEL[1])
    return [_SELECTIONS[model.selection], _REFITS[model.projection], relabel]


def phases(trunk: Recording, followed: Recording) -> None:
    """A branch runs under the trunk's rules as far as its fork, and then under its own."""
    fork = followed.model.branched_at_
    st.html(f"<style>{''.join(map(_LIT.format, PHASES))}</style>")
    for phase, old, new in zip(PHASES, _rules(trunk.model), _rules(followed.model), strict=True):
        rules = {"": new}
        if fork and old != new:
            rules = {f", up to step {fork}": old, f", from step {fork + 1}": new}
        with st.container(key=f"card-{phase}"):
            for steps, (words, equation) in rules.items():
                st.markdown(f"**{phase.capitalize()}{steps}.** {words}")
                st.latex(equation)
    st.caption(
        "While this tab is open, the player moves one phase at a time. Equation numbers are "
        "those of Wang, Bu and Breckon's paper."
    )


def confidence(split: Split, recording: Recording) -> None:
    live.show(stepping.confidences(split, recording), on_rows=inspector.picker(split))
    st.caption(
        "What this step chose from. Confidence says how much nearer a row is to its class mean "
        "than to the others: it ranks rows, and is no probability. Rows from the cut-off up are "
        "selected."
    )


def flips(recording: Recording) -> None:
    by_step, commonest = (
        figure(draw, recording) for draw in (curves.flips_by_step, curves.commonest_flips)
    )
    live.chart(by_step, "flips", "Changed pseudo-labels at each step", 200, player="step")
    live.chart(commonest, "flip-pairs", "This step's commonest changes", 200, player="step")
    st.caption(
        "A flip is a pseudo-label that differs from the step before's: for the better if it is "
        "now right, and for the worse if it was."
    )


def confusion(recording: Recording) -> None:
    history = recording.history
    drawing = figure(curves.confusion, recording)
    live.chart(drawing, "confusion", "The confusion matrix of this step", 400, player="step")
    if not history.scored:
        st.caption("With no labels, this counts where the rows of each first guess have gone.")
        return
    st.caption("Each cell counts a true class's rows with one pseudo-label. The diagonal is right.")
    first, last = history.class_scores(0), history.class_scores(-1)
    shares = {"step 0": first["accuracy"], f"step {len(history) - 1}": last["accuracy"]}
    st.markdown("**Accuracy by class**")
    st.dataframe(
        pd.DataFrame({"rows": last["rows"], **shares}).rename(index=visible),
        column_config={name: st.column_config.NumberColumn(format="percent") for name in shares},
    )
