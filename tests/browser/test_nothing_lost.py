"""Back, reload, a second tab and late replies."""

import random
from functools import partial

import pytest

from tests import driver
from tests.browser import hands

# Holds back what the tab sends, as a bad connection would, until `letThrough()` sends it at once.
HOLD_BACK = """() => {
  const send = WebSocket.prototype.send;
  window.heldBack = [];
  WebSocket.prototype.send = function (message) {
    heldBack.push(send.bind(this, message.slice()));
  };
  window.letThrough = () => {
    WebSocket.prototype.send = send;
    heldBack.forEach(sendNow => sendNow());
  };
}"""


@pytest.mark.parametrize("delay", [0, 700])
def test_a_lessons_full_page_leads_back_to_the_lesson(visit, delay):
    app = visit("lessons?lesson=5-capls", delay=delay)
    if (options := app.page.get_by_test_id("stMain").get_by_test_id("stRadio")).count():
        options.locator("label").last.click()
    app.settle().page.locator(".zsda-player [name=next]").click()
    app.press("Open this in the full page →")
    assert "/capls" in app.page.url and app.caption.startswith("Step 2:")
    assert app.back().address["lesson"] == ["5-capls"] and app.caption.startswith("Step 2:")


def test_a_late_reply_takes_back_no_later_click(visit):
    app = visit("playground?held=drawn&toy=CAPLS&domains=3", delay=700)
    noise, size = (app.page.locator(f".st-key-set-{name} input") for name in ("noise", "size"))
    noise.press("ArrowRight")
    app.page.wait_for_timeout(400)  # its reply is now on the way
    size.press("ArrowLeft")
    shown = size.evaluate_handle(
        """slider => {
          const seen = new Set();
          setInterval(() => seen.add(slider.value), 5);
          return seen;
        }"""
    )
    assert (app.settle().address["noise"], app.address["size"]) == (["0.12"], ["0.95"])
    assert shown.evaluate("seen => [...seen]") == ["0.95"]


def arrive_together(app, *actions):
    app.page.evaluate(HOLD_BACK)
    for act in actions:
        count = app.page.evaluate("heldBack.length")
        act()
        app.page.wait_for_function("count => heldBack.length > count", arg=count)
    app.page.evaluate("letThrough()")
    return app.settle()


def test_a_click_right_behind_a_release_leaves_the_link_with_the_pictures_z(visit):
    app = visit("vectors?data=drifting-curves&epochs=10")
    for tab in (1, 2, 0):
        hands.drag(app, hands.handle(app), 20, 10)
        arrive_together(app, app.page.mouse.up, app.page.get_by_role("tab").nth(tab).click)
        assert app.address["z"] == [str(number) for number in hands.dragged(app)]


def test_a_click_right_behind_a_stroke_loses_no_drawing(visit):
    app = visit("playground?held=drawn&domains=3")
    noise = partial(app.page.locator(".st-key-set-noise input").press, "ArrowRight")
    for x in (-1, 0, 1):
        before = len(hands.points(app))
        drawn = hands.points(arrive_together(app, partial(hands.dab, app, x, 0), noise))
        assert len(hands.points(app.reload())) == len(drawn) > before


def test_two_tabs_train_side_by_side(visit):
    link = "vectors?data=drifting-curves&epochs=60"
    first = visit(f"{link}&seed=40", wait=False)
    for tab in (first, first.second_tab().start_opening(f"{link}&seed=41")):
        tab.chart("map").wait_for()
        assert "Held-out RMSE" in tab.settle().text


def test_compare_runs_again_after_cancel(visit):
    app = visit("compare?view=Run+your+own&data=turning-moons&methods=baseline&length=300")
    for name in ("Run", "Cancel"):
        app.page.get_by_role("button", name=name, exact=True).click()
    app.page.get_by_role("button", name="Resume").wait_for()
    app.page.get_by_role("button", name="Run", exact=True).click()
    app.page.get_by_role("button", name="Cancel").click()


class Walk:
    """A visitor who has made an edit and a drawing, and then does things at random."""

    PAGES = ("Start", "Lessons", "Playground", "Data", "Domain vectors", "CAPLS", "Compare")
    # Nothing that would start a long computation, or leave the app.
    CONTROLS = (
        "[role=tab]:not(:has-text('data sets'))",
        ".zsda-player button:not([name=play])",
        ":is(.st-key-set-shade, .st-key-set-look, .st-key-set-toy, .st-key-set-probe) button",
        ".st-key-set-lesson label:has-text('2.')",
    )

    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)

    def control(self):
        found = self.app.page.locator(", ".join(self.CONTROLS)).filter(visible=True)
        for _ in range(2):  # the second comes before the reply to the first
            found.evaluate_all(
                "(all, share) => all[Math.floor(share * all.length)]?.click()", self.random.random()
            )
        self.app.settle()

    def page(self):
        self.app.go(self.random.choice(self.PAGES))

    def there_and_back(self):
        here, before = self.app.page.title(), view_of(self.app)
        self.app.go(self.random.choice([name for name in self.PAGES if name not in here]))
        assert view_of(self.app.back()) == before

    def reload(self):
        before = view_of(self.app)
        assert view_of(self.app.reload()) == before

    def step(self):
        moves = [self.control, self.page, self.there_and_back, self.reload]
        self.random.choices(moves, weights=[5, 3, 1, 1])[0]()


def view_of(app):
    """The address, the open tabs, the players' captions, and the charts with their frames."""
    shown = app.page.evaluate(
        """() => [...document.querySelectorAll(
          '[role=tab][aria-selected=true], .zsda-player output, .zsda-chart'
        )].map(({ chart, innerText }) => chart ? `${chart.data.name} ${chart.index}` : innerText)"""
    )
    return app.address, shown


@pytest.mark.parametrize(("seed", "delay"), [(0, 0), (1, 700)])
def test_a_random_walk_loses_nothing(visit, seed, delay):
    app = visit("playground?held=drawn&domains=3", delay=delay)
    drawn = hands.points(hands.dab(app, 0, 0).settle()).tolist()
    edits = f"{driver.SMALL_RUN}&flat=PCA&steps=3&step=1&capls-tab=Rows"
    app.open(edits).press("Ban").go("Data").choose("data", "Turned digits")
    walk = Walk(app, seed)
    for _ in range(12):
        walk.step()

    if "partial" not in app.address:
        assert view_of(visit(app.page.url)) == view_of(app)
    assert "Branch after step 1, with 3 banned" in app.open(edits).text
    assert hands.points(app.open("playground?held=drawn&domains=3")).tolist() == drawn
