"""Fixtures that every test may use, and the rule that CI allows no skipped test."""

import copy
import functools
import gc
import os
import runpy
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

# On a busy machine BLAS's threads spin against each other, and the tests take three times as long.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# What the tests' child processes do at their start, this one does now.
STARTUP = ROOT / "tests" / "startup"
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.getenv("PYTHONPATH")]))
runpy.run_path(str(STARTUP / "sitecustomize.py"))

# A worker runs a whole group, so that its tests share what a server or the app's cache has
# computed. Any other file is a group of its own. These take longest, so they start first.
GROUPS = {
    "subspace-pages": (
        "browser/test_restart",  # while the server has nothing to lose
        "browser/test_capls",
        "browser/test_classroom",
        "browser/test_nothing_lost",
        "browser/test_subspace",
        "browser/test_unseen",
    ),
    "site-and-lessons": ("app/", "browser/test_site"),
    "other-pages": ("browser/",),
    "built-in": ("datasets/test_built_in",),
    "notebooks": ("test_notebooks",),
    "workers": ("reproduce/test_runner", "experiments/test_own_methods"),
    "paper-sized": ("latent/test_estimators", "subspace/test_office31", "subspace/test_paper"),
}

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


def file_of(test):
    return test.nodeid.partition("::")[0].removeprefix("tests/")


def group_of(test):
    file = file_of(test)
    return next((name for name, starts in GROUPS.items() if file.startswith(starts)), file)


def place_of(test):
    starts = [start for group in GROUPS.values() for start in group]
    return next(
        (i for i, start in enumerate(starts) if file_of(test).startswith(start)), len(starts)
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not hasattr(config, "workerinput"):
        return
    items.sort(key=place_of)
    for test in items:
        test.add_marker(pytest.mark.xdist_group(group_of(test)))


def pytest_collection_finish():
    """The imported modules stay to the end, so the garbage collector need not look at them."""
    gc.freeze()


def pytest_runtest_setup(item):
    """Other tests give way to the browser's, whose pages redraw for as long as their jobs take."""
    is_worker = hasattr(item.config, "workerinput")
    if is_worker and hasattr(os, "nice") and not group_of(item).endswith("-pages"):
        niceness = os.nice(0)  # os.nice adds to it, and returns the result
        os.nice(max(10 - niceness, 0))


@pytest.fixture(scope="session")
def test_data():
    """The folder of real benchmark data, which is not part of the repository."""
    folder = Path(os.environ.get("ZSDA_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("No benchmark data: set ZSDA_TEST_DATA to their folder.")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the user's own download cache out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZSDA_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def built_in_sets_made_once():
    """Each test gets a copy of its own, so that none can spoil a set for the next."""
    from zsda_core.datasets.builtin import BUILT_IN

    def copies_of(make):
        once = functools.cache(make)
        return lambda: copy.deepcopy(once())

    with pytest.MonkeyPatch.context() as patch:
        for name, make in BUILT_IN.items():
            patch.setitem(BUILT_IN, name, copies_of(make))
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
