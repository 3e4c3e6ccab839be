"""The verdict above the map, the map, and the model at a click."""

from dataclasses import replace

import numpy as np

from tests.app.odd_data import trace, values
from tests.views.vectors.opening import charts, opened, table, words
from zsda_core.views.vectors import explorer, standalone, verdict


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
    assert r"\<i\>\*\*c\*\*\<\/i\>" in explorer.heading(scene, settings.looking)


def test_single_rows_scatter_and_the_shading_spans_good_and_bad_models():
    whole = trace(map_of(*opened()), "cloud")
    assert np.ptp(values(whole["y"])) < 1e-4
    settings, scene = opened("subset=1&landscape=1")
    drawn, data = map_of(settings, scene), scene.data
    assert max(np.ptp(values(trace(drawn, "cloud")[axis])) for axis in "xy") > 3
    shades = values(trace(drawn, "landscape")["z"])
    own = scene.models.latent.score(data.X[data.rows("30")], data.y[data.rows("30")])
    assert shades.max() >= own > 0.9 > 0.7 > shades.min()


def test_the_vowels_open_on_a_ready_model_and_a_click_moves_their_regions():
    settings, scene = opened("data=vowels")
    assert (settings.model, settings.tint) == ("Ready", "voice")
    names = {each.get("name") for each in map_of(settings, scene)["data"]}
    assert {"man", "woman", "child"} <= names

    def second_formant_of_head(speaker):
        z = tuple(scene.models.latent.source_posterior_.mean[speaker])
        regions = charts(explorer.model_there(scene, replace(settings.looking, z=z)))["behaviour"]
        across = regions["layout"]["xaxis"]
        assert across["title"]["text"] == "F2 (Hz)" and across["range"][0] > across["range"][1]
        labels = trace(regions, "region-names")
        return values(labels["x"])[labels["text"].index("head")]

    man, child = 0, -1
    assert second_formant_of_head(child) > second_formant_of_head(man) + 200
