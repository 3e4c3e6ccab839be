import numpy as np
import pytest

from tests.app.odd_data import ODD, assert_drawn_safely, blobs, trace, unlabelled_target, values
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.registry import METHODS
from zsda_core.views.phrases import plain


def line(method, data, known):
    result = run_zero_shot(method, data, "field", known=known)
    shares = f"{result.known_accuracy:.1%} | {result.unseen_accuracy:.1%}"
    return f"| {plain(METHODS[method].label)} | {shares} | **{result.harmonic_mean:.1%}** |"


@pytest.mark.parametrize("method", [n for n, m in METHODS.items() if m.sees == "some labels"])
def test_each_method_stands_beside_the_nearest_neighbour(page, method):
    data, known = blobs(tuple("abcde")), ["a", "c", "d"]
    unseen = page("unseen", data, learner=method, known=known)
    assert line(method, data, known) in unseen.text
    assert line("1nn", data, known) in unseen.text
    rows = trace(unseen.charts["projection"], "target")
    marked = values(rows["marker"]["symbol"]) != 0
    np.testing.assert_array_equal(marked, ~np.isin(data.y[values(rows["customdata"])], known))
    assert len(marked) == 30


@pytest.mark.parametrize("make", ODD.values(), ids=ODD)
def test_every_tab_copes_with_odd_data(page, make):
    unseen = page("unseen", make())
    assert_drawn_safely(unseen)
    for tab, flat in [("Confusion", "t-SNE"), ("Take away", "eigenvector pair")]:
        settings = {"unseen-tab": tab, "flat": flat, "mark": "right or wrong"}
        assert_drawn_safely(unseen.change(**settings))


@pytest.mark.parametrize("known", [[""], ["a", "b", "c"]], ids=["none", "all"])
def test_classes_of_one_kind_have_no_harmonic_mean(page, known):
    unseen = page("unseen", blobs(), known=known)
    assert_drawn_safely(unseen)
    assert "**–**" in unseen.text


def test_a_method_that_needs_known_classes_says_so(page):
    unseen = page("unseen", blobs(), learner="mr", known="")
    assert "known" in unseen.test.error[0].value
    assert not unseen.charts


def test_unsuitable_choices_are_explained(page):
    assert "these labels are numbers" in page("unseen", data="drifting-curves").text
    assert "Choose a held-out domain" in page("unseen", blobs(), target="").text
    assert "needs target labels" in page("unseen", unlabelled_target()).text


def test_another_seed_draws_other_known_classes(page):
    unseen = page("unseen", blobs(tuple("abcdefgh")))
    first = unseen.settings["known"]
    assert len(first) == 4
    unseen.test.number_input(key="set-seed").set_value(1)
    assert unseen.run().settings["known"] != first
