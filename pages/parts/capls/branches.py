"""What if: branches from a CAPLS run, under another rule or after a visitor's edits."""

from collections.abc import Iterator

import streamlit as st

from pages.parts.capls import edits, stepping
from pages.parts.common import controls, live
from pages.parts.runtime import jobs, state
from pages.parts.subspace.flat import PCA, Flattening
from zsda_core.experiments.split import Split
from zsda_core.figures import curves
from zsda_core.inspection.recording import Branch, Recording, record_branch
from zsda_core.views.cache import figure
from zsda_core.words import percent

ORIGINAL, EDITED = "original", "edited"
NAMES = {
    ORIGINAL: "original run",
    EDITED: "your edits",
    "all": "all rows at once",
    "global": "one global cut-off",
    "none": "no selection",
    "lda-paper": "LDA for SLPP",
    "lda": "LDA with a ridge for SLPP",
}
# For a branch whose curve alone is shown.
_QUICK = Flattening(PCA)
_RULES = {
    "all": {"selection": "all"},
    "global": {"selection": "global"},
    "none": {"selection": "none"},
    "lda-paper": {"projection": "lda-paper"},
    "lda": {"projection": "lda"},
}


def _rules(trunk: Recording) -> list[str]:
    """Those that differ from the run's own."""
    own = trunk.model.get_params().items()
    return [name for name, params in _RULES.items() if not params.items() <= own]


def planned(split: Split, trunk: Recording) -> dict[str, Branch]:
    """The branches that the settings ask for, by their key in ``NAMES``."""
    made = edits.arrive(split, trunk)
    step = state.read(
        "branch", _usual_fork(split, trunk), controls.within(0, trunk.last_fork), split
    )
    parse = controls.one_of(_rules(trunk))
    rules = state.read("rules", ["all"], lambda texts: [parse([text]) for text in texts if text])
    plans = {name: Branch(step, _RULES[name]) for name in rules}
    return {EDITED: made.branch(trunk), **plans} if made else plans


def _usual_fork(split: Split, trunk: Recording) -> int:
    return min(edits.read(split, trunk).step, trunk.last_fork)


def _usual_run(plans: dict[str, Branch]) -> str:
    return EDITED if EDITED in plans else ORIGINAL


def followed(split: Split, plans: dict[str, Branch]) -> str:
    """The run that the picture and the other tabs show."""
    return state.read("follow", _usual_run(plans), controls.one_of([ORIGINAL, *plans]), split)


def _record(split: Split, trunk: Recording, branch: Branch, way: Flattening) -> Iterator[Recording]:
    yield from record_branch(trunk, branch, split, way.view)


def run(
    split: Split, trunk: Recording, name: str, branch: Branch, way: Flattening
) -> tuple[Recording | None, bool]:
    """A branch so far, and whether it is over. ``trunk`` must be over."""
    return jobs.run(
        f"branch-{name}", f"Branching: {NAMES[name]}", _record, split, trunk, branch, way
    )


def panel(
    split: Split, trunk: Recording, plans: dict[str, Branch], running: dict[str, Recording | None]
) -> None:
    """Controls and the comparison. ``running`` holds any branch that the page has asked for."""

    def move_edits() -> None:
        edits.move_to_step(split, trunk, st.session_state["set-branch"])
        state.forget(["branch"] if EDITED in plans else [])

    left, right = st.columns([2, 3])
    with left:
        controls.number(
            "Branch after step",
            "branch",
            0,
            trunk.last_fork,
            _usual_fork(split, trunk),
            st.slider if trunk.last_fork else st.number_input,
            under=split,
            then=move_edits,
            help="A branch shares the run up to this step, and then goes its own way.",
        )
    with right:
        controls.choices(
            "Under other rules",
            "rules",
            _rules(trunk),
            ["all"],
            format_func=NAMES.get,
            placeholder="None",
            wrap=True,
            help="The paper selects a growing share of each class. Try all rows from the start, "
            "one cut-off for all classes, no target rows at all, or LDA, the classic projection "
            "that separates classes, in place of SLPP.",
        )
    with st.container():
        runs = {
            name: running[name] if name in running else run(split, trunk, name, plan, _QUICK)[0]
            for name, plan in plans.items()
        }
    named = {
        NAMES[name] + stepping.edits_note(found): found for name, found in runs.items() if found
    }
    drawing = figure(curves.comparison, trunk, named)
    live.chart(drawing, "comparison", "The run beside its branches", 250, str([*named]), "step")
    everything = {ORIGINAL: trunk, **runs}
    controls.choice(
        "The picture and the other tabs follow",
        "follow",
        list(everything),
        _usual_run(plans),
        widget=st.radio,
        under=split,
        format_func=NAMES.get,
        captions=[_outcome(found) for found in everything.values()],
        horizontal=True,
    )
    edits.panel(split, trunk)


def _outcome(recording: Recording | None) -> str:
    if recording is None or len(recording.history) < recording.n_steps:
        return "not finished"
    last = recording.history.progress.iloc[-1]
    changed = f"{percent(last['departed'])} changed"
    score = percent(last["accuracy"]) if recording.history.scored else changed
    return score + stepping.edits_note(recording)
