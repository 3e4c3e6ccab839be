"""A real server and a real browser, for the browser tests, the benchmarks and the animation."""

import copy
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
# The headless shell is the same browser without its windows, and opens a profile far sooner.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("ZSDA_CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
# Shorten it while you mend a test that waits in vain.
PATIENCE_MS = int(os.environ.get("ZSDA_PATIENCE_MS", 240_000))

# A run of 240 rows, for tests that look at the controls. Each mark adds to the cost of a redraw.
SMALL_RUN = "capls?data=smartwatch&target=1L&source=2L"

_SETTLED = """() => {
  const app = document.querySelector('[data-testid=stApp]');
  const all = document.querySelectorAll('.zsda-chart, .zsda-live');
  const charts = [...all].filter(chart => chart.clientWidth);
  const quiet = app?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[class*=st-key-address]')
    && !document.querySelector('[class*=st-key-stop-], [data-testid=stSkeleton]')
    && [...document.querySelectorAll('details')].every(fold => !fold.getAnimations().length)
    && !window.waiting
    && charts.every(chart => chart.dataset.draws);
  const now = performance.now(), draws = String(charts.map(chart => chart.dataset.draws));
  if (!quiet || draws !== window.lastDraws) window.quietSince = now;
  window.lastDraws = draws;
  return now - window.quietSince > 450;
}"""

_DRAWN = """() => {
  const all = document.querySelectorAll('.zsda-chart, .zsda-live');
  const charts = [...all].filter(chart => chart.clientWidth);
  const now = performance.now(), draws = String(charts.map(chart => chart.dataset.draws));
  const quiet = document.readyState === 'complete' && charts.every(chart => chart.dataset.draws);
  if (!quiet || draws !== window.lastDraws) window.quietSince = now;
  window.lastDraws = draws;
  return now - (window.quietSince ??= now) > 450;
}"""

# As one string, since Playwright is slow to pass many small values.
_TRACES = """plot => JSON.stringify(plot._fullData.map(trace => {
  const list = value => value?.length === undefined || typeof value === 'string'
    ? value : Array.from(value, item => ArrayBuffer.isView(item) ? [...item] : item);
  const { x, y, z, text, customdata, marker } = trace, symbol = list(marker?.symbol);
  return {
    uid: trace._input.uid, name: trace._input.name, type: trace.type,
    x: list(x), y: list(y), z: list(z), text: list(text), customdata: list(customdata),
    color: list(marker?.color), size: list(marker?.size),
    symbol: symbol?.map?.(each => each === '0' ? 0 : each) ?? symbol,
  };
}), (key, value) => value ?? null)"""


@contextmanager
def serve(script=ROOT / "app.py", options=(), command=None, port=0, stdout=None, **environment):
    """Start a server on a free loopback port. Yields its address and its process.

    It has an empty store of its own, unless it is given a ``ZSDA_STORE``. It ends by ``kill -9``.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    streamlit = [sys.executable, "-m", "streamlit", "run", script, *options, "--server.port"]
    with tempfile.TemporaryDirectory() as store:
        usual = {
            "STREAMLIT_SERVER_HEADLESS": "true",
            "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true",  # which may ask another host
            "ZSDA_STORE": store,
        }
        process = subprocess.Popen(
            [*(command or streamlit), str(port)],
            cwd=None if command else ROOT,
            env=os.environ | usual | environment,
            stdout=stdout or subprocess.DEVNULL,
        )
        url = f"http://127.0.0.1:{port}"
        try:
            while not _answers(url):
                assert process.poll() is None, "The server did not start."
                time.sleep(0.2)
            yield url, process
        finally:
            process.kill()
            process.wait()


def _answers(url):
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60).close()
    except urllib.error.HTTPError as error:
        error.close()
    except OSError:
        return False
    return True


@contextmanager
def chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*quiet, "--disable-quic", "--disable-gpu"]
        )


class Visit:
    """One visitor in a browser profile of their own. ``page`` is Playwright's."""

    def __init__(self, browser, url, size=(1366, 768), **options):
        self.url, self.errors, self.requests = url, [], []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **options
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self._new_page()

    def second_tab(self):
        other = copy.copy(self)
        other._new_page()
        return other

    def _new_page(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path=""):
        return self.start_opening(path).settle()

    def start_opening(self, path):
        """Without waiting for the page to run."""
        self.page.goto(path if path.startswith("http") else f"{self.url}/{path}")
        return self

    def settle(self):
        """Wait until the page has run, its jobs are done and its charts are drawn."""
        self.page.evaluate("window.quietSince = performance.now()")
        self.page.wait_for_function(_SETTLED, polling=120)
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        return self

    def reload(self):
        self.page.reload()
        return self.settle()

    def back(self):
        self.page.go_back()
        return self.settle()

    @property
    def address(self):
        return parse_qs(urlsplit(self.page.url).query, keep_blank_values=True)

    @property
    def caption(self):
        """What the player says of its position."""
        return self.page.locator(".zsda-player output").first.inner_text()

    def go(self, title):
        """Follow the navigation bar."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).first.click()
        return self.settle()

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        return self.settle()

    @property
    def stop_button(self):
        """The page's own. While a script runs, Streamlit's header has one too."""
        return self.page.get_by_test_id("stMain").get_by_role("button", name="Stop")

    def unfold(self, title):
        """Open an expander. While it grows, its buttons move from under a click."""
        self.page.locator("summary").filter(has_text=title).click()
        return self.settle()

    def toggle(self, setting):
        self.page.locator(f".st-key-set-{setting} label").first.click()
        return self.settle()

    def choose(self, setting, option):
        """Pick an option in the select box of a setting."""
        field = self.page.locator(f".st-key-set-{setting} input")
        field.click()
        field.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def slide(self, setting, key):
        """Press a key on the slider of a setting."""
        self.page.locator(f".st-key-set-{setting}").get_by_role("slider").press(key)
        return self.settle()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def chart(self, key):
        return self.page.locator(f".st-key-{key} .zsda-chart")

    def traces(self, key):
        """What a chart draws now, by each trace's uid, or else its name or its place."""
        drawn = json.loads(self.chart(key).locator(".plot").evaluate(_TRACES))
        return {trace["uid"] or trace["name"] or i: trace for i, trace in enumerate(drawn)}

    def pixel(self, key, x, y):
        """Where a chart's point (x, y) is on the screen."""
        self.chart(key).scroll_into_view_if_needed()
        return (
            self.chart(key)
            .locator(".plot")
            .evaluate(
                """(plot, [x, y]) => {
              const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
              const along = (axis, value) => axis._offset + axis.d2p(value);
              return [box.left + along(xaxis, x), box.top + along(yaxis, y)];
            }""",
                [x, y],
            )
        )

    def click_at(self, key, x, y):
        self.page.mouse.move(*self.pixel(key, x, y))
        self.page.wait_for_timeout(120)
        self.page.mouse.click(*self.pixel(key, x, y))
        return self.settle()

    def download(self, name, within=None):
        with self.page.expect_download() as started:
            (within or self.page).get_by_role("button", name=name).click()
        return Path(started.value.path())


class StaticVisit(Visit):
    """A visitor to pages with no Streamlit behind them. Charts are known by their place."""

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def settle(self):
        self.page.evaluate("window.quietSince = performance.now()")
        self.page.wait_for_function(_DRAWN, polling=120)
        return self

    @property
    def text(self):
        return self.page.locator("body").inner_text()

    def chart(self, key):
        return self.page.locator(".zsda-chart").filter(visible=True).nth(key)


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        pass


@contextmanager
def serve_files(folder):
    """A plain static host on a free loopback port. Yields its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()
