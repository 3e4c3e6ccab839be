"""What follows the hand on a page with no server, and that its figures are Python's."""

import numpy as np
import pytest
from torch import nn

from tests import driver
from tests.app.odd_data import ODD, unlabelled_target
from tests.browser import hands
from tests.views.vectors.opening import opened
from zsda_core import evaluate, fit_method, load_dataset, show_map
from zsda_core.experiments.evaluation import features_for
from zsda_core.figures.parts import Player
from zsda_core.inspection import latent_space, playground
from zsda_core.views import cloud
from zsda_core.views.saved_page import Page
from zsda_core.views.vectors import explorer

pytestmark = pytest.mark.filterwarnings("ignore:The posteriors have collapsed")
PHONE = {"size": (390, 700), "has_touch": True, "is_mobile": True}


@pytest.fixture
def saved(static, tmp_path):
    def open_page(page):
        page = page if isinstance(page, Page) else Page("A page", page, "")
        page.save(tmp_path / "page.html")
        return static(tmp_path.as_uri(), "page.html")

    return open_page


def scores_at(model, data, place):
    """Every domain's, by Python, on the plane of a map that holds out the last domain."""
    means = latent_space.posteriors(model, data, data.domain_names[:-1]).mean
    z = latent_space.Plane.through(means).lift(np.array(place))
    return latent_space.domain_scores_at(model, data, data.domain_names, z).tolist()


def test_the_scores_follow_a_mouse_and_keys_and_the_address_keeps_the_point(saved):
    settings, scene = opened()
    data, model = scene.data, scene.models.latent
    player = Player("step", ["a", "b"], start=0)
    visitor = saved([player, *explorer.to_drag(scene, settings.looking, with_bars=True)])
    at_rest = f"vector of 30,\non domain 30: accuracy {evaluate(model, data, '30').score:.1%}"
    assert at_rest in visitor.text

    hands.drag(visitor, hands.handle(visitor), 170, -40)
    z = hands.dragged(visitor)
    right = model.at(z).predict(data.X) == data.y
    assert hands.bars(visitor) == pytest.approx(right.reshape(6, -1).mean(axis=1), abs=0.0011)
    assert "✗" in visitor.text and "#" not in visitor.page.url
    assert hands.dragged(hands.let_go(visitor).reload()) == z

    visitor.page.mouse.click(*visitor.pixel(0, -3, -3))
    visitor.page.keyboard.press("ArrowRight")
    across, up = hands.dragged(visitor.settle())
    assert across > -2.9 and up == pytest.approx(-3, abs=0.05) and visitor.caption == "a"
    assert at_rest in visitor.press("Back to its vector").text

    means = visitor.traces(0)["means"]
    assert "vector of 0,\non domain 30" in visitor.click_at(0, means["x"][0], means["y"][0]).text


@pytest.mark.parametrize(
    ("method", "params"),
    [("latent", {"n_latent": 1}), ("latent-mixed", {}), ("latent", {"conditioning": "film"})],
)
def test_a_regressors_curve_and_errors_follow_the_handle(saved, method, params):
    data = load_dataset("drifting-curves")
    model = fit_method(method, data, "1.0", max_epochs=1, **params)
    visitor = saved(show_map(model, data, "1.0"))
    assert hands.bars(visitor)[-1] == pytest.approx(evaluate(model, data, "1.0").score)
    before = hands.picture(visitor)
    hands.drag(visitor, hands.handle(visitor), -90, 30)
    expected = scores_at(model, data, hands.dragged(visitor))
    assert hands.bars(visitor) == pytest.approx(expected, rel=1e-4)
    assert hands.picture(visitor) != before


def test_crowded_bars_have_names_that_stand_apart_and_the_held_out_one_has_its_own(saved):
    data = load_dataset("drifting-curves")
    model = fit_method("latent", data, "0.9", max_epochs=1)
    visitor = saved(show_map(model, data, "0.9"))
    for width in (1366, 390):
        visitor.page.set_viewport_size({"width": width, "height": 768})
        names = visitor.settle().page.locator(".scores .name:visible")
        assert "0.9" in names.all_inner_texts() and names.count() > 4
        boxes = [name.bounding_box() for name in names.all()]
        edges = [edge for box in boxes for edge in (box["x"], box["x"] + box["width"])]
        assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= width


def test_the_answers_for_an_unlabelled_domain_are_counted_on_a_plane_of_three(saved):
    data = unlabelled_target()
    model = fit_method("latent", data, "field", max_epochs=2, n_latent=3)
    visitor = saved(show_map(model, data, "field"))
    hands.drag(visitor, hands.handle(visitor), 60, 60)
    sources = [name for name in data.domain_names if name != "field"]
    plane = latent_space.Plane.through(latent_space.posteriors(model, data, sources).mean)
    z = plane.lift(np.array(hands.dragged(visitor)))
    guesses = model.at(z).predict(data.X[data.rows("field")])
    shares = [np.mean(guesses == label) for label in model.classes_]
    assert hands.bars(visitor, "shares") == pytest.approx(shares)


@pytest.mark.slow
def test_a_network_that_no_browser_can_run_still_answers_from_stored_points(saved):
    data = load_dataset("drifting-curves")
    own = nn.Sequential(nn.Linear(1, 6), nn.Tanh())
    model = fit_method("latent-mixed", data, "1.0", max_epochs=1, network=own)
    visitor = saved(show_map(model, data, "1.0"))
    assert "nearest of a few hundred points" in visitor.text
    place = latent_space.posteriors(model, data, ["-1.0"]).mean[0]
    visitor.page.mouse.click(*visitor.pixel(0, *place))
    nearest = "root => root.live.view.storedSpot(root.live.dragged.value).place.slice().join()"
    spot = visitor.settle().page.locator(".zsda-live").evaluate(nearest).split(",")
    spot = [float(part) for part in spot]
    assert spot == pytest.approx(place, abs=0.05)
    assert hands.bars(visitor) == pytest.approx(scores_at(model, data, spot), rel=1e-4)


def test_a_moved_speaker_gets_the_scores_that_python_gives(saved):
    _, scene = opened("data=vowels")
    data, rows = scene.data, scene.data.rows("68")
    visitor = saved(cloud.parts(scene, "68"))
    fixed = hands.picture(visitor, 2)
    hands.let_go(hands.drag(visitor, hands.handle(visitor, ".shift"), 35, -25))
    hands.drag(visitor, hands.handle(visitor, ".stretch"), 25, -15)
    moved = hands.dragged(visitor, "moved")
    assert moved[0] < -100 and moved[1] < -50 and max(moved[3:]) < 0.95

    places = data.X[rows, ::-1]
    about = playground.pivot(places, data.X[:, ::-1])
    X = features_for(scene.models.latent, data, rows).copy()
    X[:] = playground.moved_places(places, about, moved)[:, ::-1].astype(np.float32)
    expected = [m.score(X, data.y[rows]) for m in (scene.models.baseline, scene.models.latent)]
    assert hands.accuracies(visitor) == pytest.approx(expected)
    assert hands.picture(visitor, 2) != fixed, "Its contour has moved on the small map."


def test_on_a_phone_only_a_handle_takes_the_touch(browser, tmp_path):
    settings, scene = opened("data=vowels")
    parts = [*explorer.to_drag(scene, settings.looking, True), *cloud.parts(scene, "68")]
    Page("A page", parts, "").save(tmp_path / "page.html")
    visitor = driver.StaticVisit(browser, tmp_path.as_uri(), **PHONE).open("page.html")
    page = visitor.page
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    def scrolls(element):
        hands.middle(element)
        before = page.evaluate("scrollY")
        return hands.swipe(visitor, element, 0, -80).page.evaluate("scrollY") > before + 30

    assert not scrolls(hands.handle(visitor)) and (z := hands.dragged(visitor))
    assert scrolls(visitor.chart(0)) and hands.dragged(visitor) == z
    assert scrolls(page.locator(".cloud canvas").first) and not hands.dragged(visitor, "moved")
    assert not scrolls(hands.handle(visitor, ".shift")) and hands.dragged(visitor, "moved")
    visitor.context.close()
    assert visitor.errors == []


@pytest.mark.slow
@pytest.mark.parametrize("make", ODD.values(), ids=ODD)
def test_odd_data_can_be_dragged_over_and_their_names_stay_text(saved, make):
    data = make()
    target = data.domain_names[-1]
    visitor = saved(show_map(fit_method("latent", data, target, max_epochs=1), data, target))
    hands.drag(visitor, hands.handle(visitor), 30, 0)
    assert "your point" in visitor.text and not visitor.page.locator(".behaviour b").count()
