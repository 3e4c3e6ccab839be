"""Unseen classes: target labels for some classes, and a test on all of them (Algorithm 1)."""

import streamlit as st

from pages.parts.common import drawing, split_picker, takeaway, widgets
from pages.parts.runtime import jobs, state
from pages.parts.subspace import slpp_widgets
from zsda_core.experiments.exports import predictions_table
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.trial import Trial
from zsda_core.views import unseen
from zsda_core.views.phrases import method_label
from zsda_core.views.subspace import caveats

st.title(
    "Unseen classes",
    help="“Zero-shot” here means unseen *classes*. The sources show every class, but the target "
    "has labels only for its *known* ones. Do these teach enough to recognise the rest there?",
)
settings = split_picker.settings(unseen.UnseenSettings.read)
split, data = settings.domains.split, settings.domains.split.data
with st.sidebar:
    widgets.choice(
        "Method",
        "learner",
        format_func=method_label,
        help="SLPP and LDA learn a subspace from all labelled rows, and take the nearest class "
        "mean in it. 1-NN copies the label of the nearest labelled row, and the SVM draws linear "
        "boundaries. MR and BiDiLEL know a class only by the mean of its source rows.",
    )
    slpp_widgets.dimension()
    with st.expander("Advanced"):
        slpp_widgets.preprocessing_and_centring()
        widgets.seed()

top = st.container()
picture, beside = st.columns(2)
with beside:
    widgets.choices(
        "Known classes",
        "known",
        placeholder="None: every class is unseen",
        wrap=True,
        help="Half of each target class is kept for the test. The other half is shown, with its "
        "labels, for the known classes only. Another seed, under Advanced, draws other classes.",
    )
with picture:
    settings = unseen.with_flattening(settings, state.current(), jobs.result)
    with st.container(horizontal=True):
        slpp_widgets.flattening()
        widgets.segments("Colour by", "mark")
    outcome = unseen.laid_out(settings, jobs.result)
    drawing.draw(unseen.picture(settings, outcome))
with top:
    drawing.draw([unseen.finding(outcome)])
    drawing.draw(caveats.notices(split, outcome, "are left out of the test"))
st.sidebar.caption(caveats.settings_in_effect(outcome.model))

with beside:
    drawing.draw(unseen.scores(outcome))
    tab = widgets.tabs("unseen-tab")
with tab:
    if settings.unseen_tab == "By class":
        drawing.draw(unseen.by_class(outcome))
    elif settings.unseen_tab == "Confusion":
        drawing.draw(unseen.confusion(outcome))
    else:
        st.caption("The predictions are for the test half.")
        model, test_rows = outcome.model, outcome.result.test_rows
        tables = {"predictions": lambda: predictions_table(model, data, split.targets, test_rows)}
        script = script_for(Trial.of(settings.learner, split, params=settings.params))
        takeaway.panel(settings.learner, takeaway.of_rows(data, tables), model, script)
