import pytest

from tests import driver


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        pytest.skip("No browser: install Chromium, or set ZSDA_CHROMIUM to its program.")
    with driver.chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(browser, private_cache):
    with driver.serve() as (url, _):
        yield url


@pytest.fixture
def visit(browser, server):
    """``visit(path)`` opens a page as a new visitor, who must meet no error and no other host.

    Marks do not glide unless a test asks, since painting that without a GPU takes a whole core.
    """
    visits = []

    def start(path="", url=server, reduced_motion="reduce", **options):
        visits.append(driver.Visit(browser, url, reduced_motion=reduced_motion, **options))
        return visits[-1].open(path)

    yield start
    for done in visits:
        done.context.close()
        assert done.errors == []
        assert [u for u in done.requests if not u.startswith((done.url, "blob:", "data:"))] == []


@pytest.fixture
def static(browser):
    """``static(url, path)`` opens a page with no server. It too may ask for nothing outside."""
    visits = []

    def start(url, path):
        visits.append(driver.StaticVisit(browser, url, reduced_motion="reduce"))
        return visits[-1].open(path)

    yield start
    for done in visits:
        done.context.close()
        assert done.errors == []
        assert [u for u in done.requests if not u.startswith((done.url, "blob:", "data:"))] == []
