"""After ``kill -9``, whenever it comes, all that the page had acknowledged is there."""

import time

import psutil

from tests.browser import hands
from tests.browser.test_own_data import PANEL, offer, table  # noqa: F401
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


def test_a_restart_brings_back_no_stroke_that_was_cleared(visit, server):
    app = visit("playground?held=drawn&domains=3")
    assert len(hands.points(hands.dab(app, 0, 0).settle()))
    # The tab reloads when it meets a new session. Here it is late, and runs the page once more.
    app.press("Clear").page.evaluate(
        "() => { zsdaAddress.update = to => window.isLate = to.session !== zsdaAddress.session }"
    )
    server.restart()
    app.page.wait_for_function("window.isLate")
    assert not len(hands.points(app.settle().slide("noise", "ArrowRight").reload()))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_kill_during_a_training_and_an_upload_loses_nothing_acknowledged(visit, server, table):  # noqa: F811
    app = visit(f"{PANEL}&token={server.token}")
    assert server.token not in app.page.url
    assert app.context.cookies()[0]["expires"] > time.time() + 300 * 24 * 3600
    private = table.replace("north", "hideaway")  # other tests' uploads are in this store too
    offer(app, "sites.csv", private.to_csv(index=False)).press("Use these data")
    training = f"vectors?data={app.address['data'][0]}&model=Train&epochs="
    trained = app.open(f"{training}3").traces("map")["means"]
    shared = app.press("Share this view").page.locator("code").first.inner_text()
    state_file = app.download("Download the state file").read_text(encoding="utf-8")
    assert "epochs=3" in shared and server.token not in shared + state_file

    app.start_opening(f"{training}2000").stop_button.wait_for()
    second = app.second_tab().open(PANEL)
    offer(second, "more.csv", table.loc[table.index.repeat(300)].to_csv(index=False))
    workers = psutil.Process(server.process.pid).children()
    second.page.get_by_role("button", name="Use these data").click()
    server.close()
    app.context.close()
    server.restart()
    assert workers and not any(map(is_running, workers))

    stranger = visit(f"{training}3&token=wrong")
    assert "this server does not have" in stranger.text and "wrong" not in stranger.page.url
    stranger.context.close()
    results = set((server.store / "kept").glob("*.npz"))
    fresh = visit(f"{training}3&token={server.token}")
    assert fresh.traces("map")["means"] == trained and "cannot be opened" not in fresh.text
    assert set((server.store / "kept").glob("*.npz")) == results  # a new model is a new file

    def is_on_disk():
        return any(b"hideaway" in file.read_bytes() for file in server.store.glob("*.sqlite*"))

    assert is_on_disk()
    fresh.open(PANEL).unfold("Kept on this computer").press("Remove sites (yours)")
    assert "sites" not in fresh.text and not is_on_disk()


def test_the_token_takes_over_what_its_browser_had_made(visit, server, table):  # noqa: F811
    app = offer(visit(PANEL), "early.csv", table.to_csv(index=False)).press("Use these data")
    link = f"data?data={app.address['data'][0]}"
    app.open(f"?token={server.token}")
    assert visit(f"{link}&token={server.token}").address["data"] == app.open(link).address["data"]
    assert app.address["data"][0].startswith("upload-")
