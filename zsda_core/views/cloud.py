"""A held-out domain to move or draw, with a baseline's regions beside an adapted model's.

The browser infers z from the points as they move, and repaints. Its view is assets/web/live/cloud.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from zsda_core.figures import samples, style, weights
from zsda_core.figures.domain_map import FEW, DomainMap
from zsda_core.figures.parts import Dragged, Live, Part, Text, as_json
from zsda_core.figures.regions import Canvas, Labels, short_names
from zsda_core.inspection import playground
from zsda_core.views.cache import shared
from zsda_core.views.phrases import plain
from zsda_core.views.vectors.scene import Scene
from zsda_core.views.vectors.training import Models

# A shift across and up, a turn in degrees, and a stretch across and up.
MOVED = Dragged("moved", [(-1e6, 1e6), (-1e6, 1e6), (-180, 180), (0.25, 4), (0.25, 4)])
TITLES = ("Baseline", "With its domain vector")
_FAINT_ROWS, _MOST_ROWS = 500, 1000


@dataclass(frozen=True, eq=False)
class Cloud:
    """The rows of ``domain``, and what a visitor can do with them.

    Attributes
    ----------
    handles : some of "shift", "turn" and "stretch", in that order.
    has_pen : whether the visitor can draw a domain instead.
    first_pen : the class that is drawn at first, or None to open on the rows.
    has_map : whether the stages hold weights, and so a vector to show.
    player : the name of the player that chooses the stage.
    model : one of the models, if its classes or columns may differ from the data's.
    """

    canvas: Canvas
    domain: str
    sources: Sequence[str]
    titles: tuple[str, str] = TITLES
    handles: Sequence[str] = ()
    has_pen: bool = False
    first_pen: int | None = None
    has_map: bool = True
    player: str | None = None
    height: int = 340
    model: Any = None

    def part(
        self, stages: Sequence[Any], moved: Sequence[float] | None = None, dabs: Sequence[Any] = ()
    ) -> Live:
        """A stage that holds Python's answers is for the points as ``moved``, or for ``dabs``."""
        canvas, data, model = self.canvas, self.canvas.data, self.model
        labels, rows = Labels.of(data, model), np.flatnonzero(data.domain == self.domain)
        faint = style.sample_rows(data.rows(self.sources), _FAINT_ROWS)
        places = canvas.places(rows)
        pen = {"scatter": playground.scatter(), "pointsADab": playground.POINTS_A_DAB}
        stored = {
            "axes": canvas.axes,
            "toScale": canvas.is_square,
            "columns": np.asarray(canvas.features(np.array([[0, 1]]), model), int)[0].tolist(),
            "classes": labels.looks,
            "places": places,
            "truth": labels.truth(rows),
            "pivot": playground.pivot(places, canvas.places(np.arange(len(data.X)))).tolist(),
            "crowd": canvas.places(faint),
            "crowdTruth": labels.truth(faint),
            "titles": self.titles,
            "handles": self.handles,
            "pen": pen | {"first": self.first_pen} if self.has_pen else None,
            "hasMap": self.has_map,
            "player": self.player,
            "height": self.height,
        }
        extra = as_json({"stages": stages, "moved": moved, "dabs": dabs})
        dragged = replace(MOVED, value=moved) if self.handles else None
        label = "The held-out domain's points, over each model's decision regions"
        return Live("cloud", as_json(stored), "cloud", label, self.height + 75, dragged, extra)


def weights_stage(models: Models, atlas: DomainMap) -> dict[str, Any]:
    """Both models for the browser, with the sources of ``atlas`` for its small map."""
    is_source = ~atlas.held_out
    places = pd.DataFrame(atlas.places, short_names(atlas.names))[is_source]
    named = places if len(places) <= FEW else places[:0]
    if atlas.values is not None and atlas.values.nunique() <= FEW:
        named = places.groupby(short_names(atlas.values[is_source])).median()
    small_map = {
        "axes": atlas.plane.axes,
        "sources": atlas.places[is_source],
        "colours": np.array(atlas.colours)[is_source].tolist(),
        "captions": list(zip(named.index, named.to_numpy().tolist(), strict=True)),
    }
    both = [weights.weights_of(model) for model in (models.baseline, models.latent)]
    return {"weights": both, "map": small_map}


def can_move(scene: Scene, domain: str) -> bool:
    """Whether the rows lie in a plane, and the browser can infer their vector within a frame."""
    data, models = scene.data, scene.models
    if not samples.is_flat(data) or data.classes is None or len(data.rows(domain)) > _MOST_ROWS:
        return False
    return {"eta", "hBeforeZ"} <= weights.weights_of(models.latent).keys()


@shared
def of_scene(scene: Scene, domain: str, height: int = 340, has_pen: bool = False) -> Live:
    """For a domain that ``can_move``. A speaker is shifted and stretched, and other data turned."""
    data, canvas = scene.data, Canvas.around(scene.data)
    cloud = Cloud(
        canvas if data.feature_names else canvas.squared(),
        domain,
        scene.split.sources,
        handles=("shift", "stretch" if data.formant_chart else "turn"),
        has_pen=has_pen,
        height=height,
        model=scene.models.latent,
    )
    return cloud.part([weights_stage(scene.models, scene.atlas)])


def parts(scene: Scene, domain: str, height: int = 340) -> list[Part]:
    """``of_scene``, under a line that says what to do."""
    doing = "Turn or shift the points of domain"
    if scene.data.formant_chart:
        doing = "Drag or stretch the sounds of speaker"
    words = (
        f"**{doing} {plain(scene.described(domain))}.** One forward pass infers their z, which "
        "makes new regions. The baseline's stay put."
    )
    return [Text(words), of_scene(scene, domain, height)]
