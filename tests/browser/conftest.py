from collections import defaultdict

import pytest

from tests import driver

# The pages here live for seconds, so V8's usual efforts in the background cost more than they save.
V8_FLAGS = [
    "--max-opt=2",
    "--no-enable-lazy-source-positions",
    "--no-flush-bytecode",
    "--single-threaded-gc",
    "--min-semi-space-size=32",
]
# Painting with no GPU is slow. So marks glide only if a test asks, and the pixels are coarse.
PLAIN = {"reduced_motion": "reduce", "device_scale_factor": 0.5}


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        pytest.skip("No browser: install Chromium, or set ZSDA_CHROMIUM to its program.")
    with driver.chromium(f"--js-flags={' '.join(V8_FLAGS)}") as started:
        yield started


@pytest.fixture(scope="session")
def server(browser, private_cache):
    """Its pages look for news of their jobs less often, since each look takes from the job."""
    with driver.serve(ZSDA_POLL_SECONDS="1.8") as (url, _):
        yield url


@pytest.fixture(scope="session")
def idle_tabs():
    """Visits that are over, by their delay. A fresh tab would compile Plotly all over again."""
    return defaultdict(list)


def assert_went_well(visits):
    for done in visits:
        assert done.errors == []
        assert [u for u in done.requests if not u.startswith((done.url, "blob:", "data:"))] == []


@pytest.fixture
def visit(browser, server, idle_tabs):
    """``visit(path)`` opens a page as a new visitor, who must meet no error and no other host."""
    visits = {}

    def start(path="", url=server, delay=0, color_scheme="light", reduced_motion="reduce"):
        idle = idle_tabs[delay]
        visitor = idle.pop() if idle else driver.Visit(browser, url, delay=delay, **PLAIN)
        visitor.page.emulate_media(color_scheme=color_scheme, reduced_motion=reduced_motion)
        visitor.url = url
        visitor.errors.clear()
        visitor.requests.clear()
        visits[visitor] = idle
        return visitor.open(path)

    yield start
    blank = f"{server}/_stcore/health"
    for done, idle in visits.items():
        done.leave(blank)
        done.requests.remove(blank)
        idle.append(done)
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
