"""Whether the map is real: the model beside fits with other seeds, and beside a control."""

from collections.abc import Iterator

from zsda_core.experiments.split import Split
from zsda_core.figures import domain_map, map_overlays
from zsda_core.figures.parts import Chart, Columns, Notice, Part, Text
from zsda_core.inspection.refits import LOW_AGREEMENT, Refits, agreement, iter_refits
from zsda_core.latent.collapse import collapse_warning, separation
from zsda_core.methods.protocols import VectorModel
from zsda_core.views.vectors.scene import MAP_LABEL, Scene, domains_of
from zsda_core.views.vectors.training import Models, Recipe

INTRODUCTION = Text(
    "A real pattern comes back under other seeds, and goes when the rows' domain names are "
    "shuffled. Refits are turned and mirrored to match, since z's axes mean nothing."
)


def is_possible(split: Split, models: Models) -> bool:
    return models.recipe is not None and set(models.latent.source_domains_) == set(split.sources)


def refit(split: Split, recipe: Recipe) -> Iterator[Refits]:
    return iter_refits(recipe.trial(split), domains_of(split))


def parts(scene: Scene, refits: Refits) -> list[Part]:
    model, sources = scene.models.latent, list(scene.split.sources)
    overlaid = map_overlays.refits_figure(scene.atlas, refits.means).to_json()
    left: list[Part] = [
        Chart(overlaid, "refits", MAP_LABEL, view=scene.zoom),
        Text(_spread("This model", model), small=True),
    ]
    if refits.models:
        left.append(_agreement(agreement(model, refits.models)))
    right: list[Part] = []
    if refits.control and (posterior := refits.control_posterior):
        atlas = domain_map.map_sources(sources, posterior, {})
        drawing = domain_map.map_figure(atlas).to_json()
        warning = collapse_warning(posterior) or ""
        right = [
            Chart(drawing, "control", "The control's posteriors"),
            Text(f"{_spread('With shuffled names', refits.control)} {warning}", small=True),
        ]
    return [Columns([left, right])]


def _agreement(share: float | None) -> Part:
    if share is None:
        return Text("With fewer than four sources, any two maps can be made to agree.", small=True)
    words = f"Agreement between seeds: **{share:.2f}**, where 1 is the same map of the sources."
    if share < LOW_AGREEMENT:
        doubt = "That is low: do not read meaning into this map's arrangement."
        return Notice(f"{words} {doubt}", warns=True)
    return Text(words)


def _spread(who: str, model: VectorModel) -> str:
    spread = separation(model.source_posterior_)
    return f"{who}: the sources' means spread over {spread:.2f} σ."
