"""A whole run on a page with no server: in a notebook, in a saved file, or on the static site."""

from sklearn.utils.validation import check_is_fitted

from zsda_core.datasets.dataset import DomainDataset, Names
from zsda_core.datasets.titles import title_of
from zsda_core.experiments.split import Split
from zsda_core.experiments.warning import source_warning
from zsda_core.figures.clouds import drawn_rows
from zsda_core.figures.images import has_images
from zsda_core.figures.parts import Columns, Notice, Part
from zsda_core.inspection.capls_recording import Recording, replay
from zsda_core.methods.protocols import Model, has_steps
from zsda_core.validation import check_choice
from zsda_core.views.capls import charts, findings
from zsda_core.views.capls.settings import CaplsSettings, finished_run
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.saved_page import Page
from zsda_core.views.split_choice import caveat
from zsda_core.views.subspace.flattening import PCA, TSNE, Flattening


def _pictures(
    split: Split, run: Recording, shade: str = "pseudo-label", start: float = 0
) -> list[Part]:
    """The rows as they move, beside the accuracy and what each step chose from."""
    rows = [charts.projection(split, run, shade, height=480), *charts.below_projection(split, run)]
    beside = [charts.accuracy(run, 240), charts.confidences(split, run, 290)]
    return [charts.player(run, start), Columns([rows, beside], (11, 9))]


def parts(split: Split, run: Recording, shade: str, start: float) -> list[Part]:
    words = [findings.finding(split, run), *caveat(split.data)]
    if warning := source_warning(run.model, split):
        words.append(Notice(warning, warns=True))
    return [*words, *findings.sign_of_trouble(run), *_pictures(split, run, shade, start)]


def title(data: DomainDataset) -> str:
    return f"CAPLS: {title_of(data.name)}"


def contents(data: DomainDataset, run: Recording) -> str:
    """What a page of the run holds of the data."""
    image = ", and its image" if has_images(data) else ""
    return (
        "This file holds the names of the data set, its domains and its classes. For each of the "
        f"{len(run.drawn.rows):,} rows drawn, it holds the id, the domain, the label, the guess "
        f"and the place in the picture at each step{image}. It holds no table of features, and no "
        "model."
    )


def standalone(link: Link) -> list[Part]:
    """The view for the static site."""
    settings = CaplsSettings.read(link)
    run = finished_run(settings, at_once)
    return parts(settings.domains.split, run, settings.shade, settings.step)


def show_steps(
    model: Model, data: DomainDataset, target: Names, sources: Names = None, *, layout: str = TSNE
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
    if not has_steps(model):
        raise ValueError(f"show_steps needs a CAPLS model, and got a {type(model).__name__}.")
    check_is_fitted(model)
    check_choice("layout", layout, (TSNE, PCA))
    split = Split.of(data, target, sources)
    run = replay(model, split, drawn_rows(split, split.target_rows), Flattening(layout).lay_out)
    return Page(title(data), _pictures(split, run), contents(data, run))
