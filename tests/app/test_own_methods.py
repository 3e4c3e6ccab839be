"""A registered method turns up on the pages that it suits, and on no other."""

import pytest
from skada import CORAL
from sklearn.linear_model import LogisticRegression
from torch import nn

from tests.app.odd_data import blobs
from zsda_core import CAPLS, LatentDomainClassifier, register_method


@pytest.fixture(autouse=True)
def registered():
    register_method("my-coral", CORAL(), baseline="slpp")
    register_method("my-capls", CAPLS(selection="global"))
    register_method("my-latent", LatentDomainClassifier(network=nn.LazyLinear(6), max_epochs=2))
    register_method("my-logistic", LogisticRegression(), sees="some labels", baseline="1nn")


def own_in(menu):
    return [name for name in menu.options if name.startswith("my-")]


def test_the_capls_page_offers_only_methods_with_steps(page):
    shown = page("capls", blobs(), variant="my-capls", steps="2")
    assert own_in(shown.test.selectbox("set-variant")) == ["my-capls"]
    assert "projection" in shown.charts


def test_the_domain_vectors_page_trains_a_users_network(page):
    shown = page("vectors", blobs(), method="my-latent", **{"vectors-tab": "Take away"})
    assert own_in(shown.test.selectbox("set-method")) == ["my-latent"]
    assert shown.settings["epochs"] == ["2"]
    assert "Held-out accuracy" in shown.text


def test_the_unseen_page_scores_any_classifier(page):
    shown = page("unseen", blobs(), learner="my-logistic", **{"unseen-tab": "Take away"})
    assert own_in(shown.test.selectbox("set-learner")) == ["my-logistic"]
    assert "logistic |" in shown.text
    assert "The script fits it again" in shown.text


def test_compare_runs_a_skada_method(page):
    shown = page("compare", blobs(), view="Run your own", methods="my-coral", trials="1")
    next(button for button in shown.test.button if button.label == "Run").click()
    assert "Done: 1 of 1 fits" in shown.run().text
