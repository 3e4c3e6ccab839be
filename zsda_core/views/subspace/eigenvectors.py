"""A subspace's directions: their eigenvalues and, for pixels, their images."""

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import fitted_subspace
from zsda_core.figures.parts import Chart, Columns, Fold, Part, Text
from zsda_core.inspection.slpp_effect import tell_classes_apart
from zsda_core.methods.protocols import SubspaceModel
from zsda_core.views.cache import figure

_MOST_IMAGES = 18


def fold(data: DomainDataset, model: SubspaceModel) -> Fold:
    images = _images(model, data.image_shape) if data.image_shape else []
    return Fold("The directions that SLPP found", [Columns([_eigenvalues(model), images])])


def _eigenvalues(model: SubspaceModel) -> list[Part]:
    spectrum = figure(fitted_subspace.spectrum, model.eigenvalues_)
    above_one = tell_classes_apart(model.eigenvalues_).sum()
    return [
        Text("### Eigenvalues"),
        Chart(spectrum, "spectrum", "The eigenvalue of each direction, on a log scale", 300),
        Text(
            "Each direction is an eigenvector. Its eigenvalue says how widely it spreads the rows, "
            "for how far it lets those of one class drift apart. At most one per class "
            f"exceeds 1; here {above_one} of the {model.n_components_} kept, for "
            f"{len(model.classes_)} classes. The rest hold what the labels say little about.",
            small=True,
        ),
    ]


def _images(model: SubspaceModel, shape: tuple[int, int]) -> list[Part]:
    weights = figure(fitted_subspace.directions, model.components_[:_MOST_IMAGES], shape)
    return [
        Text("### The directions, as images"),
        Chart(weights, "directions", "The pixel weights of the first eigenvectors", 300),
        Text(
            "Ink on a blue pixel moves a row one way along the direction, and ink on an "
            "orange one the other way. Which way is which is arbitrary.",
            small=True,
        ),
    ]
