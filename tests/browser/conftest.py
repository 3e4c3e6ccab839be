from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests import driver

# The pages here live for seconds, so V8's usual efforts in the background cost more than they save.
V8_FLAGS = [
    "--max-opt=2",
    "--invocation-count-for-maglev=5000",
    "--no-maglev-inlining",
    "--no-enable-lazy-source-positions",
    "--no-flush-bytecode",
    "--single-threaded",
    "--initial-old-space-size=400",
    "--min-semi-space-size=32",
]
# Painting with no GPU is slow. So marks glide only if a test asks, and the pixels are coarse.
PLAIN = {"reduced_motion": "reduce", "device_scale_factor": 0.5}

# Holds back each message from the server, as a busy one would, by a cookie's milliseconds.
LATE_REPLIES = r"""
const delay = location.host && Number(document.cookie.match(/delay=(\d+)/)?.[1]);
window.waiting = 0;
if (delay) window.WebSocket = class extends WebSocket {
  constructor(...details) {
    super(...details);
    const late = new WeakSet();
    super.addEventListener('message', event => {
      if (late.has(event)) return;
      event.stopImmediatePropagation();
      const copy = new MessageEvent('message', { data: event.data });
      late.add(copy);
      window.waiting += 1;
      setTimeout(() => { window.waiting -= 1; this.dispatchEvent(copy); }, delay);
    });
  }
};"""


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        pytest.skip("No browser: install Chromium, or set ZSDA_CHROMIUM to its program.")
    with driver.chromium(f"--js-flags={' '.join(V8_FLAGS)}") as started:
        yield started


class Server:
    """The app, at an address that a restart keeps."""

    def __init__(self):
        self.running = ExitStack()
        self.url, _ = self.running.enter_context(driver.serve())

    def close(self):
        self.running.close()

    def restart(self):
        self.close()
        self.running.enter_context(driver.serve(port=urlsplit(self.url).port))


@pytest.fixture(scope="session")
def server(browser, private_cache):
    with pytest.MonkeyPatch.context() as patch:
        # Pages look for news of their jobs less often, since each look takes from the job.
        patch.setenv("ZSDA_POLL_SECONDS", "3")
        with closing(Server()) as started:
            yield started


@pytest.fixture(scope="session")
def idle_tabs():
    """Visits that are over. A fresh tab would compile Streamlit and Plotly all over again."""
    return []


def new_tab(browser):
    visitor = driver.Visit(browser, "", **PLAIN)
    visitor.context.add_init_script(LATE_REPLIES)
    return visitor


def assert_went_well(visits):
    for done in visits:
        assert done.errors == []
        assert [u for u in done.requests if not u.startswith((done.url, "blob:", "data:"))] == []


@pytest.fixture
def visit(browser, server, idle_tabs):
    """``visit(path)`` opens a page as a new visitor, who must meet no error and no other host.

    The server's replies reach them ``delay`` milliseconds late. With ``wait=False``, the test goes
    on before the page has run.
    """
    visits = []

    def start(path="", url=server.url, delay=0, wait=True, **media):
        visitor = idle_tabs.pop() if idle_tabs else new_tab(browser)
        visitor.page.emulate_media(**{"color_scheme": "light", "reduced_motion": "reduce"} | media)
        visitor.context.add_cookies([{"name": "delay", "value": str(delay), "url": url}])
        visitor.url = url
        visitor.errors.clear()
        visitor.requests.clear()
        visits.append(visitor)
        return visitor.open(path) if wait else visitor.start_opening(path)

    yield start
    blank = f"{server.url}/_stcore/health"
    for done in reversed(visits):
        done.leave(blank)
        done.requests.remove(blank)
        idle_tabs.append(done)
    assert_went_well(visits)


@pytest.fixture
def static(browser):
    """``static(url, path)`` opens a page with no server. It too may ask for nothing outside."""
    visits = []

    def start(url, path):
        visits.append(driver.StaticVisit(browser, url, **PLAIN))
        return visits[-1].open(path)

    yield start
    for done in visits:
        done.context.close()
    assert_went_well(visits)
