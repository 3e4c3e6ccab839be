import ast

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

from tests.driver import SMALL_RUN
from zsda_core import load_dataset, load_model
from zsda_core.experiments.run import evaluate, fit_method

OPEN, TRIANGLE, STAR = 100, 5, 17


@pytest.fixture(scope="module")
def data():
    return load_dataset("digit-edges")


@pytest.fixture(scope="module")
def steps(data):
    return fit_method("capls", data, "mnist", n_components=16).steps_


def reach(visitor, frame):
    visitor.page.locator(f'.st-key-projection [data-frame="{frame}"]').wait_for()
    return visitor.traces("projection")["target"]


def assert_shows(drawn, data, step, before):
    """The picture's labels, filled marks and triangles are those of the library's step."""
    rows, symbols = (
        np.searchsorted(data.rows("mnist"), drawn["customdata"]),
        np.array(drawn["symbol"]),
    )
    assert drawn["color"] == step.pseudo_labels[rows].tolist()
    np.testing.assert_array_equal(symbols < OPEN, step.selected[rows])
    changed = step.pseudo_labels != before.pseudo_labels
    np.testing.assert_array_equal(symbols % OPEN == TRIANGLE, changed[rows])


def test_the_player_moves_the_charts_with_no_server(visit, data, steps):
    visitor = visit("capls")
    page = visitor.page
    box = visitor.chart("projection").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert_shows(reach(visitor, 0), data, steps[0], steps[0])
    page.evaluate("document.querySelector('.st-key-projection .plot').kept = true")
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    for button, step in [("Next", 1), ("Last", 20), ("Back", 19), ("First", 0)]:
        page.get_by_role("button", name=button, exact=True).click()
        assert_shows(reach(visitor, step), data, steps[step], steps[max(0, step - 1)])
    page.get_by_role("slider", name="Position").fill("7")
    reach(visitor, 7)
    page.get_by_role("heading", name="CAPLS").click()
    for key, step in [("ArrowRight", 8), ("ArrowLeft", 7)]:
        page.keyboard.press(key)
        reach(visitor, step)
    assert visitor.traces("accuracy")["cursor"]["x"] == [7, 7]
    assert f"{np.mean(steps[7].pseudo_labels == data.y[data.rows('mnist')]):.1%}" in visitor.caption
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function(
        "document.querySelector('.st-key-projection .zsda-chart').dataset.frame > 8"
    )
    page.get_by_role("button", name="Pause").click()
    paused = visitor.caption
    page.wait_for_timeout(900)
    assert visitor.caption == paused
    assert page.evaluate("document.querySelector('.st-key-projection .plot').kept")


def test_points_glide_and_land_where_they_belong(visit):
    visitor = visit(SMALL_RUN, reduced_motion="no-preference")
    visitor.page.evaluate(
        """async () => {
          const point = document.querySelector('.st-key-projection .scatterlayer .point');
          const seen = [], note = () => seen.push(point.getAttribute('transform'));
          new MutationObserver(note).observe(point, { attributeFilter: ['transform'] });
          document.querySelector('.zsda-player [name=last]').click();
          const end = performance.now() + 20000;
          while (new Set(seen).size < 2) {
            if (performance.now() > end) throw Error('The point jumped.');
            await new Promise(requestAnimationFrame);
          }
        }"""
    )
    source = visitor.settle().traces("projection")["source"]
    box = visitor.chart("projection").locator(".scatterlayer .point").first.bounding_box()
    centre = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    assert centre == pytest.approx(
        visitor.pixel("projection", source["x"][0], source["y"][0]), abs=1
    )


def test_zoom_survives_a_step_and_the_link_holds_it(visit):
    visitor = visit(f"{SMALL_RUN}&flat=PCA&step=4&shade=right+or+wrong")
    plot, mouse = visitor.chart("projection").locator(".plot"), visitor.page.mouse
    visitor.chart("projection").get_by_role("button", name="Zoom").click()
    mouse.move(*visitor.pixel("projection", -0.3, 0.3))
    mouse.down()
    mouse.move(*visitor.pixel("projection", 0.3, -0.3), steps=3)
    mouse.up()
    visitor.press("Next")
    visitor.page.wait_for_url("**step=5*")
    assert plot.evaluate("plot => plot._fullLayout.xaxis.range") == pytest.approx(
        [-0.3, 0.3], abs=0.02
    )
    assert reach(visit(visitor.page.url), 5) == reach(visitor, 5)


def test_a_step_opens_into_its_phases(visit):
    visitor = visit(f"{SMALL_RUN}&step=2").press("Phases", "tab")
    earlier = reach(visitor, 6)
    changes = {"select": (False, False), "refit": (True, False), "relabel": (False, True)}
    for frame, (phase, expected) in enumerate(changes.items(), 7):
        visitor.page.get_by_role("button", name="Next", exact=True).click()
        now = reach(visitor, frame)
        assert (now["x"] != earlier["x"], now["color"] != earlier["color"]) == expected
        selected = [(np.array(drawn["symbol"]) < OPEN).sum() for drawn in (earlier, now)]
        assert (selected[1] > selected[0]) == (phase == "select")
        lit = visitor.page.locator("[class*=st-key-card-]:has(.katex)").evaluate_all(
            "cards => cards.map(card => getComputedStyle(card).backgroundColor)"
        )
        assert [colour != "rgba(0, 0, 0, 0)" for colour in lit] == [n == phase for n in changes]
        earlier = now
    visitor.page.wait_for_url("**step=3*")
    assert visitor.press("Accuracy", "tab").caption.startswith("Step 3:")


def test_a_tabs_chart_follows_the_step(visit, data, steps):
    visitor = visit("capls?step=2&capls-tab=Confidence").press("Next")
    old, new = steps[2].pseudo_labels, steps[3].pseudo_labels
    cut_offs = [steps[2].confidence[steps[3].selected & (old == c)].min() for c in range(10)]
    assert visitor.traces("confidences")["cut-offs"]["y"] == pytest.approx(cut_offs)
    bars = visitor.press("Flips", "tab").traces("flip-pairs").values()
    commonest = sum(bar["x"][0] for bar in bars)
    assert commonest == np.bincount((old * 10 + new)[old != new]).max()
    matrix = visitor.press("Confusion", "tab").traces("confusion")[0]["z"]
    assert matrix == pd.crosstab(data.y[data.rows("mnist")], new).to_numpy().tolist()


def test_a_click_shows_a_rows_image_history_and_neighbours(visit, data, steps):
    visitor = visit("capls")
    drawn, source = reach(visitor, 0), visitor.traces("projection")["source"]
    places = np.column_stack([drawn["x"] + source["x"], drawn["y"] + source["y"]])
    gaps = KDTree(places).query(places[: len(drawn["x"])], k=2)[0][:, 1]
    lonely = int(np.argmax(gaps))
    row = drawn["customdata"][lonely]
    visitor.click_at("projection", drawn["x"][lonely], drawn["y"][lonely])
    visitor.page.wait_for_url(f"**rows={row}*")
    visitor.settle()
    assert visitor.chart("projection").locator(".picture").get_attribute("data-row") == str(row)
    assert visitor.traces("projection")["picked"]["x"] == [drawn["x"][lonely]]
    lane, place = visitor.traces("row-histories")[f"row-{row}"], row - data.rows("mnist")[0]
    assert lane["text"][0] == str(steps[0].pseudo_labels[place])
    assert np.corrcoef(lane["y"], [step.confidence[place] for step in steps])[0, 1] > 0.999
    first, *nearest = visitor.traces("neighbours")["captions"]["customdata"]
    assert (first, set(data.domain[nearest])) == (row, {"uci"})


def test_lassoed_rows_are_corrected_in_a_branch_that_can_be_taken_away(visit, data, capsys):
    visitor = visit("capls?data=digit-edges&flat=PCA&steps=6&step=2")
    drawn, mouse = reach(visitor, 2), visitor.page.mouse
    mouse.move(*visitor.pixel("projection", 0.2, 0.3))
    mouse.down()
    for corner in [(0.6, 0.3), (0.6, -0.3), (0.2, -0.3), (0.2, 0.29)]:
        mouse.move(*visitor.pixel("projection", *corner), steps=2)
    mouse.up()
    visitor.page.get_by_role("button", name="Let go").wait_for()
    count = len(visitor.settle().traces("projection")["picked"]["x"])
    inside = (abs(np.array(drawn["x"]) - 0.4) < 0.2) & (np.abs(drawn["y"]) < 0.3)
    assert count == pytest.approx(inside.sum(), abs=6)
    assert len(visitor.press("Next").traces("projection")["picked"]["x"]) == count
    visitor.page.wait_for_url("**step=3*")

    visitor.press("Correct")
    assert f"Branch after step 3, with {count} corrected" in visitor.text
    curves = visitor.traces("comparison")
    edited, original = curves[f"your edits, with {count} corrected"], curves["original run"]
    assert (edited["x"][0], edited["y"][0]) == (3, original["y"][3])
    assert edited["y"][-1] > original["y"][-1]
    assert STAR not in reach(visitor, 3)["symbol"]
    assert reach(visitor.press("Next"), 4)["symbol"].count(STAR) == count

    visitor.press("Take away", "tab")
    predictions = pd.read_csv(visitor.download("Download predictions"))
    assert (predictions["predicted"] == predictions["label"]).mean() == edited["y"][-1]
    assert len(pd.read_csv(visitor.download("Download history"))) == 7 * 1800
    model = load_model(visitor.download("Download model"))
    assert evaluate(model, data, "mnist").score == edited["y"][-1]
    exec(visitor.download("Download script").read_text(), {})
    assert ast.literal_eval(capsys.readouterr().out.splitlines()[-1])["accuracy"] == edited["y"][-1]

    assert "corrections" not in visitor.page.url
    visitor.page.get_by_role("button", name="Share this view").click()
    saved = visitor.download("Download the state file").read_bytes()
    teacher = visit(f"{SMALL_RUN}&flat=PCA")
    teacher.page.get_by_role("button", name="Share this view").click()
    file = {"name": "state.json", "mimeType": "application/json", "buffer": saved}
    teacher.page.locator("input[type=file]").set_input_files(file)
    teacher.page.get_by_text(f"Branch after step 3, with {count} corrected").wait_for()
    assert reach(teacher.settle(), 4) == reach(visitor, 4)


def test_another_rule_can_be_compared_and_followed(visit):
    visitor = visit(f"{SMALL_RUN}&flat=PCA&steps=4&step=1&capls-tab=What+if")
    visitor.choose("rules", "no selection")
    curves = visitor.traces("comparison")
    assert curves["no selection"]["y"] == pytest.approx([curves["original run"]["y"][0]] * 5)
    visitor.page.locator(".st-key-set-follow").get_by_text("all rows at once").click()
    assert "Branch after step 0" in visitor.settle().text
    assert max(reach(visitor, 1)["symbol"]) < OPEN
