"""A held-out domain's labels, revealed one at a time."""

from collections.abc import Iterator

import streamlit as st

from pages.parts.common import controls, live, player, takeaway
from pages.parts.runtime import jobs, state
from pages.parts.vectors.view import View
from zsda_core.experiments import exports, few_labels
from zsda_core.figures import domain_map, latent_curves
from zsda_core.metrics import score_text
from zsda_core.registry import offers
from zsda_core.views.map_view import MAP_LABEL
from zsda_core.views.phrases import plain
from zsda_core.words import counted, score_name

MOST_LABELS = 20


def _figures(view: View, domain: str) -> Iterator[tuple[str, str, list[str]] | None]:
    data, models, counts = view.data, view.models, range(MOST_LABELS + 1)
    for ours in few_labels.iter_label_curve(models.latent, data, domain, counts):  # noqa: B007
        yield None
    rival = few_labels.label_curve(models.baseline, data, domain, counts)
    captions = [
        f"Using {counted(count, 'label')}: {score_name(data.task)} "
        f"{score_text(data.task, mine.score)}, plain rival {score_text(data.task, theirs.score)}"
        for count, mine, theirs in zip(ours.counts, ours.found, rival.found, strict=True)
    ]
    posteriors, known = ours.posteriors, data.labelled_rows(domain)
    if len(known) < len(data.rows(domain)):
        everything = few_labels.predictor_with_labels(models.latent, data, domain, known)
        posteriors = [*posteriors, everything.posterior]
        captions.append(f"Using all {counted(len(known), 'label')}: no row is left to score")
    yield (
        domain_map.labels_figure(view.atlas, posteriors).to_json(),
        latent_curves.label_scores(data.task, ours, rival).to_json(),
        captions,
    )


def show(view: View, domain: str) -> None:
    """The contour and the scores, under one player."""
    figures, _ = jobs.run("labels", "Revealing labels", _figures, view, domain)
    if figures is None:
        return
    atlas, scores, captions = figures
    start = min(5, len(captions) - 1)
    player.show("labels", captions, start=start, under=[view.models, domain], interval=500)
    left, right = st.columns([11, 9])
    with left:
        live.chart(atlas, "labels-map", MAP_LABEL, view=f"{view.zoom} {domain}", player="labels")
    with right:
        label = "Score against the number of labels"
        live.chart(scores, "labels-scores", label, view=domain, player="labels")


def _train_the_mixed_model() -> None:
    state.write("model", "Train")
    state.write("method", "latent-mixed")


def add_labels(view: View) -> None:
    data, model = view.data, view.models.latent
    domains = [name for name in view.split.targets if name in data.labelled_domains]
    if not domains:
        st.info("Hold out a domain with some labels: a handful is enough.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        domain = controls.choice("Labels of", "labelled", domains, under=view.split, width=220)
        if "label vectors" not in offers(model):
            st.button(
                "Train the mixed model, which learns more from labels",
                on_click=_train_the_mixed_model,
            )
    show(view, domain)
    n_known = len(data.labelled_rows(domain))
    n_scored = n_known - len(few_labels.set_aside(data, domain, MOST_LABELS))
    rival = (
        "scales each class to its count among the same labels"
        if data.task == "classification"
        else "adds its mean error on the same labels"
    )
    st.caption(
        f"These scores use labels of {plain(domain)}, so they are on "
        f"{counted(n_scored, 'other row')} only. Nothing is trained: the labels favour the values "
        f"of z that explain them. The plain rival is the baseline, which {rival}."
    )
    if n_known < len(data.rows(domain)):
        name = f"predictions using its {counted(n_known, 'label')}"
        takeaway.panel(
            "labelled", {name: lambda: exports.predictions_with_labels(model, data, domain)}
        )
