"""A visitor's four questions, under the map: each view's controls, and the job behind it."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.common import drawing, figure_files, takeaway, widgets
from pages.parts.runtime import address, jobs, state
from pages.parts.vectors import attributes
from zsda_core.experiments import exports
from zsda_core.methods.protocols import has_label_vectors
from zsda_core.views import cloud
from zsda_core.views.link import Reading
from zsda_core.views.vectors import (
    add_labels,
    direction,
    meaning,
    one_domain,
    printed,
    probe,
    refit_check,
    replay,
    swap_table,
)
from zsda_core.views.vectors import settings as names
from zsda_core.views.vectors.scene import Scene
from zsda_core.views.vectors.settings import VectorsSettings
from zsda_core.views.vectors.verdict import class_scores
from zsda_core.words import counted


def _open_question(settings: VectorsSettings) -> DeltaGenerator:
    """Its tab, which begins with a choice among its views. The link names only the view."""

    def ask() -> None:
        state.write("vectors-tab", names.QUESTIONS[st.session_state["question"]][0])

    questions, views = list(names.QUESTIONS), settings.views
    st.session_state["question"] = settings.question
    tab = st.tabs(questions, key="question", on_change=ask)[questions.index(settings.question)]
    if len(views) > 1:
        state.current().readings["vectors-tab"] = Reading(settings.vectors_tab, views)
        with tab:
            widgets.segments("View", "vectors-tab", label_visibility="collapsed")
    return tab


def show(settings: VectorsSettings, scene: Scene) -> None:
    with _open_question(settings):
        match settings.vectors_tab:
            case names.MEANING:
                _meaning(scene)
            case names.DIRECTION:
                _direction(scene, settings.line)
            case names.MOVE:
                widgets.choice("Domain", "about", format_func=scene.described, width=220)
                _move(scene, settings.about)
            case names.REPLAY:
                parts = jobs.call(scene.data, "replay", "Drawing", replay.parts, scene)
                drawing.draw(parts, under=scene.models)
            case names.ADD_LABELS:
                _add_labels(scene, settings.labelled)
            case names.PROBE if settings.probe:
                _probe(scene, settings.probe)
            case names.SWAP:
                drawing.draw([swap_table.introduction(scene)])
                drawing.draw(jobs.so_far("swaps", "Scoring", swap_table.score, scene))
            case names.REFITS:
                _refits(scene, settings.refits)
            case names.ONE_DOMAIN:
                _one_domain(scene, settings.about)
            case names.TAKE_AWAY:
                _take_away(scene)


def _meaning(scene: Scene) -> None:
    attributes.controls(scene.data)
    if meaning.is_slow(scene):
        drawing.draw(jobs.result("meaning", "Ranking the attributes", meaning.slowly, scene))
    else:
        drawing.draw(jobs.call(scene.data, "meaning", "Reading", meaning.parts, scene))


def _direction(scene: Scene, line: direction.Line | None) -> None:
    if line is None:
        st.info("This needs two domains, and there is only one.")
        return
    with st.container(horizontal=True):
        widgets.choice("From", "start", format_func=scene.described, width=220)
        widgets.choice("To", "end", format_func=scene.described, width=220)
    drawing.draw(jobs.call(scene.data, "line", "Comparing", direction.parts, scene, line), line)


@address.fragment
def _move(scene: Scene, domain: str | None) -> None:
    if domain is None or not cloud.can_move(scene, domain):
        st.info("This needs the paper's model, and a small domain with two features and classes.")
        return
    drawing.draw(cloud.parts(scene, domain), under=[scene.models, domain])


def _train_the_mixed_model() -> None:
    state.write("model", names.TRAIN)
    state.write("method", "latent-mixed")


def _add_labels(scene: Scene, domain: str | None) -> None:
    if domain is None:
        st.info("Hold out a domain with some labels: a handful is enough.")
        return
    data, model = scene.data, scene.models.latent
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.choice("Labels of", "labelled", width=220)
        if not has_label_vectors(model):
            st.button("Train the mixed model on these data", on_click=_train_the_mixed_model)
            if st.button("Open an example where labels help"):
                state.open_link("vectors", add_labels.WHERE_LABELS_HELP)
    parts, _ = jobs.run("labels", "Revealing labels", add_labels.reveal, scene, domain)
    drawing.draw(parts or [], under=[scene.models, domain])
    if (n_known := len(data.labelled_rows(domain))) < len(data.rows(domain)):
        table = partial(exports.predictions_with_labels, model, data, domain)
        takeaway.panel("labelled", {f"predictions using its {counted(n_known, 'label')}": table})


def _probe(scene: Scene, chosen: probe.Probe) -> None:
    with st.container(horizontal=True):
        widgets.segments("New domain", "probe")
        widgets.choice("Start from", "from", width=180)
        widgets.choice("Mix in", "into", width=180)
        widgets.choice("Favour", "favour", width=180)
    path = jobs.result("probe", "Probing", probe.trace, scene.split, scene.models, chosen)
    parts = jobs.call(scene.data, "path", "Drawing", probe.parts, scene, chosen.probe, path)
    drawing.draw([*parts, probe.note(scene.split, chosen.probe)], under=chosen)


def _refits(scene: Scene, is_wanted: bool | None) -> None:
    drawing.draw([refit_check.INTRODUCTION])
    if is_wanted is None:
        st.info("This needs a model that was trained here on the chosen sources: choose *Train*.")
    widgets.toggle("Train two refits and a control", "refits")
    if is_wanted:
        work = refit_check.refit, scene.split, scene.models.recipe
        so_far = jobs.so_far("refits", "Refitting", *work, training=True)
        drawing.draw(refit_check.parts(scene, so_far))


def _one_domain(scene: Scene, domain: str | None) -> None:
    if domain is None:
        st.info("This compares one domain with the others, and there is only one.")
        return
    widgets.choice("Domain", "about", width=220)
    drawing.draw(jobs.call(scene.data, "portrait", "Comparing", one_domain.parts, scene, domain))


def _take_away(scene: Scene) -> None:
    data, targets = scene.data, scene.split.targets
    model, recipe = scene.models.latent, scene.models.recipe
    figure_files.buttons("map", partial(printed.of_scene, scene))
    tables: takeaway.Tables = {}
    if targets:
        predictions = partial(exports.predictions_table, model, data, targets)
        tables = takeaway.of_rows(data, {"predictions": predictions})
    tables["domain vectors"] = partial(exports.vectors_table, model, data, scene.atlas.names)
    script = scene.models.script(scene.split)
    takeaway.panel(recipe.method if recipe else "latent", tables, model, script)
    if data.classes is not None and scene.split.scored:
        percent = st.column_config.NumberColumn(format="percent")
        per_class = jobs.call(data, "per-class", "Scoring", class_scores, scene.split, scene.models)
        st.dataframe(per_class, column_config={"accuracy": percent}, width="content")
