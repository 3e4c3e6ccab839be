"""What a visitor sees before any click."""

import numpy as np
import pytest

from zsda_core import DomainDataset


@pytest.mark.usefixtures("no_layout_is_computed")
@pytest.mark.parametrize("name", ["start", "capls", "subspace", "unseen"])
def test_a_first_view_is_ready_and_warns_of_nothing(page, name):
    shown = page(name)
    assert shown.charts and not shown.test.error and not shown.test.warning


@pytest.mark.parametrize("name", ["capls", "subspace", "unseen"])
def test_a_page_says_when_it_centres_otherwise_and_when_slpp_does_not_suit(page, name):
    noise, domain = np.random.default_rng(0).normal(size=(120, 4)), np.repeat(["lab", "field"], 60)
    rare = (np.arange(120) % 10 == 0).astype(int)
    unequal = DomainDataset(noise + 6 * rare[:, None], rare, domain)
    assert "as if the classes were equally large" in page(name, unequal, flat="PCA").text
    assert "equally large" not in page(name, unequal, flat="PCA", centring="paper").text
    y = np.arange(120) % 3
    line = DomainDataset(noise[:, :1] + 10 * y[:, None], y, domain)
    assert "its own source rows" in page(name, line, flat="PCA").test.warning[0].value


def test_the_capls_page_says_why_its_data_come_first(page):
    assert "because the method works on it" in page("capls").text
