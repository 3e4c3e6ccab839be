"""Unseen classes: target labels for some classes, and a test on all of them (Algorithm 1)."""

from typing import Any

import streamlit as st

from pages.parts.common import controls, live, split_picker, takeaway
from pages.parts.common.text import halt
from pages.parts.subspace import common, flat
from pages.parts.unseen import outcome
from zsda_core.experiments.exports import predictions_table
from zsda_core.experiments.known_classes import random_known_classes
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.trial import Trial
from zsda_core.figures import clouds
from zsda_core.registry import METHODS
from zsda_core.views.cache import figure
from zsda_core.views.phrases import method_label

st.title(
    "Unseen classes",
    help="“Zero-shot” here means unseen *classes*. The sources show every class, but the target "
    "has labels only for its *known* ones. Do these teach enough to recognise the rest there?",
)
split = split_picker.pick(common.FIRST_DATA)
data = split.data
common.need_classes(split)
common.need_target(split, "This page learns from some of a target's labels, and there is none.")
if not split.scored or data.classes is None:
    halt(
        "This page needs target labels, both to learn from and to score, and the held-out domains "
        "have none. The CAPLS page works without them."
    )
with st.sidebar:
    method = controls.choice(
        "Method",
        "learner",
        [
            name
            for name, entry in METHODS.items()
            if entry.sees == "some labels" and entry.supports(data.task)
        ],
        format_func=method_label,
        help="SLPP and LDA learn a subspace from all labelled rows, and take the nearest class "
        "mean in it. 1-NN copies the label of the nearest labelled row, and the SVM draws linear "
        "boundaries. MR and BiDiLEL know a class only by the mean of its source rows.",
    )
    projects = "subspace" in METHODS[method].offers
    d = common.dimension(data) if projects else 0
    with st.expander("Advanced"):
        preprocessing = common.preprocessing()
        centring = common.centring() if projects else None
        seed = controls.seed()

top = st.container()
picture, beside = st.columns(2)
with beside:
    known = controls.choices(
        "Known classes",
        "known",
        [str(label) for label in data.classes],
        [str(label) for label in random_known_classes(data, None, seed, split.sources)],
        under=(data, seed),
        placeholder="None: every class is unseen",
        wrap=True,
        help="Half of each target class is kept for the test. The other half is shown, with its "
        "labels, for the known classes only. Another seed, under Advanced, draws other classes.",
    )
params: dict[str, Any] = {"known": sorted(known)}
if "preprocessing" in METHODS[method].settings(data.task):
    params["preprocessing"] = preprocessing
if projects:
    params |= {"n_components": d, "centring": centring}

with picture:
    n_axes = outcome.n_axes(split, method, params)
    with st.container(horizontal=True):
        flattening = flat.choose(n_axes, seed)
        by_verdict = controls.segments("Colour by", "mark", ["class", "right or wrong"]) != "class"
    found = outcome.run(split, method, params, flattening)
    result = found.result
    live.chart(
        figure(outcome.projection, split, found, by_verdict),
        "projection",
        "The test rows among the sources, with the unseen classes marked",
        460,
        str(flattening),
        sheet=live.hover_images(data, found.drawn.rows),
    )
    no_subspace = "" if projects else "This method has no subspace, so these are the features. "
    st.caption(no_subspace + clouds.hides(found.view, found.drawn, found.width))
    common.note_sampling(split, found.drawn, len(result.test_rows))

with beside:
    outcome.scores(found)
    tab, body = controls.tabs("unseen-tab", ["By class", "Confusion", "Take away"])
with body:
    if tab == "By class":
        live.chart(
            figure(outcome.class_accuracies, found), "classes", "Accuracy on each class", 270
        )
        st.caption(
            f"Scores are balanced, as means over classes, on the {len(result.test_rows):,} rows of "
            "the test half. The harmonic mean is high only if both the others are, so it needs "
            "classes of both kinds."
        )
    elif tab == "Confusion":
        live.chart(figure(outcome.mistakes, split, found), "confusion", "The confusion matrix", 330)
        st.caption("★ marks an unseen class. Look for its rows in the columns of known classes.")
    else:
        test_rows = result.test_rows
        tables = {
            "predictions": lambda: predictions_table(result.model, data, split.targets, test_rows)
        }
        st.caption("The predictions are for the test half.")
        tables = takeaway.of_rows(data, tables)
        script = script_for(Trial.of(method, split, params=params))
        takeaway.panel(method, tables, result.model, script)
with top:
    outcome.lead(found)
    common.caveats(split, found, "are left out of the test")
