from tests.driver import SMALL_RUN


def test_an_open_tab_outlasts_a_restart_of_the_server(visit, server):
    app = visit(f"{SMALL_RUN}&flat=PCA&step=1")
    app.press("Next").press("Take away", "tab")
    app.page.evaluate("window.fromBefore = true")
    server.restart()
    app.page.wait_for_function("!window.fromBefore")
    assert app.settle().caption.startswith("Step 2:")
    assert app.download("Download predictions").read_text().startswith("id,domain")
    assert app.press("Flips", "tab").address["capls-tab"] == ["Flips"]
