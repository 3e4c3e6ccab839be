from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from zsda_core import CAPLS, load_dataset
from zsda_core.datasets.downloads import read_download
from zsda_core.experiments import warning
from zsda_core.experiments.run import evaluate, fit_method


@pytest.fixture(scope="module")
def digits():
    return load_dataset("rotated-digits")


def test_the_signs_of_a_known_history():
    X = np.tile(np.eye(4), (2, 1))
    model = CAPLS(n_iter=2).fit(X, [0, 1, 2, 3] * 2, [0] * 4 + [-1] * 4)
    assert warning.capls_signs(model) == pytest.approx({"flipped": 0, "collapse": 0})
    for number, labels in [(1, [1, 1, 2, 3]), (2, [0, 0, 2, 2])]:
        model.steps_[number] = replace(model.steps_[number], pseudo_indices=np.array(labels))
    assert warning.capls_signs(model) == pytest.approx({"flipped": 0.75, "collapse": 0.5})
    assert warning.capls_warning(model).startswith("By step 2, 75% of the target rows")


@pytest.mark.parametrize(("target", "warns"), [("15", False), ("45", True)])
def test_it_warns_of_a_turn_too_far(digits, target, warns):
    model = fit_method("capls", digits, target, "0", n_components=16)
    assert (warning.capls_warning(model) is not None) == warns


def test_flipping_tells_surf_from_deep_features(test_data):
    surf = read_download("office-caltech-surf", test_data)
    deep = load_dataset(test_data / "office-features" / "office-caltech-dinov2.npz")
    cases = []
    for data in (surf, deep):
        model = fit_method("capls", data, "amazon", "dslr")
        cases.append(
            {"accuracy": evaluate(model, data, "amazon").score, **warning.capls_signs(model)}
        )
    assert warning.separation(pd.DataFrame(cases)).loc["flipped"].tolist() == [1, 1, 1, 1, 0]


def test_latent_signs_at_and_beyond_a_source(digits):
    model = fit_method("latent", digits, sources=["0", "15", "30"], max_epochs=20)
    source, beyond = (warning.latent_signs(model, digits.X[digits.rows(a)]) for a in (15, 75))
    assert source["distance"] == pytest.approx(0, abs=1e-3)
    assert beyond["distance"] > 0.01
    assert beyond["doubt"] > source["doubt"]


def test_separation_leaves_out_the_middling_cases():
    cases = pd.DataFrame(
        {
            "accuracy": [0.2, 0.4, 0.6, 0.8, 0.9],
            "flipped": [0.6, 0.2, 0.9, 0.25, 0.1],
            "collapse": [0.0, 0.0, 0.0, 0.1, 0.1],
        }
    )
    table = warning.separation(cases)
    assert table.loc["flipped"].tolist() == [0.75, 2, 1, 2, 0]
    assert table.loc["collapse", "auc"] == 0
    assert warning.separation(cases.drop(columns="flipped"))["failures_warned"].isna().all()
    with pytest.raises(ValueError, match="both failures"):
        warning.separation(cases[2:])
