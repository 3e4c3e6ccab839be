"""Figures for a paper."""

import io
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from zsda_core.figures.domain_map import map_sources
from zsda_core.figures.printed import sheet
from zsda_core.figures.printed.domains import printed_map
from zsda_core.latent.posterior import Posterior

HOSTILE = ["<b>&</b>", "$\\nonsense$", "=1+1", "_hidden"]


def atlas(names, k=2):
    means = np.random.default_rng(0).normal(size=(len(names), k))
    found = map_sources(list(names), Posterior(means, np.full_like(means, 0.3)), {})
    return replace(found, held_out=np.arange(len(names)) == 0)


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("}text")]


def test_names_stay_text_and_marks_stay_vectors():
    drawn = atlas(HOSTILE).coloured_by("$age$", pd.Series([1.0, 2.0, 4.0], HOSTILE[:3]))
    figure = printed_map(replace(drawn, unlike={HOSTILE[0]: "why"}))
    svg, pdf = figure.content("svg"), figure.content("pdf")
    assert {*HOSTILE, "$age$", "held out", "unlike every source"} <= set(words(svg))
    assert "A contour lies one standard deviation" in " ".join(words(svg))
    assert b"<image" not in svg and pdf.startswith(b"%PDF") and b"/Subtype /Image" not in pdf
    assert (svg, pdf) == (figure.content("svg"), figure.content("pdf"))
    numbers = pd.read_csv(io.BytesIO(figure.content("csv")))
    assert numbers["domain"][2] == "'=1+1" and numbers["$age$"][2] == 4
    assert numbers[["x", "y"]].to_numpy() == pytest.approx(drawn.places)


@pytest.mark.parametrize("k", [1, 2, 5])
def test_no_two_labels_collide(k):
    figure = printed_map(atlas([f"site {i}" for i in range(20)], k))
    with sheet.matplotlib.rc_context(sheet._STYLE):
        boxes = [label.get_window_extent() for label in figure.figure().axes[0].texts]
    assert len(boxes) >= (20 if k > 1 else 14)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert ("contour" in figure.caption) == (k > 1)


def test_colours_survive_grey_print():
    def grey(colour):
        return np.dot(to_rgb(colour), [0.299, 0.587, 0.114])

    assert (np.diff([grey(sheet.SCALE(share)) for share in np.linspace(0, 1, 9)]) > 0).all()
    for one, other in combinations(map(sheet.kind_looks, range(sheet.MOST_KINDS)), 2):
        differs = abs(grey(one["color"]) - grey(other["color"])) > 0.2
        assert differs or one["marker"] != other["marker"]
