"""The figures that a lesson can name: each from a page's link, with the facts that it shows.

A link is read by the page's own controls, so that it means here just what it means there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pages.parts.capls import stepping
from pages.parts.common import live, player, selection
from pages.parts.common.text import PageEndError
from pages.parts.data import gallery
from pages.parts.playground import toy
from pages.parts.runtime import jobs, state
from pages.parts.runtime.cache import figure, shared
from pages.parts.runtime.lanes import TRAINING
from pages.parts.runtime.state import Settings
from pages.parts.subspace import before_after, common, flat
from pages.parts.vectors import explorer, models, probing
from pages.parts.vectors.view import View
from zsda_core.experiments.split import Split
from zsda_core.inspection import facts
from zsda_core.inspection.facts import Facts
from zsda_core.inspection.recording import Recording

HEIGHT = 330


@dataclass(frozen=True)
class Exhibit:
    """``live`` names the settings that the figure's own controls change."""

    facts: Facts
    draw: Callable[[], None]
    live: tuple[str, ...] = ()


def _split(default: str = models.READY_DATA) -> Split:
    split = selection.pick(default)
    if not split.targets:
        raise ValueError("This figure's link needs a held-out domain, such as target=30.")
    return split


def _finished(result: tuple[Any, bool]) -> Any:
    if not result[1]:
        raise PageEndError
    return result[0]


def _view(link: Settings) -> View:
    with state.reading(link):
        split = _split()
        recipe = models.pick_recipe(split)
    if link.get("model", ["Ready"]) == ["Ready"] and (ready := models.ready_for(split)):
        return View(split, ready)
    trained = jobs.result("training", "Training", models.train, split, recipe, None, lane=TRAINING)
    return View(split, trained)


def _start(link: Settings, name: str, count: int) -> float:
    with state.reading(link):
        return player.position(name, count, 0) or 0


def regions(link: Settings) -> Exhibit:
    with state.reading(link):
        problem, method = toy.pick(), toy.pick_method()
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


def images(link: Settings) -> Exhibit:
    view = _view(link)
    return Exhibit(_model_facts(view), lambda: gallery.show(view.data, view.atlas.names))


def domain_map(link: Settings) -> Exhibit:
    view = _view(link)
    atlas = figure(explorer.map_figure, view, view.split.targets[0])
    return Exhibit(_model_facts(view), lambda: live.chart(atlas, "map", explorer.MAP_LABEL, 430))


def set_size(link: Settings) -> Exhibit:
    view = _view(link)
    domain = view.split.targets[0]
    study = explorer.set_sizes(view.split, view.models, domain)

    with state.reading(link):
        linked = explorer.pick_size(study)

    def draw() -> None:
        size = explorer.pick_size(study, linked, under=link)
        live.chart(
            figure(explorer.map_figure, view, domain, size), "map", explorer.MAP_LABEL, HEIGHT
        )
        live.chart(
            figure(explorer.size_figure, view, domain, size), "sizes", "Score against set size", 180
        )

    return Exhibit(_model_facts(view) | facts.of_set_sizes(study), draw, ("subset",))


def rotation(link: Settings) -> Exhibit:
    view = _view(link)
    path = probing.path(view.split, view.models, "Rotate")
    start = _start(link, "stage", len(path.amounts))
    known = _model_facts(view) | facts.of_rotation(view.models.latent, path)
    return Exhibit(known, lambda: probing.show(view, "Rotate", start=start), ("stage",))


def subspace(link: Settings) -> Exhibit:
    with state.reading(link):
        split = _split(common.FIRST_DATA)
        params, seed = before_after.pick_params(split)
    n_axes = before_after.n_axes(split, params)
    with state.reading(link):
        look = before_after.pick_look(split, n_axes, seed)
    pictured = before_after.run(split, params, look)
    return Exhibit(
        facts.of_subspace(pictured.fit),
        lambda: before_after.show(split, pictured, look.by_domain, HEIGHT),
    )


def _capls(link: Settings) -> tuple[Split, stepping.Setup, Recording]:
    with state.reading(link):
        split = _split(common.FIRST_DATA)
        setup = stepping.pick(split)
    return split, setup, _finished(stepping.run(split, setup))


def _step_player(link: Settings, run: Recording) -> None:
    start = _start(link, "step", run.n_steps)
    player.show("step", stepping.captions_of(run, False), start=start, under=link)


def steps(link: Settings) -> Exhibit:
    split, _, run = _capls(link)
    with state.reading(link):
        colouring = stepping.pick_colouring(split)

    def draw() -> None:
        _step_player(link, run)
        left, right = st.columns([3, 2])
        with left:
            stepping.projection(split, run, colouring, height=400)
        with right:
            stepping.accuracy(run, 400)

    return Exhibit(facts.of_steps(run.history), draw, ("step",))


def confidences(link: Settings) -> Exhibit:
    split, setup, run = _capls(link)
    params = setup.params | {"selection": "global"}
    rival = stepping.Setup(setup.method, flat.Flattening(flat.PCA), params)
    other = facts.of_steps(_finished(stepping.run(split, rival, "capls-global")).history)

    def draw() -> None:
        _step_player(link, run)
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
