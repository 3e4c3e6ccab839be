"""What a visitor sees before any click."""

import re

import numpy as np
import pytest

from tests.app.odd_data import trace
from zsda_core import DomainDataset


def percentages(text, words):
    sentence = next(line for line in text.splitlines() if words in line)
    return [float(figure) for figure in re.findall(r"([\d.]+)%", sentence)]


@pytest.mark.usefixtures("no_layout_is_computed")
@pytest.mark.parametrize("name", ["start", "capls", "subspace", "unseen"])
def test_a_first_view_is_ready_and_warns_of_nothing(page, name):
    shown = page(name)
    assert shown.charts and not shown.test.error and not shown.test.warning


def test_capls_gains_15_points_in_a_faithful_picture(page):
    shown = page("capls", **{"capls-tab": "Flips"})
    first, last, *_ = percentages(shown.text, "Accuracy goes from")
    assert last >= max(90, first + 15)
    lines = shown.component("texts")["texts"]
    shares = [percentages(line, "right nearest class mean")[0] for line in lines]
    assert len(shares) == 21 and shares[0] >= 75 and shares[-1] >= 95
    assert "because the method works on it" in shown.text
    assert "balanced" not in shown.text and not shown.test.warning


def test_algorithm_1_beats_the_nearest_neighbour(page):
    ours, nearest = percentages(page("unseen").text, "of the other classes right")
    assert ours > nearest + 10


def test_subspace_moves_the_rows_from_before_to_after(page):
    charts = page("subspace").charts
    for frame, side in zip(charts["after"]["frames"], ("before", "after"), strict=True):
        assert frame["data"][1]["x"] == trace(charts[side], "target")["x"]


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
