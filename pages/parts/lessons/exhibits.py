"""The figures that a lesson can name: each from a page's link, with the facts that it shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from pages.parts.capls import stepping
from pages.parts.common import live, selection
from pages.parts.common.text import PageEndError
from pages.parts.data import gallery
from pages.parts.playground import toy
from pages.parts.runtime import jobs
from pages.parts.runtime.cache import figure, shared
from pages.parts.runtime.lanes import TRAINING
from pages.parts.runtime.state import Settings
from pages.parts.subspace import before_after, flat
from pages.parts.vectors import explorer, models, probing
from pages.parts.vectors.view import View
from zsda_core.experiments.split import Split
from zsda_core.inspection import facts
from zsda_core.inspection.facts import Facts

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
    return selection.split_of(selection.named(_get(settings, "data", "")), targets, sources)


def _finished(result: tuple[Any, bool]) -> Any:
    if not result[1]:
        raise PageEndError
    return result[0]


def _view(settings: Settings) -> View:
    split = _split(settings)
    if _get(settings, "model", "Ready") == "Ready" and (ready := models.ready_for(split)):
        return View(split, ready)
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


@shared
def _model_facts(view: View) -> Facts:
    return facts.of_latent_model(view.models.latent, view.models.baseline, view.split)


def images(settings: Settings) -> Exhibit:
    view = _view(settings)
    return Exhibit(_model_facts(view), lambda: gallery.show(view.data, view.atlas.names))


def domain_map(settings: Settings) -> Exhibit:
    view = _view(settings)
    atlas = figure(explorer.map_figure, view, view.split.targets[0])
    return Exhibit(_model_facts(view), lambda: live.chart(atlas, "map", explorer.MAP_LABEL, 430))


def set_size(settings: Settings) -> Exhibit:
    view = _view(settings)
    domain = view.split.targets[0]
    study = explorer.set_sizes(view.split, view.models, domain)

    def draw() -> None:
        size = explorer.pick_size(study, _get(settings, "subset", "all"), under=settings)
        live.chart(
            figure(explorer.map_figure, view, domain, size), "map", explorer.MAP_LABEL, HEIGHT
        )
        live.chart(
            figure(explorer.size_figure, view, domain, size), "sizes", "Score against set size", 180
        )

    return Exhibit(_model_facts(view) | facts.of_set_sizes(study), draw, ("subset",))


def rotation(settings: Settings) -> Exhibit:
    view = _view(settings)
    path = probing.path(view.split, view.models, "Rotate")
    start = _get(settings, "stage", 0)
    known = _model_facts(view) | facts.of_rotation(view.models.latent, path)
    return Exhibit(known, lambda: probing.show(view, "Rotate", start=start), ("stage",))


def _flattening(settings: Settings) -> flat.Flattening:
    return flat.Flattening(flat.PCA if _get(settings, "flat", "") == flat.PCA else flat.TSNE)


def _subspace_params(settings: Settings) -> dict[str, Any]:
    return {
        "n_components": _get(settings, "d", 16),
        "preprocessing": _get(settings, "preprocessing", "auto"),
        "centring": _get(settings, "centring", "auto"),
    }


def subspace(settings: Settings) -> Exhibit:
    split, whole = _split(settings), _get(settings, "shown", "all") == "all"
    pictured = before_after.run(split, _flattening(settings), whole, **_subspace_params(settings))
    by_domain = _get(settings, "paint", "class") == "domain"
    return Exhibit(
        facts.of_subspace(pictured.fit),
        lambda: before_after.show(split, pictured, by_domain, HEIGHT),
    )


def _capls(settings: Settings, slot: str = "capls", **params: Any) -> tuple[Split, Any]:
    split = _split(settings)
    params |= _subspace_params(settings) | {"n_iter": _get(settings, "steps", 20)}
    method, way = _get(settings, "variant", "capls"), _flattening(settings)
    return split, _finished(stepping.run(split, method, way, slot, **params))


def steps(settings: Settings) -> Exhibit:
    split, run = _capls(settings)

    def draw() -> None:
        live.player(
            "step", stepping.captions_of(run, False), None, _get(settings, "step", 0), settings
        )
        left, right = st.columns([3, 2])
        with left:
            stepping.projection(split, run, _get(settings, "shade", "pseudo-label"), height=400)
        with right:
            stepping.accuracy(run, 400)

    return Exhibit(facts.of_steps(run.history), draw, ("step",))


def confidences(settings: Settings) -> Exhibit:
    split, run = _capls(settings)
    other = facts.of_steps(
        _capls(settings | {"flat": [flat.PCA]}, "capls-global", selection="global")[1].history
    )

    def draw() -> None:
        live.player(
            "step", stepping.captions_of(run, False), None, _get(settings, "step", 0), settings
        )
        stepping.confidences(split, run)

    return Exhibit(
        facts.of_steps(run.history) | {f"global_{k}": v for k, v in other.items()}, draw, ("step",)
    )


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
