"""The Start page: each method at work on real digits, with one thing to try."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from zsda_core.experiments.run import evaluate
from zsda_core.figures import behaviour, samples
from zsda_core.figures.parts import Caption, Chart, Part, Strip, Text
from zsda_core.inspection import latent_space
from zsda_core.views.cache import shared
from zsda_core.views.link import Link, optional
from zsda_core.views.settings import Settings
from zsda_core.views.split_choice import named, split_of
from zsda_core.views.vectors import explorer
from zsda_core.views.vectors.clickable_map import PLAYER, ClickableMap
from zsda_core.views.vectors.explorer import Place
from zsda_core.views.vectors.ready_models import DIGITS, ready
from zsda_core.views.vectors.scene import MAP_LABEL, Scene

TITLE = "See domain adaptation happen"
LEAD = (
    "A model that learned in one setting, or *domain*, often fails in the next. These two adapt to "
    "a new domain without any of its labels."
)
_ANGLE, _N_DIGITS = "30", 12
_MAP_HEIGHT, _DIGITS_HEIGHT = 315, 78
_TRY = ":blue-badge[Try] **Click anywhere on the map.**"
_CAVEAT = Text(
    "The new digits are turned copies of training digits, which makes this easier.", small=True
)


@dataclass(frozen=True)
class StartSettings(Settings):
    page = "start"

    start_z: Place | None = None

    @classmethod
    def read(cls, link: Link) -> Self:
        return cls(link.read("start-z", None, optional(explorer.parse_place)))


def _scene() -> Scene:
    return Scene(split_of(named(DIGITS), [_ANGLE]), ready(_ANGLE))


def own_place() -> Place:
    """Where the new digits lie on the map."""
    return _scene().place_of(_ANGLE)


@shared
def _introduction(scene: Scene) -> Text:
    ours = evaluate(scene.models.latent, scene.data, _ANGLE).score
    baseline = evaluate(scene.models.baseline, scene.data, _ANGLE).score
    return Text(
        f"A network learned digits at five angles. It puts new ones, at {_ANGLE}°, on its map of "
        f"domains, and gets **{ours:.1%}** right. Without the map: **{baseline:.1%}**."
    )


@shared
def _answers_at(scene: Scene, points: np.ndarray) -> Chart:
    rows = samples.examples(scene.data, _ANGLE, _N_DIGITS)
    picture = behaviour.answers(scene.models.latent, scene.data, rows[None], points).to_json()
    label = "Held-out digits, and the model's answers"
    return Chart(picture, "start-answers", label, _DIGITS_HEIGHT, player=PLAYER)


def _result(accuracy: float) -> str:
    return f"The model there gets {accuracy:.1%} right."


@shared
def map_demonstration(settings: StartSettings) -> tuple[list[Part], Chart, list[Part]]:
    """What stands above the map, the map, and what stands below it."""
    scene, click = _scene(), settings.start_z
    points, result = np.array([click or own_place()]), ""
    if click:
        rows = scene.data.rows(_ANGLE)
        result = _result(latent_space.scores_at(scene.models.latent, scene.data, rows, points)[0])
    chart = explorer.map_chart(scene, explorer.Looking(_ANGLE, z=click), MAP_LABEL, _MAP_HEIGHT)
    return (
        [_introduction(scene), Strip("start-map", [Text(f"{_TRY} {result}")])],
        replace(chart, key="start-map"),
        [_answers_at(scene, points), _CAVEAT],
    )


def standalone_map_demonstration() -> list[Part]:
    """The same for a site, with its clicks computed beforehand."""
    scene = _scene()
    clickable = ClickableMap(scene.models.latent, scene.data, scene.atlas, _ANGLE)
    results = [_result(accuracy) for accuracy in clickable.scores[_ANGLE]]
    results[-1] = ""  # the last frame is for no click
    return [
        _introduction(scene),
        Strip("start-map", [Text(_TRY), Caption(PLAYER, results)]),
        clickable.map_chart(_MAP_HEIGHT),
        _answers_at(scene, clickable.points),
        _CAVEAT,
    ]
