"""A subspace picture for a paper: from the page's pictures, or from a fitted model and rows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.experiments.evaluation import features_for
from zsda_core.experiments.latent_baseline import source_names
from zsda_core.experiments.split import Split
from zsda_core.figures.clouds import drawn_rows
from zsda_core.inspection.slpp_effect import cloud_in
from zsda_core.methods.protocols import SubspaceModel
from zsda_core.views.subspace.before_after import Pictures
from zsda_core.views.subspace.flattening import TSNE, Flattening, what_is_hidden

if TYPE_CHECKING:
    from zsda_core.figures.printed.sheet import Printed


def _printed(*parts: Any) -> "Printed":
    from zsda_core.figures.printed.subspace import SubspacePicture  # Matplotlib is slow to import

    return SubspacePicture(*parts).printed()


def before_and_after(data: DomainDataset, pictures: Pictures) -> "Printed":
    layouts = {f"{side.capitalize()} SLPP": layout for side, layout in pictures.layouts.items()}
    way, model = pictures.flattening, pictures.model
    hidden = what_is_hidden(pictures.layouts["after"], pictures.drawn, model.n_components_)
    remark = f"On the right, drawn by {' and '.join(way.axis_titles) or way.flat}: {hidden}"
    return _printed(data, pictures.drawn, model.classes_, layouts, remark)


def of_model(model: SubspaceModel, data: DomainDataset) -> "Printed":
    """By t-SNE. Domains that are not among the model's sources are its target."""
    sources = set(source_names(model, data))
    names = data.domain_names
    split = Split(
        data,
        tuple(name for name in names if name not in sources),
        tuple(name for name in names if name in sources),
    )
    drawn = drawn_rows(split, split.target_rows)
    if not len(drawn.rows):
        raise ValueError("There is no row to draw: these are sources' rows, with no labels.")
    cloud = cloud_in(model.subspace_, np.asarray(features_for(model, data, drawn.rows)))
    layout = Flattening(TSNE).lay_out(cloud)
    title = f"The subspace of {model.n_components_} dimensions"
    remark = what_is_hidden(layout, drawn, model.n_components_)
    return _printed(data, drawn, model.classes_, {title: layout}, remark)
