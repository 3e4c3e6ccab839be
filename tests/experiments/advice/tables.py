"""Small tables whose truth is known, and the advice on them."""

import numpy as np

from zsda_core import DomainDataset, advise

CHEAP = ["constant", "linear", "centred"]


def quick(data, target=None, sources=None, **options):
    return advise(data, target, sources, **{"methods": CHEAP} | options)


def said(advice):
    return " ".join([*advice.findings, *advice.warnings])


def sites(offsets, n_rows=60, share=0.5, gap=2, seed=0):
    """Two classes that lie ``gap`` apart in a feature, which each site moves by its offset."""
    rng, site = np.random.default_rng(seed), np.repeat(range(len(offsets)), n_rows)
    y = (np.arange(len(site)) % n_rows < share * n_rows).astype(int)
    X = rng.normal(0, 0.5, (len(site), 2))
    X[:, 0] += gap * y + np.array(offsets)[site]
    return DomainDataset(X, y, site)


def levels(offsets, names=None, n_rows=60, slope=1.0, seed=0):
    """A number that follows a feature, with an offset for each domain that no feature shows."""
    rng, site = np.random.default_rng(seed), np.repeat(range(len(offsets)), n_rows)
    X = rng.normal(size=(len(site), 2))
    y = slope * X[:, 0] + np.array(offsets)[site] + rng.normal(0, 0.5, len(site))
    return DomainDataset(X, y, site if names is None else np.array(names)[site])


def with_labels(data, counts):
    """Only the first rows of these domains keep their labels."""
    labelled = data.labelled.copy()
    for name, count in counts.items():
        labelled[data.rows(name)[count:]] = False
    return DomainDataset(data.X, data.y, data.domain, labelled, groups=data.groups)
