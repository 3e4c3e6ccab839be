"""What if: branches from a run (the trunk), under another rule or after a visitor's edits."""

from collections.abc import Iterator, Mapping, Sequence

from zsda_core.experiments.split import Split
from zsda_core.figures import capls_curves
from zsda_core.figures.parts import Chart
from zsda_core.inspection.capls_recording import Branch, Recording, record_branch
from zsda_core.views.cache import figure
from zsda_core.views.capls.charts import PLAYER
from zsda_core.views.capls.edits import Edits
from zsda_core.views.capls.findings import edits_note
from zsda_core.views.subspace.flattening import Flattening
from zsda_core.words import percent

ORIGINAL, EDITED = "original", "edited"
LABELS = {
    ORIGINAL: "original run",
    EDITED: "your edits",
    "all": "all rows at once",
    "global": "one global cut-off",
    "none": "no selection",
    "lda-paper": "LDA for SLPP",
    "lda": "LDA with a ridge for SLPP",
}
# Each rule is a value for this setting of the estimator.
_RULES = {
    "all": "selection",
    "global": "selection",
    "none": "selection",
    "lda-paper": "projection",
    "lda": "projection",
}


def other_rules(trunk: Recording) -> list[str]:
    own = trunk.model.get_params()
    return [rule for rule, setting in _RULES.items() if own[setting] != rule]


def planned(trunk: Recording, edits: Edits, step: int, rules: Sequence[str]) -> dict[str, Branch]:
    """The branches to take, by their key in ``LABELS``."""
    plans = {rule: Branch(step, {_RULES[rule]: rule}) for rule in rules}
    return {EDITED: edits.branch(trunk), **plans} if edits else plans


def recordings(
    split: Split, trunk: Recording, plan: Branch, way: Flattening
) -> Iterator[Recording]:
    """The branch so far, after each step. ``trunk`` must be over."""
    yield from record_branch(trunk, plan, split, way.lay_out)


def comparison(trunk: Recording, runs: Mapping[str, Recording | None]) -> Chart:
    """``runs`` has None for a branch that has yet to take a step."""
    named = {LABELS[name] + edits_note(run): run for name, run in runs.items() if run}
    picture, label = figure(capls_curves.comparison, trunk, named), "The run beside its branches"
    return Chart(picture, "comparison", label, 250, str(list(named)), PLAYER)


def ending(run: Recording | None) -> str:
    """How a run or a branch ends, in a few words."""
    if run is None or len(run.history) < run.n_steps:
        return "not finished"
    last = run.history.progress.iloc[-1]
    if run.history.scored:
        return percent(last["accuracy"]) + edits_note(run)
    return f"{percent(last['departed'])} changed{edits_note(run)}"
