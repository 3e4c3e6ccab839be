"""The Playground's parts: the domains, each model's regions, and the words about them."""

import numpy as np
import plotly.graph_objects as go

from zsda_core.figures import style
from zsda_core.figures.parts import (
    Caption,
    Chart,
    Columns,
    Finding,
    Fold,
    Notice,
    Part,
    Player,
    Text,
)
from zsda_core.inspection.playground import LIFTED_FEATURES
from zsda_core.registry import METHODS
from zsda_core.views.cache import figure
from zsda_core.views.lessons.exhibit import Exhibit, Facts
from zsda_core.views.link import Link
from zsda_core.views.phrases import method_label
from zsda_core.views.playground.settings import (
    CAPLS,
    N_STAGES,
    VECTORS,
    WITH_LABELS,
    PlaygroundSettings,
    Problem,
)
from zsda_core.views.playground.stages import Stage, stages_of
from zsda_core.views.running import Runner

HEIGHT = 340
PLAYER = "moment"
_TITLES = {
    VECTORS: ("Baseline", "With its domain vector"),
    WITH_LABELS: ("Plain rival, given the ringed labels", "Mixed model, given the same"),
    CAPLS: ("Source only", "CAPLS"),
}
_LABELS_ONLY_SCORE = (
    "Both models learn from the sources' labels alone; the held-out points' colours only score."
)
_HOW_IT_WORKS = {
    VECTORS: f"{_LABELS_ONLY_SCORE}\n\nThe baseline is one network for all domains. The other "
    "first reads the held-out points, without labels, and sums them up as a domain vector that "
    "reshapes its regions.",
    WITH_LABELS: "Both models are given the same held-out labels, and neither is trained again. "
    "The plain rival only shifts its class shares. The mixed model looks for the domain vector "
    "that explains the labels, which can turn its regions right round.",
    CAPLS: f"{_LABELS_ONLY_SCORE}\n\nCAPLS needs a feature lift here: it works on "
    f"{LIFTED_FEATURES} random waves of the two coordinates, since its projection is linear. It "
    "refits on the held-out points that it labels most confidently, a few more at each step.",
}


def _titles(settings: PlaygroundSettings) -> tuple[str, str]:
    """Of the side without adaptation, and of that with it."""
    if method := settings.classic:
        return method_label(METHODS[method].baseline or method), method_label(method)
    return _TITLES[settings.toy]


def headline(settings: PlaygroundSettings, stages: list[Stage]) -> Part:
    """The last stage's result or, as labels are revealed, that of the stage on show."""
    if settings.toy == WITH_LABELS:
        sentences = [
            f"Using {stage.name}, the mixed model scores **{stage.accuracies[1]:.0%}** on the "
            f"other points, and a plain rival **{stage.accuracies[0]:.0%}**."
            for stage in stages
        ]
        return Caption(PLAYER, sentences, leads=True)
    without, adapted = stages[-1].accuracies
    if settings.classic:
        beside, title = _titles(settings)
        return Finding(f"Held-out accuracy: {title} **{adapted:.0%}**, {beside} **{without:.0%}**.")
    return Finding(
        f"By {stages[-1].name.lower()}, the held-out domain's accuracy is **{adapted:.0%}** with "
        f"adaptation, and **{without:.0%}** without."
    )


def player(settings: PlaygroundSettings, stages: list[Stage]) -> Part:
    """The player or, for a method with a single stage, what it assumes."""
    if settings.classic:
        return Text(f"What it assumes: {METHODS[settings.classic].assumes}")
    form = "held-out accuracy {:.0%} without adaptation, {:.0%} with it"
    if settings.toy == WITH_LABELS:
        form = "accuracy on the other points {:.0%} for the plain rival, {:.0%} with a vector"
    captions = [f"{stage.name}: {form.format(*stage.accuracies)}" for stage in stages]
    count = N_STAGES[VECTORS] if settings.toy == VECTORS else len(stages)
    return Player(PLAYER, captions, count, settings.moment, interval=250)


def pad(problem: Problem) -> Chart:
    """The held-out points over the sources'. A hand-drawn domain grows by clicks here."""
    label = "The held-out domain's points over the sources'"
    return Chart(figure(_pad_figure, problem), "pad", label, HEIGHT)


def regions(
    settings: PlaygroundSettings, stages: list[Stage], side: int, height: int = HEIGHT
) -> list[Part]:
    """The regions without adaptation (``side`` 0) or with it (1), under the held-out points."""
    title, method = _titles(settings)[side], settings.classic or settings.toy
    picture = figure(_regions_figure, settings.problem, method, stages, side)
    chart = Chart(picture, f"regions-{side}", f"Decision regions: {title}", height, player=PLAYER)
    return [Text(f"**{title}**"), chart]


def concept_notice(settings: PlaygroundSettings) -> Notice | None:
    """For a shift that the chosen method cannot see."""
    if settings.problem.shift != "label rule" or settings.toy == WITH_LABELS:
        return None
    return Notice(
        "Here all domains have the same kind of points, and differ only in their labels: concept "
        "shift. This method reads no held-out labels, so any gain is luck."
    )


def how_to_read(settings: PlaygroundSettings) -> Fold:
    background = "The background is the class that a model gives each spot (its decision regions)."
    words = [Text(background), Text(_HOW_IT_WORKS.get(settings.toy, _LABELS_ONLY_SCORE))]
    return Fold("How to read this", words)


def regions_exhibit(link: Link, run: Runner) -> Exhibit:
    settings = PlaygroundSettings.read(link)
    if settings.problem.is_drawn:
        raise ValueError("No link carries a drawing. Hold out one of the domains, such as held=2.")
    stages = stages_of(settings, run)
    facts: Facts = {"domains": settings.problem.domains}
    facts["baseline"], facts["adapted"] = stages[-1].accuracies
    if settings.toy == WITH_LABELS:
        for count, stage in enumerate(stages):
            facts[f"baseline_{count}"], facts[f"adapted_{count}"] = stage.accuracies

    def parts() -> list[Part]:
        sides = [regions(settings, stages, side, height=330) for side in (0, 1)]
        return [player(settings, stages), Columns(sides)]

    return Exhibit(settings, facts, parts)


def _pad_figure(problem: Problem) -> go.Figure:
    others = style.sample_rows(np.flatnonzero(problem.family.domain != problem.held), 700)
    rows = np.flatnonzero(problem.data.domain == problem.held)
    dragging = False if problem.is_drawn else "zoom"
    return _to_scale(problem.canvas.domains(others, rows)).update_layout(dragmode=dragging)


def _regions_figure(problem: Problem, method: str, stages: list[Stage], side: int) -> go.Figure:
    painted, rows = [stage.regions[side] for stage in stages], problem.data.rows(problem.held)
    ringed = [stage.shown for stage in stages] if method == WITH_LABELS else []
    return _to_scale(problem.canvas.figure(painted, rows, ringed=ringed))


def _to_scale(plot: go.Figure) -> go.Figure:
    """With one unit on both axes, so that a rotation looks like one."""
    return plot.update_xaxes(constrain="domain").update_yaxes(
        constrain="domain", constraintoward="top", scaleanchor="x"
    )
