"""The scripts that each release wrote for its users."""

import io

import pandas as pd
import pytest

from tests.release.stored import FIRST, SECOND, assert_same_csv, read_json

FIRST_PRINTED = read_json(FIRST / "scripts" / "printed.json")
SECOND_PRINTED = read_json(SECOND / "scripts" / "printed.json")


@pytest.fixture
def run(monkeypatch):
    """``run(release, name)`` gives what that script prints.

    The first release left its table's columns ``unscaled``, so their offsets swayed its results.
    """

    def run_script(release, name, unscaled=False):
        monkeypatch.chdir(release / "scripts")
        script, printed = (release / "scripts" / f"{name}.txt").read_text(), []
        if unscaled:
            script = script.replace("seed=0", "seed=0, preprocessing='none'")
        exec(script, {"print": printed.append})
        return printed

    return run_script


@pytest.mark.parametrize("name", sorted(SECOND_PRINTED.keys() - {"network"}))
def test_a_script_of_the_second_release_prints_what_it_did(name, run):
    for found, expected in zip(run(SECOND, name), SECOND_PRINTED[name], strict=True):
        if isinstance(expected, str):
            assert_same_csv(found, expected, tolerance=1e-3)
        else:
            assert found == pytest.approx(expected, rel=1e-3)


def test_a_script_of_the_second_release_trains_the_latent_model_as_well_as_it_did(run):
    """Its training starts otherwise since."""
    (found,), (expected,) = run(SECOND, "network"), SECOND_PRINTED["network"]
    assert found.keys() == expected.keys()
    assert all(found[name] >= expected[name] for name in expected)


@pytest.mark.parametrize("name", ["capls", "zero-shot"])
def test_a_script_of_the_first_release_prints_the_same_scores(name, run):
    assert run(FIRST, name) == [pytest.approx(line) for line in FIRST_PRINTED[name]]


def test_a_branch_of_the_first_release_differs_only_by_the_scaling_of_its_columns(run):
    expected = FIRST_PRINTED["branch"]
    assert run(FIRST, "branch", unscaled=True) == expected
    assert run(FIRST, "branch") == [pytest.approx(line, abs=1.01 / 24) for line in expected]


def test_a_script_of_the_first_release_prints_the_same_predictions(run):
    (expected,) = FIRST_PRINTED["unlabelled"]
    assert_same_csv(*run(FIRST, "unlabelled", unscaled=True), expected, tolerance=1e-6)
    texts = (*run(FIRST, "unlabelled"), expected)
    scaled, released = (pd.read_csv(io.StringIO(text)) for text in texts)
    assert (scaled["predicted"] != released["predicted"]).sum() <= 1


def test_a_script_of_the_first_release_trains_a_network_as_well_as_it_did(run):
    """Networks are trained otherwise since, so two of the 24 rows may differ."""
    assert run(FIRST, "latent") == [pytest.approx(FIRST_PRINTED["latent"][0], abs=0.09)]
