import pytest

from zsda_core.inspection import tsne
from zsda_core.views.subspace import flattening


@pytest.fixture
def no_layout_is_computed(monkeypatch):
    """If this fails, run python -m scripts.build_ready_layouts."""
    assert flattening.ready_layouts().places
    monkeypatch.delattr(tsne, "tsne_layout")
