"""A fitted model as a page: for a notebook, or to save as one HTML file."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split
from zsda_core.figures import clouds
from zsda_core.figures.domain_map import FEW, map_domains
from zsda_core.figures.parts import Text
from zsda_core.inspection import flat_views, neighbours, recording
from zsda_core.registry import offers
from zsda_core.validation import check_choice
from zsda_core.views import map_view, steps_view
from zsda_core.views.saved_page import Page

_LAYOUTS: dict[str, flat_views.Layout] = {
    "t-SNE": neighbours.neighbour_view,
    "PCA": flat_views.aligned_view,
}


def show_map(model: Any, data: DomainDataset, target: Names = None) -> Page:
    """A latent model's map of domains, which can be clicked, and its training under a player.

    Parameters
    ----------
    model : a fitted latent classifier or regressor
    data : DomainDataset
    target : str or list of str, optional
        The domains to mark as held out. The first is the one whose predictions are shown.

    Returns
    -------
    Page
        A notebook displays it, and ``save(path)`` writes it as one HTML file.
    """
    if "domain vectors" not in offers(model):
        raise ValueError(f"show_map needs a latent model, and got a {type(model).__name__}.")
    check_is_fitted(model)
    split = Split.of(data, target)
    # Many domains cannot each have a colour, so they show what is known of them.
    attribute = next(iter(data.attributes), None) if len(data.domain_names) > FEW else None
    atlas = map_domains(model, data, split.targets, attribute=attribute)
    looked_at = (*split.targets, *split.sources)[0]
    parts = [
        *map_view.ClickableMap(model, data, atlas, looked_at).parts(),
        Text("**How training made the map**"),
        *map_view.replay(model, data, atlas),
    ]
    return Page(f"Domain vectors: {title_of(data.name)}", parts, map_view.contents(data))


def show_steps(
    model: Any, data: DomainDataset, target: Names, sources: Names = None, *, layout: str = "t-SNE"
) -> Page:
    """A CAPLS run under a player: the rows, the accuracy and the selection at each step.

    Parameters
    ----------
    model : a fitted CAPLS
    data : DomainDataset
    target, sources : str or list of str
        The domains that it was fitted on. By default, all others are sources.
    layout : {"t-SNE", "PCA"}, default="t-SNE"
        How the subspace is flattened. t-SNE parts the classes better, and takes some seconds.

    Returns
    -------
    Page
        A notebook displays it, and ``save(path)`` writes it as one HTML file.
    """
    if "steps" not in offers(model):
        raise ValueError(f"show_steps needs a CAPLS model, and got a {type(model).__name__}.")
    check_is_fitted(model)
    check_choice("layout", layout, tuple(_LAYOUTS))
    split = Split.of(data, target, sources)
    drawn = clouds.drawn_rows(split, split.target_rows)
    run = recording.replay(model, split, drawn, _LAYOUTS[layout])
    parts = steps_view.parts(split, run)
    return Page(f"CAPLS: {title_of(data.name)}", parts, steps_view.contents(data, run))
