from tests.driver import SMALL_RUN

# Until `window.isCutOff` is cleared, the server hears nothing of a figure that was missed.
CUT_OFF = """() => {
  const send = WebSocket.prototype.send;
  window.isCutOff = true;
  WebSocket.prototype.send = function (message) {
    if (window.isCutOff && new TextDecoder().decode(message).includes('missed')) window.lost = true;
    else send.call(this, message);
  };
}"""


def test_a_figure_is_sent_once_and_again_to_a_tab_that_missed_it(visit):
    app, sizes = visit(wait=False), []
    app.page.on("websocket", lambda s: s.on("framereceived", lambda f: sizes.append(len(f))))
    drawn = app.open(f"{SMALL_RUN}&flat=PCA").traces("projection")
    held = "window.zsdaHeld.get('projection figure')?.value.length"
    size = app.page.evaluate(held)
    assert max(sizes) > size
    sizes.clear()
    assert app.press("Flips", "tab").traces("projection") == drawn and max(sizes) < size
    app.go("Lessons").page.evaluate("window.zsdaHeld.clear()")
    assert app.go("CAPLS").traces("projection") == drawn and app.page.evaluate(held) == size


def test_a_missed_figure_comes_with_the_next_run_if_its_own_run_is_lost(visit):
    app = visit(f"{SMALL_RUN}&flat=PCA")
    drawn = app.traces("projection")
    app.go("Lessons").page.evaluate("window.zsdaHeld.clear()")
    app.page.evaluate(CUT_OFF)
    app.page.get_by_role("link", name="CAPLS", exact=True).first.click()
    app.page.wait_for_function("window.lost")
    app.page.evaluate("window.isCutOff = false")
    assert app.press("Flips", "tab").traces("projection") == drawn
