"""The verdict above the map, the map, and the model at a click."""

import base64
import json
from dataclasses import replace

import numpy as np

from tests.app.odd_data import trace, values
from tests.views.vectors.opening import charts, opened, table, words
from zsda_core import evaluate
from zsda_core.views.vectors import clickable_map, explorer, standalone, verdict


def map_of(settings, scene):
    return charts([explorer.map_chart(scene, settings.looking)])["map"]


def verdict_of(query, upload=None):
    _, scene = opened(query, upload)
    return words(verdict.parts(scene.split, scene.models))


def test_a_model_that_saw_the_held_out_domain_is_flagged():
    assert "trained on 30" not in verdict_of("")
    assert "trained on 30, so that domain is not unseen" in verdict_of("ready=0")


def test_one_source_is_explained():
    assert "With one source" in verdict_of("epochs=2", table(2))


def test_a_saved_page_names_its_own_visitors_file():
    settings, scene = opened("epochs=2", table())
    for remark in ("their file", "my file"):
        named = replace(scene, models=replace(scene.models, remark=remark))
        assert remark in words(standalone.saved_map(named, settings.looking))


def test_the_map_has_one_scale_and_an_image_for_each_domain():
    layout = map_of(*opened())["layout"]
    assert layout["yaxis"]["scaleanchor"] == "x"
    assert len({image["source"] for image in layout["images"]}) == 6


def test_names_stay_text():
    settings, scene = opened("epochs=2", table(names=["a", "b", "<i>**c**</i>"]))
    assert trace(map_of(settings, scene), "means")["text"][2] == "<b>&lt;i&gt;**c**&lt;/i&gt;</b>"


def test_single_rows_scatter_and_the_shading_spans_good_and_bad_models():
    whole = trace(map_of(*opened()), "cloud")
    assert np.ptp(values(whole["y"])) < 1e-4
    settings, scene = opened("subset=1&landscape=1")
    drawn, data = map_of(settings, scene), scene.data
    assert max(np.ptp(values(trace(drawn, "cloud")[axis])) for axis in "xy") > 3
    shades = values(trace(drawn, "landscape")["z"])
    own = scene.models.latent.score(data.X[data.rows("30")], data.y[data.rows("30")])
    assert shades.max() >= own > 0.9 > 0.7 > shades.min()


def test_the_vowels_open_on_a_ready_model_with_a_chart_of_formants():
    settings, scene = opened("data=vowels")
    assert (settings.model, settings.tint) == ("Ready", "voice")
    names = {each.get("name") for each in map_of(settings, scene)["data"]}
    assert {"man", "woman", "child"} <= names

    there, *_ = explorer.model_there(scene, settings.looking)
    across = json.loads(there.extra)["picture"]["axes"]["x"]
    assert across["title"] == "F2 (Hz)" and across["range"][0] > across["range"][1]


def test_letting_go_or_looking_elsewhere_sends_no_row_again():
    settings, scene = opened()
    first, *_ = explorer.model_there(scene, settings.looking)
    later, *_ = explorer.model_there(scene, replace(settings.looking, focus="45", z=(1.0, 2.0)))
    assert later.digest == first.digest and len(later.extra) < len(first.json) / 50


def test_of_large_data_the_server_adds_the_exact_scores_at_the_handle(monkeypatch):
    monkeypatch.setattr(clickable_map, "_MOST_ROWS", 600)
    _, scene = opened()
    data, model = scene.data, scene.models.latent
    found = clickable_map.ClickableMap(model, data, scene.atlas, "30")
    there = found.there((1.0, -2.0), has_server=True)
    assert json.loads(there.json)["rows"]["shape"][0] == 600
    assert "sample" in found.notes(has_server=True).markdown
    (spot,) = json.loads(there.extra)["spots"]
    right = model.at([1.0, -2.0]).predict(data.X) == data.y
    scores = np.frombuffer(base64.b64decode(spot["scores"]["base64"]))
    np.testing.assert_allclose(scores, right.reshape(6, -1).mean(axis=1))


def test_a_page_of_rows_that_are_not_flat_holds_no_weight_that_reads_them():
    settings, scene = opened("epochs=1", table())
    there, *_ = explorer.model_there(scene, settings.looking)
    assert not {"hBeforeZ", "eta"} & json.loads(there.json)["weights"].keys()


def test_at_rest_a_mixed_model_that_falls_back_gets_the_headlines_score():
    split = "data=smartwatch&target=5L&source=1L&source=2L"
    settings, scene = opened(f"{split}&method=latent-mixed&epochs=2")
    there, *_ = explorer.model_there(scene, settings.looking)
    extra = json.loads(there.extra)
    scores = np.frombuffer(base64.b64decode(extra["own"]["scores"]["base64"]))
    assert extra["own"]["isPooled"]
    assert scores[extra["focus"]] == evaluate(scene.models.latent, scene.data, "5L").score
