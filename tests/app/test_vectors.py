import numpy as np
import pytest

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.views.vectors.ready_models import ready

TABS = ["Replay training", "Probe", "Swap vectors", "Is the map real?", "One domain", "Take away"]


def table(n_domains=3, n_features=4, regression=False, unlabelled=(), names=None):
    rng = np.random.default_rng(0)
    names = names or [f"site {i}" for i in range(n_domains)]
    domain = np.repeat(names, 24)
    X = rng.normal(size=(len(domain), n_features)) + np.repeat(range(len(names)), 24)[:, None]
    y = X[:, 0] if regression else np.resize(["<b>x</b>", "y", "z"], len(X))
    return DomainDataset(X, y, domain, ~np.isin(domain, unlabelled))


def means(page):
    return next(trace for trace in page.charts["map"]["data"] if trace.get("uid") == "means")


ODD = {
    "regression": (table(regression=True), {}),
    "a curve": (table(n_features=1, regression=True, unlabelled=["site 1"]), {}),
    "three classes in the plane": (table(n_features=2), {"probe": "Skew classes"}),
    "unlabelled": (table(unlabelled=["site 0"]), {"probe": "Add noise"}),
    "no target": (table(), {"target": ""}),
    "one domain": (table(1), {}),
    "K = 1": (table(), {"k": "1", "landscape": "1", "z": ["1", "0.3"], "refits": "1"}),
    "K = 5": (table(), {"k": "5", "plane": "z2 and z5", "landscape": "1", "refits": "1"}),
    "139 domains": (table(139, regression=True), {"tint": "mean label"}),
}


@pytest.mark.parametrize("case", ODD)
def test_every_tab_copes_with_odd_data(page, case):
    data, settings = ODD[case]
    shown = page("vectors", data, epochs="3", **settings)
    for tab in TABS:
        shown.change(**{"vectors-tab": tab})
        assert shown.settings["vectors-tab"] == [tab]
        assert not shown.test.error
        assert len(means(shown)["hovertext"]) == len(data.domain_names)
    assert "is not a value" not in shown.text


def test_the_score_is_the_librarys_and_follows_the_controls(page):
    data, shown = load_dataset("turning-moons"), page("vectors", data="turning-moons", epochs="5")
    for seed in (0, 1):
        shown.test.number_input("set-seed").set_value(seed)
        for method in ("latent", "baseline"):
            model = fit_method(method, data, ["45", "165", "285"], seed=seed, max_epochs=5)
            assert (
                f"**{evaluate(model, data, ['45', '165', '285']).score:.1%}**" in shown.run().text
            )


def test_a_model_that_saw_the_held_out_domain_is_flagged(page):
    assert "trained on 30" not in page("vectors").text
    assert "trained on 30, so that domain is not unseen" in page("vectors", ready="0").text


@pytest.mark.parametrize("angle", ["0", "15", "30", "45", "60", "75"])
def test_each_ready_model_lacks_its_angle_and_is_what_training_gives(angle):
    data, pair = load_dataset("rotated-digits"), ready(angle)
    others = [name for name in data.domain_names if name != angle]
    assert pair.latent.source_domains_ == pair.baseline.source_domains_ == others
    assert pair.epochs == pair.recipe.epochs
    fresh = fit_method("latent", data, angle, max_epochs=2)
    np.testing.assert_allclose(fresh.history_[2].means, pair.latent.history_[2].means, atol=0.01)


def test_names_stay_text(page):
    shown = page("vectors", table(names=["a", "b", "<i>**c**</i>"]), epochs="2")
    assert means(shown)["text"][2] == "<b>&lt;i&gt;**c**&lt;/i&gt;</b>"
    assert r"\<i\>\*\*c\*\*\<\/i\>" in shown.text


def test_one_source_and_one_class_are_explained(page):
    assert "With one source" in page("vectors", table(2), epochs="2").text
    single = DomainDataset(np.eye(4), [1, 1, 1, 2], ["a", "a", "b", "c"])
    assert "only one class" in page("vectors", single).test.error[0].value


@pytest.mark.parametrize("case", ODD)
def test_the_data_page_shows_odd_data(page, case):
    data = ODD[case][0]
    shown = page("data", data, look="Points by label")
    if len(data.domain_names) > 1:
        assert set(shown.charts) == {"samples", "apart"}
        shown.change(**{"shift-view": "Label mix"})
    assert set(shown.charts) == {"samples", "counts"}
    assert f"{len(data.X):,} rows" in shown.text


def test_a_visitor_never_sees_the_attributes_of_anothers_upload(page):
    mine, theirs = table(), table()
    theirs.attributes = {"secret": dict.fromkeys(theirs.domain_names, 1)}
    assert "secret" in page("vectors", theirs, epochs="2").test.selectbox("set-tint").options
    assert "secret" not in page("vectors", mine, epochs="2").test.selectbox("set-tint").options


def test_the_ready_model_follows_the_held_out_angle_after_a_link(page):
    shown = page("vectors", data="rotated-digits", target="30", ready="30")
    shown.test.multiselect("set-target").set_value(["75"])
    assert shown.run().settings["ready"] == ["75"]


def test_the_replay_opens_on_the_epoch_that_the_map_shows(page):
    shown = page("vectors")
    frame = shown.charts["replay-curves"]["frames"][int(shown.settings["replay"][0])]
    assert frame["layout"]["shapes"][0]["x0"] == ready("30").latent.best_epoch_
