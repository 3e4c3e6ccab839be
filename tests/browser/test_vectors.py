import re

import numpy as np
import pandas as pd
import pytest

from tests.browser import hands
from zsda_core import load_dataset, load_model
from zsda_core.views.vectors.ready_models import ready


def places(trace):
    return np.column_stack([trace["x"], trace["y"]])


def test_a_click_shows_the_model_there_and_the_link_repeats_it(visit):
    app = visit("vectors")
    data, model = load_dataset("rotated-digits"), ready("30").latent
    plot = app.chart("map").locator(".plot")
    x, y = places(app.traces("map")["means"])[3] + [0.2, 0.1]
    whole = plot.evaluate("plot => plot._fullLayout.yaxis.range")
    app.chart("map").hover()
    app.press("Zoom").page.mouse.move(*app.pixel("map", x - 1, y + 0.8))
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel("map", x + 1, y - 0.8), steps=3)
    app.page.mouse.up()
    zoom = plot.evaluate("plot => { plot.marked = true; return plot._fullLayout.yaxis.range }")
    assert zoom[0] < y < zoom[1] and np.ptp(zoom) < np.ptp(whole) / 2
    assert app.settle().address["z"] == [""]
    before = app.page.locator(".gallery").inner_text()

    app.click_at("map", x, y)
    z = [float(part) for part in app.address["z"]]
    assert z == pytest.approx([x, y], abs=0.05)
    right = model.at(z).predict(data.X) == data.y
    assert hands.bars(app) == pytest.approx(right.reshape(6, -1).mean(axis=1), abs=0.0011)
    assert app.page.locator(".gallery").inner_text() != before
    assert plot.evaluate("plot => [plot.marked, plot._fullLayout.yaxis.range]") == [True, zoom]

    for _ in range(5):
        app.chart("map").press("ArrowDown")
    lowered = z[1] - np.ptp(zoom) / 5
    app.page.wait_for_url(lambda url: f"z={z[1]}" not in url)
    assert float(app.settle().address["z"][1]) == pytest.approx(lowered, abs=0.05)
    gathered = app.traces("map")["cloud"]
    shaded = app.unfold("More on the map").slide("subset", "Home").toggle("landscape").traces("map")
    assert shaded["cloud"] != gathered and "landscape" in shaded
    other = visit(app.page.url)
    assert other.traces("map") == shaded and hands.bars(other) == hands.bars(app)

    app.page.mouse.dblclick(*app.pixel("map", x, y))
    app.settle().toggle("landscape")
    assert plot.evaluate("plot => plot._fullLayout.yaxis.range") == pytest.approx(whole, abs=0.5)

    app.chart("map").hover()
    assert b"<svg" in app.download("Download as SVG", app.chart("map")).read_bytes()
    assert app.download("Download as PNG", app.chart("map")).read_bytes()[1:4] == b"PNG"


def test_the_tabs_replay_probe_and_export(visit):
    app = visit("vectors?vectors-tab=Replay+training", reduced_motion="no-preference")
    assert np.ptp(places(app.traces("replay-map")["means"]), axis=0).max() > 3
    assert np.abs(places(app.press("First").traces("replay-map")["means"])).max() < 0.5
    app.page.get_by_role("button", name="Last").click()
    app.page.wait_for_function(
        "document.getAnimations().some(a => a.effect.target.matches('.js-line'))"
    )

    app.press("Probe", "radio")
    path = places(app.traces("probe-map")["path"])
    assert len(path) == 37 and "-45°" in app.text
    np.testing.assert_allclose(places(app.press("Last").traces("probe-map")["cross"]), path[-1:])
    app.page.get_by_role("radio", name="Mix").click()
    assert len(app.settle().traces("probe-map")["path"]["x"]) == 11 and "second domain" in app.text

    app.press("Take it away", "tab")
    vectors = pd.read_csv(app.download("Download domain vectors"))
    np.testing.assert_allclose(
        vectors[["mean_1", "mean_2"]], places(app.traces("map")["means"]), atol=1e-4
    )


def test_training_stops_survives_a_refresh_continues_and_comes_back_as_a_file(visit):
    app = visit("vectors?data=turning-moons&epochs=2000&seed=7", wait=False)
    app.page.get_by_text(re.compile(r"Epoch \d\d+ of 2000")).wait_for()
    app.chart("live-curves").locator(".js-line").first.wait_for(state="attached")
    assert visit("data").traces("apart"), "Another visitor's page is served meanwhile."
    app.stop_button.click()
    stopped = int(app.settle().address["stopped"][0])
    assert 10 <= stopped < 2000
    drawn = app.traces("map")["means"]
    app.page.reload()
    assert app.settle().traces("map")["means"] == drawn

    app.press("Take it away", "tab")
    file = app.download("Download model")
    assert len(load_model(file).history_) == stopped + 1
    app.page.get_by_role("button", name=f"Continue from epoch {stopped}").click()
    progress = app.page.get_by_text(re.compile(r"Epoch \d+ of 2000"))
    assert int(re.search(r"\d+", progress.inner_text())[0]) >= stopped

    app.page.get_by_role("radio", name="Upload").click()
    app.page.locator("input[type=file]").set_input_files(file)
    app.chart("map").wait_for()
    assert app.settle().traces("map")["means"] == drawn
    app.page.locator("input[type=file]").set_input_files(
        {"name": "m", "mimeType": "", "buffer": b"junk"}
    )
    app.page.get_by_text("not a zsda model file").wait_for()
    app.page.reload()
    assert app.settle().traces("map")["means"] == drawn
    assert "Upload a model file" in visit(app.page.url).text


def test_a_regression_curve_follows_a_click_and_the_map_its_colours(visit):
    app = visit("vectors?data=drifting-curves&epochs=20")
    drawn = app.traces("map")
    own = places(drawn["means"])
    curve = hands.picture(app)
    assert hands.picture(app.click_at("map", *own[-1])) != curve
    assert (
        app.choose("tint", "mean label").traces("map")["means"]["color"] != drawn["means"]["color"]
    )
