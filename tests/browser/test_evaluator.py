"""The browser's evaluator gives what torch gives, on models with random weights."""

import numpy as np
import pytest
import torch
from torch import nn

from zsda_core import make_estimator
from zsda_core.figures.parts import as_json
from zsda_core.figures.weights import follows_z, reads_rows, stored_rows, weights_of
from zsda_core.views.web_files import source

TASKS = ["classification", "regression"]
CLOSE = {"rtol": 2e-4, "atol": 2e-5}


@pytest.fixture(scope="module")
def evaluate(browser):
    """``evaluate(expression, model, **values)``, where the script has ``model`` and ``v``."""
    page = browser.new_page()
    page.add_script_tag(content=source("matrix.js") + source("evaluator.js"))

    def run(expression, model, for_new_rows=True, **values):
        script = f"json => {{ const v = parseArrays(json), model = loadModel(v.weights); \
            return {expression}; }}"
        weights = weights_of(model, for_new_rows)
        return np.array(page.evaluate(script, as_json({"weights": weights, **values})))

    yield run
    page.close()


def random_model(method, task, **params):
    """Fitted for its scalings, and then shaken so that no weight is near its start or zero."""
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(90, 16)) * rng.uniform(0.5, 3, 16) + 2).astype(np.float32)
    y = rng.integers(3, size=90) if task == "classification" else 50 + 9 * rng.normal(size=90)
    model = make_estimator(method, task, max_epochs=1, min_updates=1, n_hidden=7, **params)
    model.set_params(random_state=0).fit(X, y, np.arange(90) % 3)
    for weight in model.module_.parameters():
        weight += torch.tensor(rng.normal(0, 0.15, weight.shape))
    return model, X[:23]


def expected(predictor, X):
    if hasattr(predictor, "predict_proba"):
        return predictor.predict_proba(X)
    return predictor.predict(X)[:, None]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("k", "preprocessing", "conditioning"),
    [(1, "l2", "head"), (2, "standardise", "head"), (5, "none", "head"), (3, "auto", "film")],
)
def test_the_posterior_and_the_prediction(evaluate, task, k, preprocessing, conditioning):
    params = {"n_latent": k, "preprocessing": preprocessing, "conditioning": conditioning}
    model, X = random_model("latent", task, **params)
    posterior = model.posterior(X)
    found = evaluate("Object.values(model.posterior(v.X))", model, X=X)
    np.testing.assert_allclose(found, [posterior.mean, posterior.std], **CLOSE)
    found = evaluate("model.predict(model.read(v.X), model.posterior(v.X)).toList()", model, X=X)
    np.testing.assert_allclose(found, expected(model, X), **CLOSE)


def own_module():
    return nn.Sequential(nn.Linear(16, 5), nn.Tanh())


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("latent", {"n_latent": 1}),
        ("latent", {"n_latent": 4, "conditioning": "film"}),
        ("latent", {"conditioning": "film", "network": "conv"}),
        ("latent", {"network": own_module()}),
        ("latent", {"conditioning": "film", "network": own_module()}),
        ("latent-mixed", {"n_latent": 1}),
        ("latent-mixed", {"n_latent": 3, "network": "deep"}),
    ],
)
def test_a_point_of_the_map(evaluate, task, method, params):
    model, X = random_model(method, task, **params)
    z = np.random.default_rng(1).normal(size=model.n_latent)
    stored = {"for_new_rows": False, "rows": stored_rows(model, X), "z": z}
    found = evaluate("model.at(v.rows, v.z).toList()", model, **stored)
    np.testing.assert_allclose(found, expected(model.at(z), X), **CLOSE)
    found = evaluate("Array.from(model.answers(v.rows, v.z))", model, **stored)
    np.testing.assert_allclose(found, model.at(z).predict(X), **CLOSE)
    if reads_rows(model):
        found = evaluate("model.read(v.X).toList()", model, X=X)
        np.testing.assert_allclose(found, stored["rows"], **CLOSE)


@pytest.mark.parametrize("task", TASKS)
def test_the_baseline(evaluate, task):
    model, X = random_model("baseline", task)
    found = evaluate("model.predict(model.read(v.X)).toList()", model, X=X)
    np.testing.assert_allclose(found, expected(model, X), **CLOSE)


def test_z_in_front_of_convolutions_is_beyond_the_browser():
    assert not follows_z(random_model("latent-mixed", "classification", network="conv")[0])
    assert follows_z(random_model("latent", "classification", network="conv")[0])
