"""CAPLS: watch pseudo-labels earn trust, a step at a time, and ask what if."""

from functools import partial

import streamlit as st

from pages.parts.capls import rows_tab, what_if_tab
from pages.parts.common import drawing, live, player, saving, split_picker, takeaway, widgets
from pages.parts.common.ending import PageEndError
from pages.parts.runtime import jobs, state
from pages.parts.runtime.server import PUBLIC
from pages.parts.subspace import slpp_widgets
from zsda_core.experiments.exports import history_bytes, history_table, predictions_table
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.trial import Trial
from zsda_core.inspection.capls_recording import PHASES
from zsda_core.views.capls import charts, findings, phases, standalone, tabs
from zsda_core.views.capls.settings import CaplsSettings, recordings
from zsda_core.views.phrases import method_label
from zsda_core.views.subspace import caveats

MOST_HISTORY_BYTES = 50_000_000
# The player names the phase in its caption, so the browser alone can light up that phase's card.
CARD_STYLE = """
.st-key-card-{0} {{ border-left: 4px solid #8884; padding: 4px 8px 8px 12px; gap: 0; }}
.st-key-card-{0} .katex-display {{ padding-top: 4px; }}
.stMain:has(.zsda-player [aria-valuetext*=", {0}:"]) .st-key-card-{0} {{
  border-color: #3f90da; background: #3f90da22;
}}
"""

st.title(
    "CAPLS",
    help="Confidence-aware pseudo-label selection. A *pseudo-label* is the model's guess for a "
    "target row. Each step trusts a few more of each class's surest guesses, fits the subspace "
    "(SLPP) again with them, and guesses anew.",
)
settings = split_picker.settings(CaplsSettings.read)
split, data, tab = settings.domains.split, settings.domains.split.data, settings.capls_tab
with st.sidebar:
    slpp_widgets.dimension()
    slpp_widgets.flattening()
    with st.expander("Advanced"):
        widgets.choice(
            "Method",
            "variant",
            format_func=method_label,
            help="LDA is the classic projection that separates classes. Structured prediction "
            "also clusters the target, and lets whole clusters vote.",
        )
        widgets.number("Steps, T", "steps")
        slpp_widgets.preprocessing_and_centring()

# The trunk is the run that the sidebar asks for. The page shows that, or a branch from it.
top = st.container()
with st.container():
    setup = split, settings.variant, settings.params, settings.flattening
    trunk, trunk_done = jobs.run("capls", "Running CAPLS", recordings, *setup)
    if trunk is None:
        raise PageEndError
    edits = what_if_tab.read_edits(split, trunk)
    what_if_tab.work_on(split).mark_address()
    settings = settings.with_branches(state.current(), trunk, edits)
    plan, branch, done = None, None, trunk_done
    if trunk_done and settings.follow in settings.plans:
        plan = settings.plans[settings.follow]
        branch, done = what_if_tab.run_branch(settings, trunk, settings.follow, settings.flattening)
run = branch or trunk
with top:
    drawing.draw([findings.finding(split, run), *caveats.notices(split, run)])
st.sidebar.caption(caveats.settings_in_effect(run.model))

by_phase = tab == "Phases"
with st.container():
    player.draw(charts.player(run, phases=by_phase), under=split)
picture, beside = st.columns(2)
with picture:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Colour by", width="content")
        widgets.segments("Colour by", "shade", label_visibility="collapsed")
    pick = partial(rows_tab.pick, split)
    live.show(
        charts.projection(split, run, settings.shade, by_phase, settings.picked), on_rows=pick
    )
    hint = " Click or lasso rows to inspect them."
    drawing.draw(charts.below_projection(split, run, by_phase, hint))
if done:
    parts = partial(standalone.parts, split, run, settings.shade, rows_tab.step_now(split, run))
    saving.offer(data, standalone.title(data), parts, standalone.contents(data, run))

with beside, widgets.tabs("capls-tab"):
    if tab == "Accuracy":
        drawing.draw(tabs.accuracy(run))
    elif tab == "Phases":
        st.html(f"<style>{''.join(map(CARD_STYLE.format, PHASES))}</style>")
        for phase, card in phases.cards(trunk, run).items():
            with st.container(key=f"card-{phase}"):
                drawing.draw(card)
        st.caption(
            "While this tab is open, the player moves one phase at a time. Equation numbers are "
            "those of Wang, Bu and Breckon's paper."
        )
    elif tab == "Confidence":
        live.show(charts.confidences(split, run), on_rows=pick)
        drawing.draw([tabs.CONFIDENCE_NOTE])
    elif tab == "Flips":
        drawing.draw(tabs.flips(run))
    elif tab == "Confusion":
        drawing.draw(tabs.confusion(run))
        if run.history.scored:
            table = tabs.class_accuracies(run)
            as_percent = st.column_config.NumberColumn(format="percent")
            st.markdown("**Accuracy by class**")
            st.dataframe(table, column_config=dict.fromkeys(table.columns.drop("rows"), as_percent))
    elif tab == "Rows":
        rows_tab.show(settings, run, done)
    elif tab == "What if" and trunk_done:
        what_if_tab.show(settings, trunk, edits, branch)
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
        script = script_for(Trial.of(settings.variant, split, params=settings.params))
        prefix = settings.variant
        if plan:
            script += plan.script(split)
            prefix += f"-{settings.follow}-after-step-{plan.step}"
        takeaway.panel(prefix, takeaway.of_rows(data, tables), model, script)
    else:
        st.info("This opens once the run is over.")
# Where labels give the score itself, the sign stands with the flips that it counts.
if tab == "Flips" or not split.scored:
    with beside:
        drawing.draw(findings.sign_of_trouble(run))
