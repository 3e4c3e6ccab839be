"""Dragging z on the 6,000 turned digits, beside a click that the server answers."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from benchmarks.browser import MOVES, timed
from benchmarks.measure import ROOT, Row, compared
from tests import driver
from tests.browser import hands

# The last commit in which a click on the map went to the server.
CLICKING_COMMIT = "10fe5a7"
LEAST_SPEED_UP = 5
FRAME_SECONDS = 1 / 60
VISITORS = 30

# Resolves once every score is new and the screen is painted: in seconds from the pointer's move,
# and from the moment when the browser handed that move to the page.
_ARM = """() => {
  const part = document.querySelector('.zsda-live:has(.behaviour)'), old = part.dataset.draws;
  window.shown = new Promise(resolve => addEventListener('pointermove', ({ timeStamp }) => {
    const starts = [timeStamp, performance.now()];
    const watcher = new MutationObserver(() => {
      if (part.dataset.draws === old || part.ariaBusy === 'true') return;
      watcher.disconnect();
      setTimeout(() => resolve(starts.map(start => (performance.now() - start) / 1000)));
    });
    watcher.observe(part, { attributes: true });
  }, { once: true, capture: true }));
}"""


@contextmanager
def _clicking_app() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", CLICKING_COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        command = [sys.executable, "-P", "-m", "streamlit", "run", f"{folder}/app.py"]
        with driver.serve(command=[*command, "--server.port"], PYTHONPATH=folder) as (url, _):
            yield url


def _pixels(visit: driver.Visit) -> list[list[float]]:
    """Near the two ends of the map in turn, so that each move changes many answers."""
    means = visit.traces("map")["means"]
    ends = [(means["x"][i], means["y"][i]) for i in (5, 0)]
    return [visit.pixel("map", ends[i % 2][0] + 0.05 * i, ends[i % 2][1]) for i in range(MOVES)]


def _click_seconds(browser: object) -> float:
    with _clicking_app() as url:
        visit, seconds = driver.Visit(browser, url).open("vectors"), []
        for pixel in _pixels(visit):
            visit.page.mouse.move(*pixel)
            visit.page.wait_for_timeout(200)
            seconds.append(timed(visit, 3, lambda at=pixel: visit.page.mouse.click(*at)))
        visit.context.close()
    return median(seconds)


def _move_seconds(browser: object, url: str) -> list[float]:
    visit, seconds = driver.Visit(browser, url).open("vectors"), []
    hands.drag(visit, hands.handle(visit), 20, 0)
    for pixel in _pixels(visit):
        visit.page.evaluate(_ARM)
        visit.page.mouse.move(*pixel)
        seconds.append(visit.page.evaluate("window.shown"))
    visit.context.close()
    return [median(each) for each in zip(*seconds, strict=True)]


def _crowd(browser: object, url: str) -> Iterator[Row]:
    visits, sent, received = [driver.Visit(browser, url) for _ in range(VISITORS)], [], []

    def listen(socket: object) -> None:
        socket.on("framesent", lambda message: sent.append(message))
        socket.on("framereceived", lambda message: received.append(len(message)))

    def count() -> int:
        return len(sent) + sum(len(visit.requests) for visit in visits)

    for visit in visits:
        visit.page.on("websocket", listen)
        visit.open("vectors")
    before, opening = count(), sum(received)
    for visit in visits:
        hands.drag(visit, hands.handle(visit), 150, -30)
    during = count() - before
    for visit in visits:
        hands.let_go(visit)
    after = count() - before - during
    work, beside = f"{VISITORS} visitors dragging: requests", f"on letting go, {after}"
    yield Row(work, str(during), beside, "", "none", during == 0 and after >= VISITORS)
    reply = sum(received) - opening
    ours, whole = (f"{size / VISITORS / 1e3:.0f} kB" for size in (reply, opening))
    ratio, met = f"{reply / opening:.2f} ×", reply < opening / 10
    yield Row("The reply to letting go", ours, f"opening, {whole}", ratio, "under 0.1 ×", met)


def rows() -> Iterator[Row]:
    with driver.chromium() as browser, driver.serve() as (url, _):
        (move, work), click = _move_seconds(browser, url), _click_seconds(browser)
        yield Row(
            "From a move of the pointer to the new picture",
            f"{move:.4f} s",
            f"a click that the server answers, {click:.3f} s",
            f"{click / move:.1f} × as fast",
            f"at least {LEAST_SPEED_UP} ×",
            click / move >= LEAST_SPEED_UP,
        )
        yield compared("The page's part of that", work, "a frame", FRAME_SECONDS, usual=0.98)
        yield from _crowd(browser, url)
