"""The three phases of a step, each in words and as an equation."""

from zsda_core.figures.parts import Part, Text
from zsda_core.inspection.capls_recording import PHASES, Recording
from zsda_core.methods.protocols import SteppedModel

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


def _rules(model: SteppedModel) -> list[tuple[str, str]]:
    """The words and the equation of each phase."""
    words, equation = _RELABEL
    if model.labelling == "structured":
        words += _STRUCTURED
    return [_SELECTIONS[model.selection], _REFITS[model.projection], (words, equation)]


def _card(title: str, words: str, equation: str) -> list[Part]:
    return [Text(f"**{title}.** {words}"), Text(f"$$\n{equation}\n$$")]


def cards(trunk: Recording, followed: Recording) -> dict[str, list[Part]]:
    """By phase. A branch has the trunk's rules as far as its fork, and then its own."""
    fork, found = followed.model.branched_at_, {}
    for phase, old, new in zip(PHASES, _rules(trunk.model), _rules(followed.model), strict=True):
        title = phase.capitalize()
        if fork and old != new:
            found[phase] = _card(f"{title}, up to step {fork}", *old)
            found[phase] += _card(f"{title}, from step {fork + 1}", *new)
        else:
            found[phase] = _card(title, *new)
    return found
