import json
import re

import numpy as np
import pytest

from tests.browser import hands


def test_the_journey_from_the_start_page_to_the_last_step(visit):
    app = visit()
    app.page.get_by_role("slider", name="Turn the digits").press("ArrowRight")
    app.page.wait_for_url(re.compile("tilt=55"))
    assert "55° left" in app.reload().text
    guesses = app.traces("start-guesses")
    app.page.get_by_role("button", name="Play", exact=True).click()
    app.page.get_by_text("Step 20:").wait_for()
    assert app.settle().traces("start-guesses") != guesses
    for title in ("Subspace", "CAPLS"):  # t-SNE would take long on the split that is chosen below
        app.go(title).press("PCA", "radio")
    app.go("Data")
    assert app.chart("samples").locator("image").count() == 6
    app.press("Points by domain", "radio")
    rows = app.traces("samples")["rows"]
    edge = int(np.argmax(rows["x"]))
    app.page.mouse.move(*app.pixel("samples", rows["x"][edge], rows["y"][edge]))
    app.page.locator(f".picture[data-row='{rows['customdata'][edge]}']").wait_for()

    app.page.get_by_role("button", name=re.compile("Clear")).first.click()
    app.settle().choose("target", "75").go("Domain vectors")
    assert app.traces("map")["means"]["symbol"] == ["circle"] * 5 + ["diamond"]
    assert "target=75" in app.go("Subspace").page.url
    before = app.go("CAPLS").traces("projection")
    assert app.press("Last").traces("projection") != before
    assert "step=20" in app.settle().page.url and "target=75" in app.page.url
    app.page.go_back()
    assert "/subspace" in app.settle().page.url
    sidebar = app.page.get_by_test_id("stSidebar")
    assert sidebar.is_visible()
    app.go("Start")
    assert not sidebar.is_visible()


def test_the_playground_plays_resets_and_hands_in_a_drawing(visit):
    app = visit("playground?domains=3")
    last = hands.picture(app, 1)
    assert "Epoch 0:" in app.press("Reset").text
    assert hands.picture(app, 1) != last
    app.page.get_by_role("button", name="Play", exact=True).click()
    # Paused from within the page: on a busy machine, a frame may pass between two looks at it.
    app.page.wait_for_function(
        """() => {
          const player = document.querySelector('.zsda-player');
          if (player.querySelector('input').value < 4) return false;
          player.querySelector('[name=play]').click();
          return true;
        }"""
    )
    assert 4 <= int(re.search(r"Epoch (\d+):", app.settle().caption)[1]) < 100

    hands.dab(app.choose("held", "Draw it by hand"), -1, 0.5)
    drawn = hands.points(hands.dab(app.press("Draw class 1"), 1, -0.5).settle())
    assert drawn[8:].mean(axis=0) == pytest.approx([1, -0.5, 1], abs=0.2) and drawn[0, 2] == 0
    app.press("CAPLS", "radio")
    assert "feature lift" in app.unfold("How to read this").text and "dabs" not in app.page.url
    app.page.get_by_role("button", name="Share this view").click()
    file = app.download("Download the state file")
    assert json.loads(file.read_text())["page"] == "playground"

    teacher = visit("data")
    teacher.page.get_by_role("button", name="Share this view").click()
    handed_in = {"name": "state.json", "mimeType": "application/json", "buffer": file.read_bytes()}
    teacher.page.locator("input[type=file]").set_input_files(handed_in)
    teacher.page.locator(".cloud").wait_for()
    assert hands.picture(teacher.settle(), 1) == hands.picture(app, 1)


def test_a_lesson_reveals_its_figure_and_opens_that_exact_state(visit):
    app = visit("lessons?lesson=2-vector").press("Next")
    assert app.chart("map").count() == 0
    app.page.get_by_text("It lands all over the map").click()
    cloud = app.settle().slide("subset", "ArrowRight").traces("map")["cloud"]
    app.press("Open this in the full page →")
    assert "/vectors" in app.page.url and "subset=2" in app.page.url
    assert app.traces("map")["cloud"] == cloud


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_charts_take_the_theme_and_fit_the_first_screen(visit, scheme):
    app = visit("vectors", color_scheme=scheme)
    ink = app.chart("map").locator(".plot").evaluate("plot => plot._fullLayout.font.color")
    assert (int(re.search(r"\d+", ink)[0]) > 128) == (scheme == "dark")
    for part in (
        app.chart("map"),
        app.page.locator(".scores"),
        app.page.locator(".st-key-set-focus"),
    ):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 768
