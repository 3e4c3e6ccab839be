"""Opening the Domain vectors page without Streamlit, and reading its parts."""

import json

import numpy as np

from zsda_core import DomainDataset
from zsda_core.figures.parts import Chart, Columns, Fold
from zsda_core.views.link import Link
from zsda_core.views.running import at_once
from zsda_core.views.vectors.settings import read_and_train


def opened(query="", upload=None):
    """The settings and the scene of a link, all of whose values must fit."""
    uploads = {} if upload is None else {"mine": upload}
    link = Link.parse(f"vectors?{'data=mine&' if uploads else ''}{query}", uploads=uploads)
    settings, scene = read_and_train(link, at_once)
    link.check()
    return settings, scene


def finished(work, *args):
    return at_once("", "", work, *args)


def flattened(parts):
    for part in parts:
        if isinstance(part, Columns):
            for column in part.columns:
                yield from flattened(column)
        elif isinstance(part, Fold):
            yield from flattened(part.parts)
        else:
            yield part


def charts(parts):
    found = (part for part in flattened(parts) if isinstance(part, Chart))
    return {chart.key: json.loads(chart.figure) for chart in found}


def words(parts):
    return "\n".join(part.markdown for part in flattened(parts) if hasattr(part, "markdown"))


def table(n_domains=3, n_features=4, regression=False, unlabelled=(), names=None):
    rng = np.random.default_rng(0)
    names = names or [f"site {i}" for i in range(n_domains)]
    domain = np.repeat(names, 24)
    X = rng.normal(size=(len(domain), n_features)) + np.repeat(range(len(names)), 24)[:, None]
    y = X[:, 0] if regression else np.resize(["<b>x</b>", "y", "z"], len(X))
    return DomainDataset(X, y, domain, ~np.isin(domain, unlabelled))
