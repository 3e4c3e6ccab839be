"""The player is where the person put it, however late the server's replies come."""

from functools import partial

import pytest

from tests.browser import hands
from tests.driver import SMALL_RUN

# However fast the server is, the player gets no step after the second until releaseSteps().
PLAY_WITH_STEPS_HELD_BACK = """({ player }) => {
  const update = player.update.bind(player);
  let latest, most = 3;
  player.update = (data, send) => {
    latest = data;
    update({ ...data, interval: 10, captions: data.captions.slice(0, most) }, send);
  };
  window.releaseSteps = () => { most = Infinity; player.update(latest, player.send); };
  player.update(player.data, player.send);
  player.play();
}"""


@pytest.fixture(params=[0, 700], ids=["prompt", "late"])
def visit(visit, request):
    return partial(visit, delay=request.param)


def click(visitor, name, role="button"):
    """Without waiting for the page."""
    visitor.page.get_by_role(role, name=name, exact=True).first.click()


def note_the_step_at_each_click(visitor):
    visitor.page.evaluate(
        """document.addEventListener('click', () => {
          window.clickedAt = Number(document.querySelector('.zsda-player input').value);
        }, true)"""
    )


def test_no_press_is_lost_and_the_address_agrees(visit):
    app = visit(f"{SMALL_RUN}&flat=PCA")
    for number in range(12):
        click(app, "Next")
        app.page.wait_for_timeout(450 * (number % 3 == 0))
    assert app.settle().caption.startswith("Step 12:") and app.address["step"] == ["12"]

    app.unfold("Advanced").slide("steps", "Home")
    assert app.caption.startswith("Step 1:") and app.address["step"] == ["1"]
    app.slide("steps", "PageUp").slide("steps", "PageUp").slide("steps", "PageUp")
    assert int(app.address["steps"][0]) >= 12
    assert app.caption.startswith("Step 12:") and app.address["step"] == ["12"]


def test_phases_keys_and_a_ban_use_the_step_on_show(visit):
    app = visit(f"{SMALL_RUN}&flat=PCA&step=3")
    click(app, "Next")
    click(app, "Phases", "tab")
    assert app.settle().caption.startswith("Step 4, relabel")
    app.page.keyboard.press("ArrowRight")
    assert app.settle().caption.startswith("Step 5, select")
    assert app.reload().caption.startswith("Step 5, select")

    app.press("Rows", "tab").press("domain", "radio").page.keyboard.press("ArrowRight")
    assert app.settle().caption.startswith("Step 6:") and app.address["shade"] == ["domain"]
    hidden = app.page.locator(".zsda-caption").inner_text()

    note_the_step_at_each_click(app)
    click(app, "Play")
    app.page.wait_for_function("document.querySelector('.zsda-player input').value >= 8")
    click(app, "Ban")
    step = min(app.page.evaluate("window.clickedAt"), 19)
    app.page.get_by_text(f"Branch after step {step}, with 3 banned").wait_for()
    assert app.press("Last").page.locator(".zsda-caption").inner_text() != hidden


def test_reset_works_every_time_and_play_waits_for_frames(visit, request):
    app = visit("playground?shape=blobs&domains=3").press("First").choose("shift", "translation")
    assert app.caption.startswith("Epoch 100:")
    assert app.press("Reset").caption.startswith("Epoch 0:")
    assert app.press("Last").press("Reset").caption.startswith("Epoch 0:")

    # Settings that no other test has run, so that the steps are still being computed.
    app.start_opening(f"{SMALL_RUN}&steps=12&d={9 + request.node.callspec.indices['visit']}")
    app.page.wait_for_function("document.querySelector('.zsda-player')?.player")
    app.page.locator(".zsda-player").evaluate(PLAY_WITH_STEPS_HELD_BACK)
    app.page.get_by_text("Step 2:").wait_for()
    assert app.settle().caption.startswith("Step 2:")
    assert app.page.get_by_role("button", name="Pause").is_visible()
    app.page.evaluate("releaseSteps()")
    app.page.get_by_text("Step 12:").wait_for()


def test_the_pad_takes_every_click_and_draws_on_enter_alone(visit):
    app = visit("playground?held=drawn&toy=CAPLS&domains=3")
    for number in range(10):
        if number == 5:
            click(app, "Draw class 1")
        hands.dab(app, -1 + 0.2 * (number // 2), 0)
        app.page.wait_for_timeout(500 if number < 3 else 30)
    assert hands.points(app.settle())[:, 2].tolist() == [0] * 40 + [1] * 40
    for key in ("ArrowUp", "ArrowUp", "ArrowUp", "ArrowLeft", "Enter"):
        app.page.locator(".pad").press(key)
    drawn, scores = hands.points(app.settle()), hands.accuracies(app)
    assert len(drawn) == 88 and drawn[80:, 1].mean() > 0.2 and min(scores) > 0

    app.go("Data").back()
    assert (hands.points(app) == drawn).all() and (hands.points(app.reload()) == drawn).all()
    assert hands.accuracies(app) == scores


def test_points_move_with_no_word_to_the_server_and_a_method_refits_on_release(visit):
    link = "playground?shape=blobs&shift=translation&domains=3&toy=Other+methods&classic=centred"
    app, sent = visit(link), []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda m: sent.append(m)))
    before, n_sent = hands.accuracies(app.reload()), len(sent)
    hands.drag(app, hands.handle(app, ".shift"), 90, 0)
    assert len(sent) == n_sent > 0 and "fitted again when you let go" in app.text
    after = hands.accuracies(hands.let_go(app))
    assert after[1] == before[1] and after[0] < before[0] - 0.1
    assert hands.accuracies(visit(app.page.url)) == after


def test_a_click_on_the_map_can_be_cleared_and_a_double_click_sets_none(visit):
    app = visit("vectors")
    means = app.traces("map")["means"]
    place = means["x"][0], means["y"][0]
    app.page.mouse.dblclick(*app.pixel("map", *place))
    assert app.settle().address["z"] == [""]
    assert len(app.click_at("map", *place).address["z"]) == 2
    assert app.press("Back to its vector").address["z"] == [""]


def test_a_page_opened_with_no_settings_takes_a_click_after_its_player_has_moved(visit):
    app = visit("vectors?vectors-tab=Replay+training").press("First").press("Probe", "radio")
    assert app.address["vectors-tab"] == ["Probe"] and app.chart("probe-map").count()
