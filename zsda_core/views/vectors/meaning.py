"""What a map means: the attributes that explain it, and what changes along its axes."""

from collections.abc import Iterator

from zsda_core.figures import domain_map, explanations
from zsda_core.figures.domain_map import DomainMap
from zsda_core.figures.parts import Chart, Columns, Fold, Part, Table, Text
from zsda_core.inspection import map_axes
from zsda_core.inspection.explanations import Explanation, sentences, table_of
from zsda_core.inspection.map_reading import MapReading
from zsda_core.views.cache import shared
from zsda_core.views.phrases import plain
from zsda_core.views.vectors.scene import MAP_LABEL, WIDTHS, Scene

_MOST_BARS = 12
_METHOD = (
    "Each domain is left out in turn, and its value is predicted from the other domains' z: by a "
    "line for a number (R²), and by its neighbours' vote for a category (accuracy). Chance is the "
    "same with the values shuffled. The plain rival takes, in place of z, as many principal "
    "components of the domains' column means. Attributes never enter training."
)
_NO_ATTRIBUTES = (
    "Nothing is known of these domains but their rows. Give a table with a row for each domain, "
    "such as its region or year, to see which of its columns the map follows."
)


@shared
def parts(scene: Scene) -> list[Part]:
    return of_reading(scene.reading, scene.atlas, scene.zoom)


def is_slow(scene: Scene) -> bool:
    """Each further attribute raises the number of shuffles for all of them."""
    return len(scene.data.attributes) + len(scene.added) > _MOST_BARS


def slowly(scene: Scene) -> Iterator[list[Part]]:
    yield parts(scene)


def of_reading(reading: MapReading, atlas: DomainMap, zoom: str = "") -> list[Part]:
    """The map and a sentence for each axis, beside the ranking."""
    chart = Chart(domain_map.map_figure(atlas).to_json(), "meaning-map", MAP_LABEL, 340, zoom)
    return [Columns([[chart, *axes(reading, atlas)], ranking(reading.ranking)], WIDTHS)]


def axes(reading: MapReading, atlas: DomainMap) -> list[Part]:
    said = "  \n".join(map(plain, map_axes.sentences(reading, atlas.plane)))
    return [Text(said), Text(map_axes.ARBITRARY, small=True)]


def ranking(found: list[Explanation]) -> list[Part]:
    if not found:
        return [Text(_NO_ATTRIBUTES)]
    shown: list[Part] = [Text(plain(sentence)) for sentence in sentences(found)]
    if scored := [each for each in found if each.score is not None][:_MOST_BARS]:
        drawing, label = (
            explanations.ranking(scored).to_json(),
            "How well z predicts each attribute",
        )
        shown.insert(0, Chart(drawing, "attributes", label, 85 + 30 * len(scored)))
        numbers = Table(table_of(found), shows_index=False)
        shown.append(Fold("All scores, and their method", [numbers, Text(_METHOD, small=True)]))
    return shown
