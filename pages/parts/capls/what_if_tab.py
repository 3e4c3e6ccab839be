"""The "What if" tab: the jobs and controls of branches, and the visitor's stored edits."""

from dataclasses import replace

import streamlit as st

from pages.parts.common import drawing, widgets
from pages.parts.runtime import jobs, state
from pages.parts.runtime.work import Work
from zsda_core.experiments.split import Split
from zsda_core.inspection.capls_recording import Recording
from zsda_core.views.capls import branches
from zsda_core.views.capls.branches import LABELS
from zsda_core.views.capls.edits import Edits
from zsda_core.views.capls.settings import CaplsSettings
from zsda_core.views.subspace.flattening import PCA, Flattening


def work_on(split: Split) -> Work:
    return Work.on("edits", split)


def read_edits(split: Split, run: Recording) -> Edits:
    return work_on(split).read(Edits(), lambda texts: Edits.parse(texts, run))


def run_branch(
    settings: CaplsSettings, trunk: Recording, name: str, way: Flattening
) -> tuple[Recording | None, bool]:
    """A branch so far, and whether it is over."""
    split, plan, doing = settings.domains.split, settings.plans[name], f"Branching: {LABELS[name]}"
    return jobs.run(f"branch-{name}", doing, branches.recordings, split, trunk, plan, way)


def show(
    settings: CaplsSettings, trunk: Recording, edits: Edits, followed: Recording | None
) -> None:
    """``followed`` is the branch that the page is running already, if it has taken a step."""
    split = settings.domains.split

    def move_edits() -> None:
        if latest := read_edits(split, trunk):
            work_on(split).write(replace(latest, step=st.session_state["set-branch"]).texts)
            state.forget(["branch"])  # by default, it goes with the edits

    left, right = st.columns([2, 3])
    with left:
        widgets.number(
            "Branch after step",
            "branch",
            st.slider if trunk.last_fork else st.number_input,  # a slider needs two values
            then=move_edits,
            help="A branch shares the run up to this step, and then goes its own way.",
        )
    with right:
        widgets.choices(
            "Under other rules",
            "rules",
            format_func=LABELS.get,
            placeholder="None",
            wrap=True,
            help="The paper selects a growing share of each class. Try all rows from the start, "
            "one cut-off for all classes, no target rows at all, or LDA, the classic projection "
            "that separates classes, in place of SLPP.",
        )
    runs = {}
    with st.container():
        for name in settings.plans:
            if name == settings.follow:
                runs[name] = followed
            else:  # only its curve is shown, so the quickest layout will do
                runs[name], _ = run_branch(settings, trunk, name, Flattening(PCA))
    drawing.draw([branches.comparison(trunk, runs)])
    widgets.choice(
        "The picture and the other tabs follow",
        "follow",
        st.radio,
        format_func=LABELS.get,
        captions=[branches.ending(run) for run in [trunk, *runs.values()]],
        horizontal=True,
    )
    _list_edits(split, edits)


def _list_edits(split: Split, edits: Edits) -> None:
    work = work_on(split)
    with st.container(horizontal=True):
        if work.can_undo:
            st.button("Undo last change", on_click=work.undo)
        if edits:
            st.button("Undo all edits", on_click=work.write, args=([],))
    if not edits:
        st.caption("To correct or ban pseudo-labels, pick rows in the picture.")
        return
    drawing.draw([edits.listing(split.data)])
    st.caption(
        "Corrected rows are always selected, under your label, and banned rows never. A run with "
        "corrections has had help, so its score is no longer an unsupervised one. A link does "
        "not carry your edits; the state file, under “Share this view”, does."
    )
