"""Fixtures that every test may use, and the rule that CI allows no skipped test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

# There is a test process for each core, so BLAS's threads would only spin against each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Any test on the real benchmark data counts as slow."""
    for test in items:
        if "test_data" in test.fixturenames:
            test.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def test_data():
    """The folder of real benchmark data, which is not part of the repository."""
    folder = Path(os.environ.get("ZSDA_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("No benchmark data: set ZSDA_TEST_DATA to their folder.")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the user's own download cache and kept work out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZSDA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ZSDA_STORE", str(tmp_path_factory.mktemp("store")))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if os.environ.get("ZSDA_NO_SKIP") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def forget_own_methods():
    """A method that one test registers would compete in a later test's advice."""
    from zsda_core.registry import METHODS

    before = dict(METHODS)
    yield
    METHODS.clear()
    METHODS.update(before)
