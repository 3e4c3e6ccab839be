"""Sample images of each domain."""

import numpy as np
import plotly.graph_objects as go

from pages.parts.common import live
from pages.parts.common.text import sampling_note
from pages.parts.runtime.cache import figure
from zsda_core.datasets.dataset import DomainDataset
from zsda_core.figures import samples

_MOST_LINES = 8


def _gallery(data: DomainDataset, domains: list[str]) -> go.Figure:
    rows = np.array([samples.examples(data, name, 10) for name in domains])
    return samples.gallery(data, rows, domains)


def show(data: DomainDataset, domains: list[str]) -> None:
    """A line for each of the first few ``domains``, in the data set's order."""
    shown = [name for name in data.domain_names if name in domains[:_MOST_LINES]]
    live.chart(figure(_gallery, data, shown), "samples", "Sample images of each domain", 400)
    sampling_note(len(shown), len(domains), "domains")
