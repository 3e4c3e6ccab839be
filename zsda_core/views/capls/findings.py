"""What a run comes to, in words."""

from zsda_core.experiments.evaluation import Evaluation
from zsda_core.experiments.split import Split
from zsda_core.experiments.warning import capls_warning
from zsda_core.figures.parts import Finding, Notice, Part
from zsda_core.inspection.capls_recording import Recording
from zsda_core.views.cache import shared
from zsda_core.views.phrases import accuracy_text, interval_remark
from zsda_core.words import percent


@shared
def finding(split: Split, run: Recording) -> Finding:
    """The latest step's score beside its baseline, and beside any help that it had."""
    step, last = len(run.history) - 1, run.history.progress.iloc[-1]
    if run.history.scored:
        old, new = accuracy_text(run.baseline), accuracy_text(last)
        line = f"Accuracy goes from {old} for source-only SLPP to {new} at step {step}."
        predicted = run.history.classes[run.history.labels[-1]]
        line += interval_remark(Evaluation(None, split.data, run.history.rows, predicted))
    else:
        line = (
            f"**No target labels to score against.** By step {step}, {percent(last['departed'])} "
            "of the pseudo-labels differ from the first guesses."
        )
    if run.model.branched_at_ is not None:
        line += f" :orange-badge[Branch after step {run.model.branched_at_}{edits_note(run)}]"
    return Finding(
        line,
        "Balanced accuracy is the mean of the classes' accuracies, so that a large class "
        "cannot hide the others. Held-out labels only score: the fit never reads them.",
    )


def edits_note(run: Recording) -> str:
    """Such as ", with 3 corrected and 1 banned", or nothing."""
    masks = {"corrected": run.history.corrected[-1], "banned": run.history.banned[-1]}
    counts = [f"{mask.sum():,} {name}" for name, mask in masks.items() if mask.any()]
    return f", with {' and '.join(counts)}" if counts else ""


def sign_of_trouble(run: Recording) -> list[Part]:
    """A warning, if too many pseudo-labels have changed."""
    if warning := capls_warning(run.model):
        return [Notice(f"**A sign of trouble that needs no labels.** {warning}", warns=True)]
    return []
