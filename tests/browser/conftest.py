import re
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests import driver

# Holds back each message from the server, as a busy one would, by ``delay`` milliseconds.
LATE_REPLIES = """delay => {
  window.waiting = 0;
  window.WebSocket = class extends WebSocket {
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
  };
}"""


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        pytest.skip("No browser: install Chromium, or set ZSDA_CHROMIUM to its program.")
    with driver.chromium() as started:
        yield started


class Server:
    """The app, with an address and a store that a restart keeps. ``token`` is its owner's."""

    def __init__(self, folder):
        self.store, self._output = folder / "store", folder / "output.txt"
        self.running, self.url = ExitStack(), ""
        self.restart()

    def close(self):
        self.running.close()

    def restart(self):
        """After ``kill -9``."""
        self.close()
        with self._output.open("w") as output:
            port = urlsplit(self.url).port
            started = driver.serve(port=port, stdout=output, ZSDA_STORE=str(self.store))
            self.url, self.process = self.running.enter_context(started)
        self.token = re.search(r"token=(\w+)", self._output.read_text())[1]


@pytest.fixture(scope="session")
def server(browser, private_cache, tmp_path_factory):
    """One for each test process. So no test may count on its caches being empty, or full."""
    with closing(Server(tmp_path_factory.mktemp("server"))) as started:
        yield started


def close_and_check(visits):
    for done in visits:
        done.context.close()
    for done in visits:
        assert done.errors == []
        assert [u for u in done.requests if not u.startswith((done.url, "blob:", "data:"))] == []


@pytest.fixture
def visit(browser, server):
    """``visit(path)`` opens a page as a new visitor, who must meet no error and no other host.

    The server's replies reach them ``delay`` milliseconds late. With ``wait=False``, the test goes
    on before the page has run. Marks jump to their places, unless ``media`` lets them glide.
    """
    visits = []

    def start(path="", url=server.url, delay=0, wait=True, **media):
        visitor = driver.Visit(browser, url, **{"reduced_motion": "reduce"} | media)
        visits.append(visitor)
        if delay:
            visitor.context.add_init_script(f"({LATE_REPLIES})({delay})")
        return visitor.open(path) if wait else visitor.start_opening(path)

    yield start
    close_and_check(visits)


@pytest.fixture
def static(browser):
    """``static(url, path)`` opens a page with no server. It too may ask for nothing outside."""
    visits = []

    def start(url, path):
        visits.append(driver.StaticVisit(browser, url, reduced_motion="reduce"))
        return visits[-1].open(path)

    yield start
    close_and_check(visits)
