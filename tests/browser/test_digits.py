"""Turn the dial and Write your own, on a page with no server."""

import numpy as np
import pytest

from tests import driver
from zsda_core.datasets import digits
from zsda_core.views.saved_page import fill, shared_files, to_html
from zsda_core.views.vectors import tilted
from zsda_core.views.vectors.ready_models import TILTED, ready

SEVEN = [(0.3, 0.2), (0.7, 0.2), (0.55, 0.5), (0.45, 0.8)]
SCRIBBLE = [(0.2 + 0.6 * (i % 2), 0.2 + 0.04 * i) for i in range(15)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The page has no Plotly, and must need none."""
    folder, files = tmp_path_factory.mktemp("digits"), shared_files()
    (folder / "index.html").write_text(
        f"{fill('head.html', title='')}<style>{files['zsda.css']}</style>"
        f"{to_html([tilted.demonstration()])}<script>{files['zsda.js']}</script>",
        "utf-8",
    )
    return folder


@pytest.fixture
def opened(browser, folder):
    visits = []

    def start(settings="", size=(1366, 768), reduced_motion="reduce", **options):
        options["reduced_motion"] = reduced_motion
        visits.append(driver.StaticVisit(browser, folder.as_uri(), size, **options))
        visits[-1].page.goto(f"{folder.as_uri()}/index.html{settings}")
        visits[-1].page.locator("[data-draws]").wait_for()
        return visits[-1].page

    yield start
    for visit in visits:
        visit.context.close()
        assert not visit.errors
        assert all(url.startswith((visit.url, "data:", "blob:")) for url in visit.requests)


def drawn(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page


def answers(page, network="adapted"):
    return drawn(page).locator(f".digit-strip:not([hidden]) .answer.{network}").all_inner_texts()


def guess(page):
    return drawn(page).locator(".guess").get_attribute("data-tilt")


def dial(page):
    return -int(drawn(page).get_by_role("slider").get_attribute("aria-valuenow"))


def press(page, name):
    page.get_by_role("button", name=name).click()


def write(page, pad, points):
    box = page.locator(".pad").nth(pad).bounding_box()
    first, *others = [
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points
    ]
    page.mouse.move(*first)
    page.mouse.down()
    for point in others:
        page.mouse.move(*point)
    page.mouse.up()


@pytest.mark.parametrize("tilt", [-80, 0, 35, 130])
def test_the_dial_shows_what_python_answers_and_says_whether_z_helps(opened, tilt):
    page, models = opened(f"#tilt={tilt}"), ready("between", TILTED)
    X, _ = digits.turned_digits(tilt, digits.TEST_DIGITS)
    hand, right = X[tilted.hands()[0]], []
    for network, model in {"adapted": models.latent, "baseline": models.baseline}.items():
        assert answers(page, network) == model.predict(hand).astype(str).tolist()
        right.append(np.sum(model.predict(hand) == np.arange(10)))
    assert page.locator("[data-verdict=wrong]").count() == 20 - sum(right)
    verdict = page.locator(".verdict").inner_text()
    assert ("Adapting helps" in verdict) == (right[0] > right[1])
    assert ("trained this far" in verdict) == (tilt > 90)
    assert tilt > 90 or abs(float(guess(page)) - tilt) < 20


def test_the_dial_moves_by_itself_until_it_is_taken_and_its_place_is_kept(opened):
    still = opened()
    still.wait_for_timeout(400)
    assert dial(still) == 60

    page = opened(reduced_motion="no-preference")
    page.locator("[role=slider]:not([aria-valuenow='-60'])").wait_for()
    box = page.locator(".dial").bounding_box()
    page.mouse.click(box["x"] + 105 + 50, box["y"] + 102 - 50)
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**#tilt=-50")
    assert dial(page) == -50
    page.reload()
    page.locator("[data-draws]").wait_for()
    assert dial(page) == -50


def tap_within_a_frame(handle, keys):
    tap = "key => handle.dispatchEvent(new KeyboardEvent('keydown', {key}))"
    handle.evaluate(f"(handle, keys) => keys.forEach({tap})", keys)


def test_keys_that_come_faster_than_frames_all_count(opened):
    page = opened("#tilt=20")
    tap_within_a_frame(page.get_by_role("slider"), ["ArrowRight"] * 3)
    assert dial(page) == 5

    handle = page.locator(".plane .zsda-handle")
    lefts = [handle.bounding_box()["x"]]
    for taps in (1, 3):
        tap_within_a_frame(handle, ["ArrowRight"] * taps)
        drawn(page)
        lefts.append(handle.bounding_box()["x"])
    one, three = np.diff(lefts)
    assert one > 0 and three == pytest.approx(3 * one, abs=0.1)


def test_a_wrong_z_spoils_only_the_adapted_answers_until_it_is_let_go(opened):
    page = opened("#tilt=80")
    ours, theirs = answers(page), answers(page, "baseline")
    page.locator(".plane .zsda-handle").hover()
    page.mouse.down()
    far = page.locator(".plane circle").first.bounding_box()
    page.mouse.move(far["x"] + 11, far["y"] + 11)
    assert answers(page) != ours and answers(page, "baseline") == theirs
    assert float(guess(page)) == pytest.approx(-90, abs=3)
    page.mouse.up()
    assert answers(page) == ours


def test_an_empty_pad_a_dot_and_a_scribble_move_nothing_and_all_can_be_undone(opened):
    page = opened()
    press(page, "Write your own")
    assert answers(page) == [""] * 6 and guess(page) == ""
    write(page, 0, [(0.5, 0.5)])
    write(page, 1, SCRIBBLE)
    assert answers(page)[:2] == ["too small", "a scribble"] and guess(page) == ""
    write(page, 2, SEVEN)
    written, tilt = answers(page), guess(page)
    assert written[2] == answers(page, "baseline")[2] == "7" and abs(float(tilt)) < 30

    press(page, "Clear")
    assert answers(page) == [""] * 6
    press(page, "Undo")
    assert answers(page) == written and guess(page) == tilt
    for _ in range(4):  # once more than there is to undo
        page.locator(".pad").first.press("Control+z")
    assert answers(page) == [""] * 6 and "#" not in page.url


def test_keys_alone_write_digits_and_turn_them(opened):
    page = opened()
    page.get_by_role("button", name="Write your own").press("Enter")
    drawn(page).locator(".pad").first.focus()
    page.keyboard.type("234567")
    assert answers(page) == list("234567") and abs(float(guess(page))) < 15
    for _ in range(12):
        page.get_by_role("slider").press("ArrowRight")
    assert answers(page) == list("234567") and abs(float(guess(page)) + 60) < 15


def test_on_a_phone_a_finger_turns_and_writes_and_a_swipe_elsewhere_scrolls(opened):
    page = opened(size=(390, 640), has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)

    def swipe(selector, across, down):
        box = page.locator(selector).first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for step, kind in enumerate(["touchStart"] + ["touchMove"] * 5):
            point = {"x": x + across * step / 5, "y": y + down * step / 5}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    assert page.evaluate("document.documentElement.scrollWidth") == 390
    swipe("[role=slider]", 130, 0)
    assert dial(page) < -45
    press(page, "Write your own")
    drawn(page)
    swipe(".pad", 0, -40)
    assert answers(page)[0] == "1" and page.evaluate("scrollY") == 0
    swipe(".digit-strip:not([hidden]) .half + .half .answer", 0, -200)
    page.wait_for_function("scrollY > 0")
