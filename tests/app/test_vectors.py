import re

import numpy as np
import pytest

from pages.parts.runtime import server
from tests.oversized import model_file
from tests.views.vectors.opening import table
from zsda_core import DomainDataset, evaluate, fit_method, load_dataset
from zsda_core.methods.model_files import model_to_bytes
from zsda_core.views.vectors.settings import QUESTIONS, TABS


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


def test_a_question_opens_its_first_view_and_a_link_to_a_view_opens_its_question(page):
    shown = page("vectors", table(), epochs="1", **{"vectors-tab": "Probe"})
    assert [tab.label for tab in shown.test.tabs] == list(QUESTIONS)
    assert shown.test.session_state["question"] == "Can I trust it?"
    assert list(QUESTIONS["Can I trust it?"]) in [row.options for row in shown.test.button_group]


def test_uploaded_attributes_are_ranked_colour_the_map_and_can_be_undone(page):
    shown = page("vectors", table(names=[f"S{i}" for i in range(12)]), epochs="5")
    lines = ["site,height", *(f"s{i},{i * 10}" for i in range(12)), "moon,0"]
    file = "facts.csv", "\n".join(lines).encode(), ""
    shown.test.file_uploader(key="attributes file").set_value(file)
    assert "moon" in shown.run().text and "The map follows height" in shown.text
    assert shown.settings["tint"] == ["height"] and "attributes" in shown.charts
    assert "height" in page("vectors", visitor=shown.token, **shown.link).text
    assert "height" not in shown.press("Undo the upload").text


def test_one_class_is_explained(page):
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


def test_the_ready_model_follows_the_held_out_angle_after_a_link(page):
    shown = page("vectors", data="rotated-digits", target="30", ready="30")
    shown.test.multiselect("set-target").set_value(["75"])
    assert shown.run().settings["ready"] == ["75"]


def test_a_stopped_model_is_named(page):
    shown = page("vectors", data="turning-moons", epochs="9", stopped="2")
    assert "Stopped at epoch 2 of 9" in shown.text


def upload(shown, content):
    shown.test.file_uploader(key="model file").set_value(("mine", content, ""))
    return shown.run()


def test_an_uploaded_model_is_named_and_keeps_its_baselines_score(page):
    trained = page("vectors", data="turning-moons", epochs="3", seed="7")
    data = load_dataset("turning-moons")
    model = fit_method("latent", data, trained.settings["target"], seed=7, max_epochs=3)
    shown = upload(page("vectors", data="turning-moons", model="Upload"), model_to_bytes(model))
    scores = [re.search("Held-out accuracy.*baseline", s.text)[0] for s in (trained, shown)]
    assert scores[0] == scores[1]
    assert f"{evaluate(model, data, ['45', '165', '285']).score:.1%}" in scores[0]
    assert "Your uploaded model, mine" in page("vectors", visitor=shown.token, **shown.link).text
    assert "Upload a model file" in shown.press("Remove this model").text


def test_a_link_that_names_no_model_offers_the_visitors_own(page):
    link = {"data": "turning-moons", "model": "Upload"}
    first = upload(page("vectors", **link), model_file(max_epochs=0))
    second = page("vectors", visitor=first.token, **link)
    assert "Upload a model file" in second.text and not second.charts
    assert "Your uploaded model, mine" in second.press("Use mine").text
    assert second.settings["file"] == first.settings["file"]


def test_a_public_server_takes_a_usual_model_and_says_why_not_a_large_one(page, monkeypatch):
    monkeypatch.setattr(server, "PUBLIC", True)
    shown = page("vectors", data="turning-moons", model="Upload")
    for units, words in ((1000, "units in one layer"), (100, "Your uploaded model")):
        assert words in upload(shown, model_file(max_epochs=0, n_hidden=units)).text
