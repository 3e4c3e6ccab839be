"""CAPLS: watch pseudo-labels earn trust, a step at a time, and ask what if."""

import streamlit as st

from pages.parts.capls import branches, inspector, linked, stepping
from pages.parts.common import controls, live, split_picker, takeaway
from pages.parts.runtime.server import PUBLIC
from pages.parts.subspace import common
from zsda_core.experiments.exports import history_bytes, history_table, predictions_table
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.trial import Trial
from zsda_core.experiments.warning import capls_warning

TABS = ["Accuracy", "Phases", "Confidence", "Flips", "Confusion", "Rows", "What if", "Take away"]
MOST_HISTORY_BYTES = 50_000_000

st.title(
    "CAPLS",
    help="Confidence-aware pseudo-label selection. A *pseudo-label* is the model's guess for a "
    "target row. Each step trusts a few more of each class's surest guesses, fits the subspace "
    "(SLPP) again with them, and guesses anew.",
)
split = split_picker.pick(common.FIRST_DATA)
data = split.data
common.need_classes(split)
common.need_target(split, "CAPLS learns from the unlabelled rows of a target, and there is none.")
setup = stepping.pick(split)

top = st.container()
with st.container():
    trunk, trunk_done = stepping.run(split, setup)
    plans = branches.planned(split, trunk)
    followed = branches.followed(split, plans)
    branch, done, branched = None, trunk_done, trunk_done and followed in plans
    if branched:
        branch, done = branches.run(split, trunk, followed, plans[followed], setup.way)
run = branch or trunk
with top:
    stepping.scores(run, split)
    common.caveats(split, run)
controls_row = st.container()
picture, beside = st.columns(2)
with beside:
    tab, body = controls.tabs(inspector.TAB_SETTING, TABS)
with controls_row:
    stepping.show_player(split, run, tab == "Phases")

with picture:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Colour by", width="content")
        colouring = stepping.pick_colouring(split)
    picked = inspector.picked(split)
    rows = stepping.projection(split, run, colouring, tab == "Phases", picked)
    live.show(rows, on_rows=inspector.picker(split))
    stepping.say_what_is_hidden(run, tab == "Phases")
    common.note_sampling(split, run.drawn)
if done:
    stepping.offer_as_page(split, run, colouring)

with body:
    if tab == "Accuracy":
        linked.accuracy(run)
    elif tab == "Phases":
        linked.phases(trunk, run)
    elif tab == "Confidence":
        linked.confidence(split, run)
    elif tab == "Flips":
        linked.flips(run)
    elif tab == "Confusion":
        linked.confusion(run)
    elif tab == "Rows":
        inspector.panel(split, run, done)
    elif tab == "What if" and trunk_done:
        branches.panel(split, trunk, plans, {followed: branch} if branched else {})
    elif tab == "Take away" and done:
        model = run.model
        tables = {
            "predictions": lambda: predictions_table(model, data, split.targets),
            "history": lambda: history_table(model, data, split.targets),
        }
        st.caption("The predictions are the last step's. The history has every row at every step.")
        if PUBLIC and history_bytes(model, data, split.targets) > MOST_HISTORY_BYTES:
            del tables["history"]
            st.caption(
                "This history is too large for a shared server. `zsda run --history` has it."
            )
        script = script_for(Trial.of(setup.method, split, params=setup.params))
        prefix = setup.method
        if branched:
            script += plans[followed].script(split)
            prefix += f"-{followed}-after-step-{plans[followed].step}"
        takeaway.panel(prefix, takeaway.of_rows(data, tables), model, script)
    else:
        st.info("This opens once the run is over.")
with beside:
    # Where labels give the score itself, the sign stands with the flips that it counts.
    if (tab == "Flips" or not split.scored) and (warning := capls_warning(run.model)):
        st.warning(f"**A sign of trouble that needs no labels.** {warning}")
