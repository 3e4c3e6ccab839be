from tests.driver import SMALL_RUN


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
