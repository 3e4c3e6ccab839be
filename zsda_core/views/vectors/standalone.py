"""The map as a page with no server behind it: for a site, a saved file or a notebook."""

from dataclasses import replace

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.titles import title_of
from zsda_core.figures import images, samples, style
from zsda_core.figures.parts import Part, Text
from zsda_core.views.cache import shared
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.split_choice import caveat
from zsda_core.views.vectors import explorer, replay, verdict
from zsda_core.views.vectors.clickable_map import ClickableMap
from zsda_core.views.vectors.scene import Scene
from zsda_core.views.vectors.settings import read_and_train


def title(data: DomainDataset) -> str:
    return f"Domain vectors: {title_of(data.name)}"


@shared
def saved_map(scene: Scene, looking: explorer.Looking) -> list[Part]:
    """The top of the app's page, with its clicks computed beforehand."""
    split, models = scene.split, scene.models
    clickable = ClickableMap(models.latent, scene.data, scene.atlas, looking.focus)
    return [
        Text(verdict.summary(split, models)),
        *caveat(scene.data),
        *(Text(f":orange-badge[Warning] {warning}") for warning in verdict.warnings(split, models)),
        *clickable.parts(explorer.map_figure(scene, replace(looking, z=None)), looking.z),
    ]


def standalone(link: Link) -> list[Part]:
    """The page for a site."""
    _, scene = read_and_train(link, at_once)
    return [
        *saved_map(scene, explorer.Looking.read(link, scene)),
        Text("## How training made the map"),
        *replay.parts(scene),
    ]


def contents(data: DomainDataset) -> str:
    """What a page of the map holds of the data."""
    if samples.is_flat(data):
        rows = f"the values and labels of up to {style.MAX_POINTS:,} rows of the domain looked at"
    elif images.has_images(data):
        rows = "20 or fewer images of the domain looked at, with their labels"
    else:
        rows = "the spread of the labels in the domain looked at"
    pictures = ", an image from each domain" if images.has_images(data) else ""
    return (
        "This file holds the names of the data set, its domains and its classes, each domain's "
        f"vector, scores and colouring attribute{pictures}, and {rows}. It holds no other row, "
        "and no model."
    )
