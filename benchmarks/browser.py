"""The app in Chromium, beside plain Streamlit drawing the same figures."""

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Row, compared
from tests import driver
from zsda_core.views.settings import PAGES

MOVES = 9
LOADS = 5

# Resolves, in seconds from the click, once that many plots are new and the screen is painted.
_ARM = """count => {
  const plots = () => [...document.querySelectorAll('.js-plotly-plot')];
  const old = new Set(plots().map(plot => plot._fullData));
  const fresh = plot => !old.has(plot._fullData) && plot.querySelector('.trace');
  window.shown = new Promise(resolve => addEventListener('pointerup', ({ timeStamp }) => {
    const look = () => plots().filter(fresh).length < count ? requestAnimationFrame(look)
      : setTimeout(() => resolve((performance.now() - timeStamp) / 1000));
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""

_FIRST_PICTURE = """window.shown = new Promise(resolve => {
  const look = () => document.querySelector('.js-plotly-plot .trace, .zsda-live[data-draws]')
    ? setTimeout(() => resolve(performance.now() / 1000)) : requestAnimationFrame(look);
  look();
})"""

_FIGURE = "plot => JSON.parse(Plotly.Plots.graphJson(plot))"


def timed(visit: driver.Visit, plots: int, act: Callable[[], None]) -> float:
    visit.page.evaluate(_ARM, plots)
    act()
    seconds = visit.page.evaluate("window.shown")
    visit.page.wait_for_timeout(900)
    return seconds


def _figures(visit: driver.Visit, keys: list[str]) -> list[dict]:
    return [visit.chart(key).locator(".plot").evaluate(_FIGURE) for key in keys]


def first_picture(browser: object, url: str) -> float:
    """A new visitor's wait, with nothing in the browser's cache."""
    visit = driver.Visit(browser, url)
    visit.page.add_init_script(_FIRST_PICTURE)
    visit.page.goto(url)
    seconds = visit.page.evaluate("window.shown")
    visit.context.close()
    return seconds


class Bench:
    def __init__(self, browser: object, ours: str, bare: str, folder: str) -> None:
        self.browser, self.ours, self.bare, self.folder = browser, ours, bare, Path(folder)

    def redraws(self, work: str, page: str, keys: list[str], move: Callable, usual: float) -> Row:
        """Our time for each move, and then a bare fragment's for the figures that we drew."""
        visit = driver.Visit(self.browser, self.ours).open(page)
        stages, ours = [_figures(visit, keys)], []
        for i in range(MOVES):
            ours.append(timed(visit, len(keys), move(visit, i)))
            stages.append(_figures(visit, keys))
        visit.context.close()
        (self.folder / f"{page}.json").write_text(json.dumps(stages))
        visit = driver.Visit(self.browser, self.bare)
        visit.page.goto(f"{self.bare}?figures={page}")
        visit.page.locator(".js-plotly-plot .trace").first.wait_for(state="attached")
        visit.page.wait_for_timeout(2000)
        button = visit.page.get_by_role("button", name="Next")
        bare = [timed(visit, len(keys), button.click) for _ in range(MOVES)]
        visit.context.close()
        return compared(work, median(ours), "a bare page", median(bare), usual)

    def playback(self) -> Row:
        visit, sent = driver.Visit(self.browser, self.ours), []
        visit.page.on("websocket", lambda socket: socket.on("framesent", lambda m: sent.append(m)))
        visit.open("capls")
        before = len(sent)
        visit.page.get_by_role("button", name="Play", exact=True).click()
        visit.page.locator(".st-key-projection [data-frame='20']").wait_for()
        visit.settle()
        trips = len(sent) - before
        visit.context.close()
        work, ratio = "Playing 20 steps: messages to the server", f"{trips / 20:.2f} a frame"
        return Row(work, str(trips), "20 frames", ratio, "none per frame", trips <= 2)

    def first_pictures(self) -> Iterator[Row]:
        for name, title in PAGES.items():
            warm = driver.Visit(self.browser, self.ours).open("" if name == "start" else name)
            if name == "start":
                stages = [_figures(warm, ["start-steps"])]
                (self.folder / "start.json").write_text(json.dumps(stages))
            urls = warm.page.url.partition("?")[0], f"{self.bare}?figures=start"
            warm.context.close()
            ours, bare = zip(
                *([first_picture(self.browser, url) for url in urls] for _ in range(LOADS)),
                strict=True,
            )
            usual = 0.53 if name == "start" else 1.66  # the second is the slowest page's
            work = f"First picture: {title}"
            yield compared(work, median(ours), "a bare page", median(bare), usual)


def _step(visit: driver.Visit, i: int) -> Callable[[], None]:
    return visit.page.get_by_role("button", name="Next", exact=True).click


def rows() -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serve() as (ours, _),
        driver.serve(Path(__file__).with_name("bare.py"), BARE_FIGURES=folder) as (bare, _),
        driver.chromium() as browser,
    ):
        bench = Bench(browser, ours, bare, folder)
        yield bench.redraws(
            "A CAPLS step shown", "capls", ["projection", "accuracy"], _step, usual=0.5
        )
        yield bench.playback()
        yield from bench.first_pictures()
