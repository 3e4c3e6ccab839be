"""What a visitor sees before any click."""

import re

import numpy as np
import pytest

from pages.parts.vectors import models
from tests.app.odd_data import trace, values
from zsda_core import DomainDataset, fit_method, load_dataset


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


def test_the_map_has_one_scale_and_an_image_for_each_domain(page):
    layout = page("vectors").charts["map"]["layout"]
    assert layout["yaxis"]["scaleanchor"] == "x"
    assert len({image["source"] for image in layout["images"]}) == 6


def test_the_vowels_open_on_a_ready_model_and_a_click_moves_their_regions(page):
    shown = page("vectors", data="vowels")
    assert (shown.settings["model"], shown.settings["tint"]) == (["Ready"], ["voice"])
    assert {"man", "woman", "child"} <= {each.get("name") for each in shown.charts["map"]["data"]}

    def second_formant_of_head(speaker):
        z = models.ready("fold-1", "vowels").latent.source_posterior_.mean[speaker]
        regions = shown.change(z=list(map(str, z))).charts["behaviour"]
        across = regions["layout"]["xaxis"]
        assert across["title"]["text"] == "F2 (Hz)" and across["range"][0] > across["range"][1]
        words = trace(regions, "region-names")
        return values(words["x"])[words["text"].index("head")]

    man, child = 0, -1
    assert second_formant_of_head(child) > second_formant_of_head(man) + 200


def test_the_ready_vowel_model_is_what_training_gives_and_sorts_the_voices():
    data, ready = load_dataset("vowels"), models.ready("fold-1", "vowels").latent
    fresh = fit_method("latent", data, sources=ready.source_domains_, max_epochs=2)
    np.testing.assert_allclose(fresh.history_[2].means, ready.history_[2].means, atol=0.01)
    voices = np.array([data.attributes["voice"][name] for name in ready.source_domains_])
    means = ready.source_posterior_.mean
    centres = np.array([means[voices == voice].mean(axis=0) for voice in np.unique(voices)])
    nearest = np.linalg.norm(means[:, None] - centres, axis=2).argmin(axis=1)
    assert np.mean(np.unique(voices)[nearest] == voices) > 0.8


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
