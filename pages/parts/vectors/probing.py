"""Probing a model with domains that it has never met."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import streamlit as st

from pages.parts.common import controls, drawing
from pages.parts.runtime import jobs
from pages.parts.vectors.models import Models, is_built_in
from pages.parts.vectors.view import View
from zsda_core.experiments.split import Split
from zsda_core.figures import latent_curves, map_overlays
from zsda_core.figures.parts import Chart, Columns, Part, Player
from zsda_core.inspection import probes
from zsda_core.metrics import default_metric, score_text
from zsda_core.views.cache import shared
from zsda_core.views.map_view import MAP_LABEL
from zsda_core.words import score_name

# Each probe's axis title, and how an amount of it is written.
KINDS = {
    "Rotate": ("angle in degrees", "{:.0f}°"),
    "Mix": ("share of the second domain", "{:.0%} from the second domain"),
    "Add noise": ("noise, in each feature's standard deviations", "Noise of {:.1f} σ"),
    "Skew classes": ("share of the favoured class", "{:.0%} of one class"),
}


def _turned(split: Split) -> str:
    """The domain whose digits Rotate turns."""
    return (*split.targets, *split.sources)[0]


def _stages(split: Split, kind: str, *details: Any) -> probes.Stages:
    makers: dict[str, Any] = {
        "Mix": probes.mixtures,
        "Add noise": probes.noises,
        "Skew classes": probes.skews,
    }
    if kind == "Rotate":
        return probes.rotations(split.data.name, _turned(split))
    stages: probes.Stages = makers[kind](split.data, *details)
    return stages


@shared
def path(split: Split, models: Models, kind: str, *details: Any) -> probes.Path:
    return list(probes.trace(models.latent, models.baseline, _stages(split, kind, *details)))[-1]


def _figures(
    view: View, kind: str, *details: Any
) -> Iterator[tuple[str, str | None, list[str]] | None]:
    models, task = view.models, view.data.task
    stages = _stages(view.split, kind, *details)
    for found in probes.trace(models.latent, models.baseline, stages):  # noqa: B007
        yield None
    title, form = KINDS[kind]
    labels = [form.format(amount) for amount in found.amounts]
    atlas = map_overlays.path_figure(view.atlas, found.posterior.mean, labels).to_json()
    if np.isnan(found.scores).all():
        yield atlas, None, labels
        return
    captions = [
        f"{label}: {score_name(task)} {score_text(task, ours)}, baseline {score_text(task, theirs)}"
        for label, ours, theirs in zip(labels, found.scores, found.baseline_scores, strict=True)
    ]
    yield atlas, latent_curves.probe_scores(default_metric(task), found, title).to_json(), captions


def parts(view: View, kind: str, *details: Any, start: float = 0) -> list[Part]:
    """A probe's path and scores, under one player. Nothing, until they are computed."""
    figures, _ = jobs.run("probe", "Probing", _figures, view, kind, *details)
    if figures is None:
        return []
    atlas, scores, captions = figures
    left = [Chart(atlas, "probe-map", MAP_LABEL, view=f"{view.zoom} {kind}", player="stage")]
    label = "Scores along the probe"
    right = [Chart(scores, "probe-scores", label, view=kind, player="stage")] if scores else []
    return [Player("stage", captions, start=start, interval=350), Columns([left, right], (11, 9))]


def probe(view: View) -> None:
    data, names = view.data, view.atlas.names
    possible = {
        "Rotate": data.name.startswith("rotated-digits") and is_built_in(data),
        "Skew classes": data.classes is not None,
    }
    details: list[Any] = []
    with st.container(horizontal=True):
        kind = controls.segments("New domain", "probe", [k for k in KINDS if possible.get(k, True)])
        if kind != "Rotate":
            details.append(controls.choice("Start from", "from", names, width=180))
        if kind == "Mix":
            details.append(controls.choice("Mix in", "into", names, names[-1], width=180))
        if kind == "Skew classes" and data.classes is not None:
            details.append(controls.choice("Favour", "favour", data.classes.tolist(), width=180))
    drawing.draw(parts(view, kind, *details), under=[kind, *details])
    whose = f"These are the digits of domain {_turned(view.split)}. " if kind == "Rotate" else ""
    st.caption(
        f"{whose}Where the path leaves the sources, or folds back among them, the vector no longer "
        "describes the domain, and the contours give no sign of it. Only the scores, which need "
        "labels, show where inference stops being trustworthy: a cross marks a fifth of the best "
        "accuracy lost, or twice the least error."
    )
