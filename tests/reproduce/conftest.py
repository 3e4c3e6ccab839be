import numpy as np
import pytest

from zsda_core import DomainDataset


@pytest.fixture(scope="module")
def blobs():
    """Three overlapping classes in three shifted domains: small enough to fit in no time."""
    rng = np.random.default_rng(0)
    y, domain = np.tile(np.arange(3), 60), np.repeat(np.arange(3), 60)
    X = rng.normal(size=(3, 6))[y] + rng.normal(size=(3, 6))[domain] + rng.normal(size=(180, 6))
    return DomainDataset(X, y, np.array(["a", "b", "c"])[domain], name="blobs")
