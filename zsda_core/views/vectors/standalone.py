"""The map as a page with no server behind it: for a site, a saved file or a notebook."""

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.datasets.titles import title_of
from zsda_core.figures import images, samples
from zsda_core.figures.parts import Part, Text
from zsda_core.views import cloud
from zsda_core.views.cache import shared
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.split_choice import caveat
from zsda_core.views.vectors import explorer, replay, verdict
from zsda_core.views.vectors.scene import Scene
from zsda_core.views.vectors.settings import read_and_train


def title(data: DomainDataset) -> str:
    return f"Domain vectors: {title_of(data.name)}"


@shared
def saved_map(scene: Scene, looking: explorer.Looking) -> list[Part]:
    """The top of the app's page."""
    split, models = scene.split, scene.models
    return [
        Text(verdict.summary(split, models)),
        *caveat(scene.data),
        *(Text(f":orange-badge[Warning] {warning}") for warning in verdict.warnings(split, models)),
        *explorer.to_drag(scene, looking, with_bars=True),
    ]


def standalone(link: Link) -> list[Part]:
    """The page for a site."""
    _, scene = read_and_train(link, at_once)
    looking = explorer.Looking.read(link, scene)
    can_move = cloud.can_move(scene, looking.focus)
    return [
        *saved_map(scene, looking),
        *([Text("## Move a domain"), *cloud.parts(scene, looking.focus)] if can_move else []),
        Text("## How training made the map"),
        *replay.parts(scene),
    ]


def contents(data: DomainDataset) -> str:
    """What a page of the map holds of the data."""
    rows = "the label of each row and the network's features for it, which give much of it away"
    if samples.is_flat(data):
        rows = "the values and labels of the rows"
    pictures = ", about thirty of the images" if images.has_images(data) else ""
    return (
        "This file holds the names of the data set, its domains and its classes, each domain's "
        f"vector, scores and colouring attribute{pictures}, part of the model's weights, and "
        f"{rows}. Of large data it holds a sample. Share it only where you could share the data."
    )
