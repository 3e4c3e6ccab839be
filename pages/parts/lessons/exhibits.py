"""The figures that a lesson can name: each from a page's link, with the facts that it shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from pages.parts.capls import stepping
from pages.parts.common import live, selection
from pages.parts.common.selection import Split
from pages.parts.common.text import PageEndError
from pages.parts.data import gallery
from pages.parts.lessons.texts import Facts
from pages.parts.playground import toy
from pages.parts.runtime import jobs
from pages.parts.runtime.lanes import TRAINING
from pages.parts.runtime.state import Settings
from pages.parts.subspace import before_after
from pages.parts.vectors import explorer, models, probing
from pages.parts.vectors.view import View, held_out_scores
from zsda_core.experiments.metrics import main_metric
from zsda_core.inspection.latent_space import order_along_axis

T = TypeVar("T", int, float, str)

HEIGHT = 330


@dataclass(frozen=True)
class Exhibit:
    """``live`` names the settings that the figure's own controls change."""

    facts: Facts
    draw: Callable[[], None]
    live: tuple[str, ...] = ()


def _get(settings: Settings, name: str, default: T) -> T:
    return type(default)(settings[name][-1]) if settings.get(name, [""])[-1] else default


def _split(settings: Settings) -> Split:
    targets, sources = ([d for d in settings.get(role, []) if d] for role in ("target", "source"))
    if not targets:
        raise ValueError("This figure's link needs a held-out domain, such as target=30.")
    return Split.of(selection.named(_get(settings, "data", "")), targets, sources)


def _finished(result: tuple[Any, bool]) -> Any:
    if not result[1]:
        raise PageEndError
    return result[0]


def _view(settings: Settings) -> View:
    split = _split(settings)
    if _get(settings, "model", "Ready") == "Ready" and models.fits_ready(split):
        return View(split, models.ready(split.targets[0]))
    names = {"method": "method", "seed": "seed", "n_latent": "k", "max_epochs": "epochs"}
    usual = models.Recipe()
    recipe = replace(usual, **{a: _get(settings, b, getattr(usual, a)) for a, b in names.items()})
    job = jobs.run("training", "Training", models.train, split, recipe, None, lane=TRAINING)
    return View(split, _finished(job))


def regions(settings: Settings) -> Exhibit:
    usual, method = toy.Problem(), _get(settings, "toy", toy.METHODS[0])
    names = [name for name in vars(usual) if name != "dabs"]
    problem = replace(usual, **{name: _get(settings, name, getattr(usual, name)) for name in names})
    stages = _finished(toy.stages(problem, method))

    def draw() -> None:
        toy.show_player(problem, method, stages)
        for side, column in enumerate(st.columns(2)):
            with column:
                toy.show_regions(problem, method, stages, side, HEIGHT)

    baseline, adapted = stages[-1].accuracies
    return Exhibit(
        {"baseline": baseline, "adapted": adapted, "domains": problem.domains}, draw, ("moment",)
    )


def _model_facts(view: View) -> dict[str, float | str]:
    metric, atlas = main_metric(view.data.task), view.atlas
    adapted, baseline = (
        scores[metric] or 0.0 for scores in held_out_scores(view.split, view.models)
    )
    means = atlas.posterior.mean
    return {
        "adapted": adapted,
        "baseline": baseline,
        "baseline_at_home": view.models.baseline.validation_score_,
        "order": order_along_axis(means, range(len(means))),
        "target": view.split.targets[0],
        "sources": len(view.split.sources),
        "k": means.shape[1],
    }


def images(settings: Settings) -> Exhibit:
    view = _view(settings)
    return Exhibit(_model_facts(view), lambda: gallery.show(view.data, view.atlas.names))


def domain_map(settings: Settings) -> Exhibit:
    view = _view(settings)
    figure = explorer.map_json(view, view.split.targets[0])
    return Exhibit(_model_facts(view), lambda: live.chart(figure, "map", explorer.MAP_LABEL, 430))


def set_size(settings: Settings) -> Exhibit:
    view = _view(settings)
    domain = view.split.targets[0]
    study = explorer.set_sizes(view.split, view.models, domain)
    facts = _model_facts(view)
    for size, means, scores in zip(study.sizes, study.means, study.scores, strict=True):
        facts[f"score_{size}"], facts[f"least_{size}"] = scores.mean(), scores.min()
        facts[f"scatter_{size}"] = np.sqrt(means.var(axis=0).sum())

    def draw() -> None:
        size = explorer.pick_size(study, _get(settings, "subset", "all"), under=settings)
        live.chart(explorer.map_json(view, domain, size), "map", explorer.MAP_LABEL, HEIGHT)
        live.chart(explorer.size_json(view, domain, size), "sizes", "Score against set size", 180)

    return Exhibit(facts, draw, ("subset",))


def rotation(settings: Settings) -> Exhibit:
    view = _view(settings)
    path = probing.path(view.split, view.models, "Rotate")
    sources = view.models.latent.source_posterior_.mean
    facts = _model_facts(view)
    for angle, mean, score in zip(path.amounts, path.posterior.mean, path.scores, strict=True):
        name = str(angle).replace("-", "minus_")
        facts[f"score_{name}"] = score
        facts[f"gap_{name}"] = np.linalg.norm(sources - mean, axis=1).min()
    start = _get(settings, "stage", 0)
    return Exhibit(facts, lambda: probing.show(view, "Rotate", start=start), ("stage",))


def subspace(settings: Settings) -> Exhibit:
    split, whole = _split(settings), _get(settings, "shown", "all") == "all"
    d, preprocessing = _get(settings, "d", 16), _get(settings, "preprocessing", "auto")
    pictured = before_after.run(split, None, whole, n_components=d, preprocessing=preprocessing)
    facts = {"features": split.data.X.shape[1], "d": pictured.fit.model.n_components_}
    for side, scores in pictured.fit.scores.iterrows():
        facts |= {f"source_{side}": scores["source_accuracy"], f"target_{side}": scores["accuracy"]}
    by_domain = _get(settings, "paint", "class") == "domain"
    return Exhibit(facts, lambda: before_after.show(split, pictured, by_domain, HEIGHT))


def _capls(settings: Settings, slot: str = "capls", **params: Any) -> tuple[Split, Any]:
    split = _split(settings)
    params |= {
        "n_components": _get(settings, "d", 16),
        "n_iter": _get(settings, "steps", 20),
        "preprocessing": _get(settings, "preprocessing", "auto"),
    }
    return split, _finished(stepping.run(split, _get(settings, "variant", "capls"), slot, **params))


def _run_facts(run: Any) -> dict[str, float | str]:
    history, progress = run.history, run.history.progress
    return {
        "first": progress["accuracy"].iloc[0],
        "last": progress["accuracy"].iloc[-1],
        "steps": len(history) - 1,
        "share": progress["selected"][1],
        "selected": progress["selected_accuracy"][1],
        "unselected": progress["unselected_accuracy"][1],
        "classes": len(history.classes),
        "classes_taken": len(np.unique(history.fitted[1, history.selected[1]])),
    }


def steps(settings: Settings) -> Exhibit:
    split, run = _capls(settings)

    def draw() -> None:
        live.player(
            "step", stepping.captions_of(run, False), None, _get(settings, "step", 0), settings
        )
        left, right = st.columns([3, 2])
        with left:
            stepping.projection(split, run, height=400)
        with right:
            stepping.accuracy(run, 400)

    return Exhibit(_run_facts(run), draw, ("step",))


def confidences(settings: Settings) -> Exhibit:
    split, run = _capls(settings)
    other = _run_facts(_capls(settings, "capls-global", selection="global")[1])

    def draw() -> None:
        live.player(
            "step", stepping.captions_of(run, False), None, _get(settings, "step", 0), settings
        )
        stepping.confidences(split, run)

    return Exhibit(_run_facts(run) | {f"global_{k}": v for k, v in other.items()}, draw, ("step",))


FIGURES: dict[str, Callable[[Settings], Exhibit]] = {
    "regions": regions,
    "images": images,
    "map": domain_map,
    "set-size": set_size,
    "rotation": rotation,
    "subspace": subspace,
    "steps": steps,
    "confidences": confidences,
}
