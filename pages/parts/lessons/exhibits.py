"""The figures that a lesson can name: each from a page's link, with the facts that it shows.

A link is read by the page's own controls, so that it means here just what it means there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pages.parts.capls import stepping
from pages.parts.common import player, split_picker
from pages.parts.common.text import PageEndError
from pages.parts.compare import advice
from pages.parts.lessons.texts import Screen
from pages.parts.playground import toy
from pages.parts.runtime import jobs, state
from pages.parts.runtime.lanes import TRAINING
from pages.parts.runtime.state import Settings
from pages.parts.subspace import before_after, common, flat
from pages.parts.vectors import explorer, models, probing
from pages.parts.vectors.view import View
from pages.parts.vectors.view import pick as pick_view
from zsda_core.experiments.split import Split
from zsda_core.figures import behaviour
from zsda_core.figures.advice import method_scores
from zsda_core.figures.parts import Chart, Choice, Columns, Part, Player, Text
from zsda_core.inspection import facts, latent_space
from zsda_core.inspection.facts import Facts
from zsda_core.inspection.recording import Recording
from zsda_core.inspection.shift.report import ShiftReport
from zsda_core.views import gallery, shift, steps_view
from zsda_core.views.cache import figure, shared
from zsda_core.views.map_view import MAP_LABEL
from zsda_core.views.phrases import plain
from zsda_core.views.settings import PAGES

HEIGHT = 330
_QUICK_METHODS = 5


@dataclass(frozen=True)
class Exhibit:
    """``parts`` makes the figure. ``live`` names the settings that its own controls change."""

    facts: Facts
    parts: Callable[[], list[Part]]
    live: tuple[str, ...] = ()


def split_of(default: str = models.READY_DATA) -> Split:
    split = split_picker.pick(default)
    if not split.targets:
        raise ValueError("This figure's link needs a held-out domain, such as target=30.")
    return split


def _finished(result: tuple[Any, bool]) -> Any:
    if not result[1]:
        raise PageEndError
    return result[0]


def view_of(link: Settings) -> View:
    with state.reading(link):
        split = split_of()
        recipe = models.pick_recipe(split)
    pair = models.ready_for(split) if link.get("model", ["Ready"]) == ["Ready"] else None
    if pair is None:
        pair = jobs.result("training", "Training", models.train, split, recipe, None, lane=TRAINING)
    with state.reading(link):
        return pick_view(split, pair)


def _start(link: Settings, name: str, count: int) -> float:
    with state.reading(link):
        return player.position(name, count, 0) or 0


def regions(link: Settings) -> Exhibit:
    with state.reading(link):
        problem, method = toy.pick(), toy.pick_method()
    stages = _finished(toy.stages(problem, method))

    with state.reading(link):
        start = player.position("moment", len(stages))

    def parts() -> list[Part]:
        sides = [toy.regions(problem, method, stages, side, HEIGHT) for side in (0, 1)]
        return [toy.controls_of(method, stages, start), Columns(sides)]

    known: Facts = {"domains": problem.domains}
    known["baseline"], known["adapted"] = stages[-1].accuracies
    if method == toy.WITH_LABELS:
        for count, stage in enumerate(stages):
            known[f"baseline_{count}"], known[f"adapted_{count}"] = stage.accuracies
    return Exhibit(known, parts, ("moment",) if len(stages) > 1 else ())


@shared
def _model_facts(view: View) -> Facts:
    return facts.of_latent_model(view.models.latent, view.models.baseline, view.split)


def images(link: Settings) -> Exhibit:
    view = view_of(link)
    return Exhibit(_model_facts(view), lambda: gallery.images(view.data, view.atlas.names))


def points(link: Settings) -> Exhibit:
    view = view_of(link)
    by_domain = link.get("look") != ["Points by label"]
    return Exhibit(
        _model_facts(view), lambda: gallery.points(view.data, view.atlas.names, by_domain)
    )


def swap(link: Settings) -> Exhibit:
    """One domain's rows under its own vector, and under that of the source furthest from it."""
    view = view_of(link)
    names, means = view.atlas.names, view.atlas.posterior.mean
    with state.reading(link):
        domain = explorer.pick_domain(view)
    nearest_first = latent_space.nearest_domains(names, means, domain).index
    other = [name for name in nearest_first if name in view.split.sources][-1]
    vectors = means[[names.index(domain), names.index(other)]]

    def side(key: str, owner: str, z: np.ndarray) -> list[Part]:
        title = f"**At the vector of {plain(explorer.described(view, owner))}**"
        picture = figure(explorer.behaviour_figure, view, domain, z)
        return [Text(title), Chart(picture, key, behaviour.LABEL, 400)]

    def parts() -> list[Part]:
        return [Columns([side("own", domain, vectors[0]), side("swapped", other, vectors[1])])]

    known = facts.of_swap(view.models.latent, view.data, domain, other, vectors)
    return Exhibit(_model_facts(view) | known, parts)


def domain_map(link: Settings) -> Exhibit:
    view = view_of(link)
    atlas = figure(explorer.map_figure, view, view.split.targets[0])
    return Exhibit(_model_facts(view), lambda: [Chart(atlas, "map", MAP_LABEL, 430)])


def set_size(link: Settings) -> Exhibit:
    view = view_of(link)
    domain = view.split.targets[0]
    study = explorer.set_sizes(view.split, view.models, domain)
    sizes = explorer.named_sizes(study)
    with state.reading(link):
        linked = explorer.pick_size(study)

    def at_size(name: str) -> list[Part]:
        atlas = figure(explorer.map_figure, view, domain, sizes[name])
        curve = figure(explorer.size_figure, view, domain, sizes[name])
        return [
            Chart(atlas, "map", MAP_LABEL, HEIGHT),
            Chart(curve, "sizes", "Score against set size", 180),
        ]

    def parts() -> list[Part]:
        return [Choice("subset", explorer.SIZE_LABEL, list(sizes), linked, at_size)]

    return Exhibit(_model_facts(view) | facts.of_set_sizes(study), parts, ("subset",))


def rotation(link: Settings) -> Exhibit:
    view = view_of(link)
    path = probing.path(view.split, view.models, "Rotate")
    start = _start(link, "stage", len(path.amounts))
    known = _model_facts(view) | facts.of_rotation(view.models.latent, path)
    return Exhibit(known, lambda: probing.parts(view, "Rotate", start=start), ("stage",))


def subspace_of(link: Settings) -> tuple[Split, before_after.Pictured, before_after.Look]:
    with state.reading(link):
        split = split_of(common.FIRST_DATA)
        params, seed = before_after.pick_params(split)
    n_axes = before_after.n_axes(split, params)
    with state.reading(link):
        look = before_after.pick_look(split, n_axes, seed)
    return split, before_after.run(split, params, look), look


def subspace(link: Settings) -> Exhibit:
    split, pictured, look = subspace_of(link)
    return Exhibit(
        facts.of_subspace(pictured.fit),
        lambda: before_after.parts(split, pictured, look.by_domain, HEIGHT),
    )


def run_of(link: Settings) -> tuple[Split, stepping.Setup, Recording]:
    with state.reading(link):
        split = split_of(common.FIRST_DATA)
        setup = stepping.pick(split)
    return split, setup, _finished(stepping.run(split, setup))


def _step_player(link: Settings, run: Recording) -> Player:
    return steps_view.player(run, _start(link, "step", run.n_steps))


def steps(link: Settings) -> Exhibit:
    split, _, run = run_of(link)
    with state.reading(link):
        colouring = stepping.pick_colouring(split)

    def parts() -> list[Part]:
        rows = stepping.projection(split, run, colouring, height=400)
        return [_step_player(link, run), Columns([[rows], [stepping.accuracy(run, 400)]], (3, 2))]

    return Exhibit(facts.of_steps(run.history), parts, ("step",))


def confidences(link: Settings) -> Exhibit:
    split, setup, run = run_of(link)
    params = setup.params | {"selection": "global"}
    rival = stepping.Setup(setup.method, flat.Flattening(flat.PCA), params)
    other = facts.of_steps(_finished(stepping.run(split, rival, "capls-global")).history)

    def parts() -> list[Part]:
        return [_step_player(link, run), stepping.confidences(split, run)]

    return Exhibit(
        facts.of_steps(run.history) | {f"global_{k}": v for k, v in other.items()}, parts, ("step",)
    )


def shift_report(link: Settings) -> Exhibit:
    with state.reading(link):
        split = split_of()
    names = [name for name in split.data.domain_names if name in split.targets + split.sources]
    report = jobs.result("shift", "Looking for shift", shift.report_on, split.data, names)
    if not isinstance(report, ShiftReport):
        raise ValueError(f"These data have no shift report. {report}")
    return Exhibit(
        facts.of_shift(report), lambda: [*shift.verdict(report), shift.matrix(report, 420)]
    )


def ranking(link: Settings) -> Exhibit:
    """The advice's ranking of its simplest methods, which need no network."""
    with state.reading(link):
        split = split_of()
    doing = "Ranking the methods"
    found = jobs.result(
        "advice", doing, advice.progress_of, split, _QUICK_METHODS, lane=TRAINING
    ).advice
    assert found is not None
    bars = method_scores(split.data.task, found.ranking, found.chosen).to_json()
    return Exhibit(facts.of_advice(found), lambda: [Chart(bars, "ranking", advice.RANKING_LABEL)])


FIGURES: dict[str, Callable[[Settings], Exhibit]] = {
    "regions": regions,
    "images": images,
    "points": points,
    "map": domain_map,
    "swap": swap,
    "set-size": set_size,
    "rotation": rotation,
    "subspace": subspace,
    "steps": steps,
    "confidences": confidences,
    "shift": shift_report,
    "ranking": ranking,
}


def of_screen(screen: Screen) -> Exhibit:
    """Raises ValueError for a mistake in the lesson's file."""
    if screen.figure not in FIGURES:
        raise ValueError(
            f"There is no figure '{screen.figure}'. Choose from: {', '.join(FIGURES)}."
        )
    if screen.page not in PAGES:
        raise ValueError(f"The link '{screen.link}' leads to no page of this app.")
    return FIGURES[screen.figure](screen.settings)
