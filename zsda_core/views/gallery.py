"""What each domain looks like: sample images, and the rows as points."""

import numpy as np
import plotly.graph_objects as go

from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import samples, style
from zsda_core.figures.parts import Chart, Part, Text
from zsda_core.views.cache import figure, hover_images
from zsda_core.words import sampled

_MOST_LINES = 8


def _gallery(data: DomainDataset, domains: list[str]) -> go.Figure:
    rows = np.array([samples.examples(data, name, 10) for name in domains])
    return samples.gallery(data, rows, domains)


def images(data: DomainDataset, domains: list[str]) -> list[Part]:
    """A line for each of the first few ``domains``, in the data set's order."""
    shown = [name for name in data.domain_names if name in domains[:_MOST_LINES]]
    return [
        Chart(figure(_gallery, data, shown), "samples", "Sample images of each domain", 400),
        Text(sampled(len(shown), len(domains), "domains"), small=True),
    ]


def points(data: DomainDataset, domains: list[str], by_domain: bool) -> list[Part]:
    every = data.rows(domains)
    rows = style.sample_rows(every)
    drawing, sheet = figure(samples.scatter, data, rows, by_domain), hover_images(data, rows)
    notes = [sampled(len(rows), len(every))]
    if not samples.is_flat(data):
        notes.append("The axes are the two directions in which the rows vary most.")
    chart = Chart(drawing, "samples", "The rows as points", 400, sheet=sheet)
    return [chart, Text(" ".join(notes).strip(), small=True)]
