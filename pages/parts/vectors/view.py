"""A model on a split, seen on one plane: what every figure of the page starts from."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import joblib
import streamlit as st

from pages.parts.common import controls
from pages.parts.common.text import finding
from pages.parts.runtime import jobs
from pages.parts.vectors.models import Models
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for, validation_warning
from zsda_core.experiments.run import evaluate
from zsda_core.experiments.split import Split
from zsda_core.figures.domain_map import FEW, DomainMap, map_domains
from zsda_core.inspection import latent_space
from zsda_core.metrics import score_text
from zsda_core.task import Task
from zsda_core.views.cache import key_of, shared
from zsda_core.views.phrases import accuracy_text, interval_text, listed
from zsda_core.words import score_name


@dataclass(frozen=True, eq=False)
class View:
    split: Split
    models: Models
    coordinates: tuple[int, int] | None = None
    attribute: str | None = None
    close: bool = False

    @property
    def fingerprint(self) -> object:
        return key_of([self.split, self.models, self.coordinates, self.attribute, self.close])

    @property
    def data(self) -> DomainDataset:
        return self.split.data

    @property
    def atlas(self) -> DomainMap:
        return _atlas(self)

    @property
    def zoom(self) -> str:
        """A name for the map's axes. A chart keeps the visitor's zoom until this name changes.

        Python's own ``hash`` differs between processes, so two builds of a site would differ.
        """
        return str(joblib.hash(key_of([self.models, self.coordinates, self.close])))


@shared
def _atlas(view: View) -> DomainMap:
    split = view.split
    atlas = map_domains(
        view.models.latent,
        split.data,
        split.targets,
        split.sources,
        view.coordinates,
        view.attribute,
    )
    return replace(atlas, close=view.close)


@shared
def _attribute_names(data: DomainDataset) -> list[str]:
    return list(latent_space.attributes(data))


def pick(split: Split, models: Models) -> View:
    """The sidebar's choice of plane and colours."""
    n_latent = models.latent.source_posterior_.mean.shape[1]
    pairs = {f"z{i + 1} and z{j + 1}": (i, j) for i, j in combinations(range(min(n_latent, 10)), 2)}
    plane = "principal"
    with st.sidebar:
        if n_latent > 2:
            plane = controls.choice(
                "Plane",
                "plane",
                [plane, *pairs],
                help="z has more than two coordinates, so the map shows each posterior's exact "
                "shadow on a plane. The principal one is where the sources spread most.",
            )
        # Many domains cannot each have a colour, so they show what is known of them.
        usual = "domain"
        if len(split.data.domain_names) > FEW:
            usual = next(iter(split.data.attributes), usual)
        options = ["domain", *_attribute_names(split.data)]
        colour = controls.choice("Colour domains by", "tint", options, usual)
        huddled = latent_space.separation(models.latent.source_posterior_) < 1
        close = (
            n_latent > 1
            and huddled
            and len(split.sources) > 1
            and controls.toggle("Zoom to the means", "close", len(split.sources) > FEW)
        )
    view = View(split, models, pairs.get(plane), None if colour == "domain" else colour, close)
    jobs.call(split.data, "atlas", "Placing the domains", _atlas, view)
    return view


@shared
def held_out_scores(split: Split, models: Models) -> list[dict[str, float | None]]:
    """The latent model's scores and the baseline's."""
    pair = models.latent, models.baseline
    return [evaluate(model, split.data, split.targets).scores for model in pair]


@shared
def _remarks(split: Split, models: Models) -> tuple[str, bool]:
    """The held-out score's interval, and whether the model fell back on its pooled network."""
    model, data = models.latent, split.data
    found = evaluate(model, data, split.targets)
    predictor = model.adapt(features_for(model, data, data.rows(split.targets[0])))
    return interval_text(data.task, found.interval, found.auroc), predictor.pooled_share == 1


def _score(task: Task, scores: dict[str, Any]) -> str:
    if task == "regression":
        return f"**{score_text(task, scores['rmse'])}**"
    return accuracy_text(scores)


def summary(split: Split, models: Models) -> str:
    """The held-out score beside the baseline's."""
    task = split.data.task
    badge = f" :orange-badge[{models.remark}]" if models.remark else ""
    if not split.targets:
        return f"No domain is held out, so the map shows the sources alone.{badge}"
    if not split.scored:
        return f"The held-out rows have no labels to score. *Take away* has predictions.{badge}"
    ours, theirs = (_score(task, scores) for scores in held_out_scores(split, models))
    interval, _ = _remarks(split, models)
    scores = f"{ours} with domain vectors, {theirs} for the baseline"
    return f"Held-out {score_name(task)}: {scores}.{interval}{badge}"


def warnings(split: Split, models: Models) -> list[str]:
    """Whatever should make one doubt that score, or the map."""
    model = models.latent
    found = [latent_space.collapse_warning(model.source_posterior_), validation_warning(model)]
    if seen := [name for name in split.targets if name in model.source_domains_]:
        found.insert(0, f"This model was trained on {listed(seen)}, so that domain is not unseen.")
    return [warning for warning in found if warning]


def verdict(split: Split, models: Models) -> None:
    explanation = (
        "The baseline is the same network without a domain vector, trained on all sources "
        "pooled. Balanced accuracy is the mean over classes. RMSE is the typical error. The "
        "interval is the first score's, over these rows: another domain may fall outside it."
    )
    data = split.data
    sentence = jobs.call(data, "verdict", "Scoring", summary, split, models)
    finding(sentence, explanation if split.scored else None)
    if split.targets and jobs.call(data, "remarks", "Scoring", _remarks, split, models)[1]:
        st.info(
            "These sources' rows do not show where a domain's vector lies, so the score is that of "
            "the model's pooled network. Under *Add labels*, a few labels can find the vector."
        )
    trained_on = models.latent.source_domains_
    if set(trained_on) != set(split.sources) and not set(trained_on) & set(split.targets):
        st.info(f"This model was trained on other sources: {listed(trained_on)}.")
    if len(trained_on) == 1:
        st.info("With one source, z has no differences between domains to learn. Add sources.")
    for warning in warnings(split, models):
        st.warning(warning)
