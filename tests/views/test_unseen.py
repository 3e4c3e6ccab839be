import numpy as np
import pytest

from tests.app.odd_data import ODD, blobs, trace, unlabelled_target, values
from tests.views.slpp_views import Seen, link_to, percentages
from zsda_core import load_dataset
from zsda_core.experiments.zero_shot import run_zero_shot
from zsda_core.registry import METHODS
from zsda_core.views import unseen
from zsda_core.views.link import Link
from zsda_core.views.phrases import plain
from zsda_core.views.running import at_once
from zsda_core.views.settings import UnsuitedError

TRIANGLE, STAR = 5, 17


def read(link):
    return unseen.with_flattening(unseen.UnseenSettings.read(link), link, at_once)


def view(upload=None, **chosen):
    settings = read(link_to(upload, **chosen))
    outcome = unseen.laid_out(settings, at_once)
    beside = [*unseen.scores(outcome), *unseen.by_class(outcome), *unseen.confusion(outcome)]
    return Seen([unseen.finding(outcome), *unseen.picture(settings, outcome), *beside])


def line(method, data, known):
    result = run_zero_shot(method, data, "field", known=known)
    shares = f"{result.known_accuracy:.1%} | {result.unseen_accuracy:.1%}"
    return f"| {plain(METHODS[method].label)} | {shares} | **{result.harmonic_mean:.1%}** |"


@pytest.mark.parametrize("query", ["", "learner=1nn&known=", "flat=eigenvector+pair&seed=2&d=5"])
def test_settings_come_back_from_their_link(query):
    settings = read(Link.parse(f"unseen?{query}"))
    assert read(Link.parse(settings.link())) == settings


@pytest.mark.parametrize("method", [n for n, m in METHODS.items() if m.sees == "some labels"])
def test_each_method_stands_beside_the_nearest_neighbour(method):
    data, known = blobs(tuple("abcde")), ["a", "c", "d"]
    seen = view(data, learner=method, known=known)
    assert line(method, data, known) in seen.text
    assert line("1nn", data, known) in seen.text
    rows = trace(seen.charts["projection"], "target")
    marked = values(rows["marker"]["symbol"]) != 0
    np.testing.assert_array_equal(marked, ~np.isin(data.y[values(rows["customdata"])], known))
    assert len(marked) == 30


def test_algorithm_1_beats_the_nearest_neighbour():
    ours, nearest = percentages(view().text, "of the other classes right")
    assert ours > nearest + 10


def test_the_charts_show_the_librarys_result():
    data, known = load_dataset("digit-edges"), [0, 1, 2, 9]
    ours = run_zero_shot("slpp-known", data, "mnist", known=known, n_components=16)
    nearest = run_zero_shot("1nn", data, "mnist", known=known)
    charts = view(known=known, flat="PCA").charts
    rows, means = (trace(charts["projection"], uid) for uid in ("target", "means"))
    is_unseen = ~np.isin(data.y[values(rows["customdata"])], known)
    np.testing.assert_array_equal(values(rows["marker"]["symbol"]) == TRIANGLE, is_unseen)
    assert np.flatnonzero(values(means["marker"]["symbol"]) != STAR).tolist() == known
    bars, marks = (values(trace(charts["classes"], uid)["y"]) for uid in ("known", "baseline"))
    assert bars == pytest.approx(ours.per_class["accuracy"][known].tolist())
    assert marks[:4] == pytest.approx(nearest.per_class["accuracy"][known].tolist())
    matrix = values(charts["confusion"]["data"][0]["z"]).reshape(10, 10)
    assert np.trace(matrix) == (ours.predicted == data.y[ours.test_rows]).sum()


@pytest.mark.parametrize("make", ODD.values(), ids=ODD)
def test_every_picture_copes_with_odd_data(make):
    view(make()).assert_safe()
    for flat in ("t-SNE", "eigenvector pair"):
        view(make(), flat=flat, mark="right or wrong").assert_safe()


@pytest.mark.parametrize("known", [[""], ["a", "b", "c"]], ids=["none", "all"])
def test_classes_of_one_kind_have_no_harmonic_mean(known):
    seen = view(blobs(), known=known)
    seen.assert_safe()
    assert "**–**" in seen.text


def test_unsuitable_choices_are_explained():
    with pytest.raises(UnsuitedError, match="these labels are numbers"):
        view(data="drifting-curves")
    with pytest.raises(UnsuitedError, match="Choose a held-out domain"):
        view(blobs(), target="")
    with pytest.raises(UnsuitedError, match="needs target labels"):
        view(unlabelled_target())
