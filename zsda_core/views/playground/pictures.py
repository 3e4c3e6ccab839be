"""The Playground's parts: the held-out points under each model's regions, and words about them."""

from collections.abc import Sequence
from dataclasses import replace

from zsda_core.figures.parts import Caption, Choice, Finding, Fold, Live, Notice, Part, Player, Text
from zsda_core.inspection.playground import LIFTED_FEATURES
from zsda_core.registry import METHODS
from zsda_core.views import cloud
from zsda_core.views.lessons.exhibit import Exhibit, Facts
from zsda_core.views.link import Link
from zsda_core.views.phrases import method_label
from zsda_core.views.playground.settings import (
    CAPLS,
    N_STAGES,
    VECTORS,
    WITH_LABELS,
    PlaygroundSettings,
)
from zsda_core.views.playground.stages import Stage, stages_of
from zsda_core.views.running import Runner, at_once
from zsda_core.views.vectors.scene import first_domain
from zsda_core.views.vectors.settings import read_and_train

PLAYER = "moment"
_SITE_HEIGHT = 380
_TITLES = {
    VECTORS: cloud.TITLES,
    WITH_LABELS: ("Plain rival, given the ringed labels", "Mixed model, given the same"),
    CAPLS: ("Source only", "CAPLS"),
}
_INVITATION = (
    "**Move the held-out points.** Their domain vector and their regions follow, with no training."
)
# The problems of the Playground that needs no server. Only these moons turn all the way round.
_MOONS, _MOONS_LINK = "Moons that turn", "vectors?data=turning-moons"
_READY = {
    "Blobs that shift": "playground?shape=blobs&shift=translation&held=2",
    "Rings that grow": "playground?shape=rings&shift=scale&held=2",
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


def headline(settings: PlaygroundSettings, stages: Sequence[Stage]) -> Part:
    """The result of the stage on show. Where the browser does the scoring, an invitation."""
    if settings.toy == VECTORS:
        return Finding(_INVITATION)
    if settings.classic:
        (beside, title), (without, adapted) = _titles(settings), stages[-1].accuracies
        return Finding(f"Held-out accuracy: {title} **{adapted:.0%}**, {beside} **{without:.0%}**.")
    form = "At {0}, the held-out accuracy is **{2:.0%}** with adaptation, and **{1:.0%}** without."
    if settings.toy == WITH_LABELS:
        form = (
            "Using {0}, the mixed model scores **{2:.0%}** on the other points, and a plain rival "
            "**{1:.0%}**."
        )
    sentences = [form.format(stage.name.lower(), *stage.accuracies) for stage in stages]
    return Caption(PLAYER, sentences, leads=True)


def player(settings: PlaygroundSettings, stages: Sequence[Stage]) -> Part:
    """The player or, for a method with a single stage, what it assumes."""
    if settings.classic:
        return Text(f"What it assumes: {METHODS[settings.classic].assumes}")
    count = N_STAGES[VECTORS] if settings.toy == VECTORS else len(stages)
    return Player(PLAYER, [stage.caption for stage in stages], count, settings.moment, interval=250)


def _cloud(settings: PlaygroundSettings) -> cloud.Cloud:
    problem = settings.problem
    sources = [name for name in problem.family.domain_names if name != problem.held]
    handles = ["shift", "turn", "stretch"] if problem.shift == "scale" else ["shift", "turn"]
    return cloud.Cloud(
        problem.canvas,
        problem.held,
        sources,
        _titles(settings),
        [] if problem.is_drawn else handles,
        has_pen=problem.is_drawn,
        first_pen=settings.pen,
        has_map=settings.toy == VECTORS,
        player=PLAYER,
    )


def regions(settings: PlaygroundSettings, stages: Sequence[Stage]) -> Live:
    """Without adaptation and with it. Until there is a stage, it shows the points alone."""
    shown, problem = [stage.for_browser for stage in stages], settings.problem
    return _cloud(settings).part(shown, problem.moved, dabs=problem.dabs)


def _without_server(settings: PlaygroundSettings, stages: Sequence[Stage], height: int) -> Live:
    """With nobody to refit a method, only domain vectors can follow a hand."""
    if settings.toy == VECTORS:
        picture = replace(_cloud(settings), has_pen=True, height=height)
    else:
        fitted_to = replace(settings.problem.canvas, data=settings.problem.data)
        picture = replace(_cloud(settings), canvas=fitted_to, handles=(), height=height)
    moved = settings.problem.moved if picture.handles else None
    return picture.part([stage.for_browser for stage in stages], moved)


def standalone() -> list[Part]:
    """The Playground for a site: a choice of problems, whose models are trained beforehand."""

    def ready(name: str) -> list[Part]:
        if name == _MOONS:
            _, scene = read_and_train(Link.parse(_MOONS_LINK), at_once)
            part = cloud.of_scene(scene, first_domain(scene.split), _SITE_HEIGHT, has_pen=True)
        else:
            settings = PlaygroundSettings.parse(_READY[name])
            part = _without_server(settings, stages_of(settings, at_once)[-1:], _SITE_HEIGHT)
        own_setting = replace(cloud.MOVED, name=name.split()[0].lower())
        return [replace(part, dragged=own_setting)]

    names = [_MOONS, *_READY]
    return [
        Finding(_INVITATION),
        Choice("problem", "The sources", names, names[0], ready),
        Text(_HOW_IT_WORKS[VECTORS], small=True),
    ]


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
        return [player(settings, stages), _without_server(settings, stages, height=300)]

    return Exhibit(settings, facts, parts)
