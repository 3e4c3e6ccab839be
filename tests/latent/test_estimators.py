"""What is particular to the latent domain models."""

import gzip
import pickle

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError

from zsda_core import DomainDataset, LatentDomainClassifier, LatentDomainRegressor, load_dataset
from zsda_core.datasets.synthetic import drifting_curves, turning_moons
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.nn import devices


@pytest.fixture(scope="module")
def moons():
    return turning_moons()


@pytest.fixture(scope="module")
def classifier(moons):
    return fit_method("latent", moons, ["90", "270"])


@pytest.fixture(scope="module", params=["head", "film"])
def conditioning(request):
    return request.param


@pytest.fixture(scope="module", params=[LatentDomainClassifier, LatentDomainRegressor])
def model(request, conditioning, moons):
    unfitted = request.param(conditioning=conditioning, n_hidden=12, max_epochs=8, random_state=0)
    return unfitted.fit(*moons.pack("90"))


@pytest.fixture
def X(moons):
    return moons.X[moons.rows("90")]


def outputs(predictor, X, **arguments):
    return getattr(predictor, "predict_proba", predictor.predict)(X, **arguments)


def test_defaults_clearly_beat_the_baseline_on_turning_moons(classifier, moons):
    baseline = fit_method("baseline", moons, ["90", "270"])
    assert evaluate(classifier, moons, ["90", "270"]).score > 0.95
    assert evaluate(baseline, moons, ["90", "270"]).score < 0.85


def test_defaults_clearly_beat_the_baseline_on_drifting_curves():
    curves, unseen = drifting_curves(), ["-0.7", "0.5"]
    ours, pooled = (
        evaluate(fit_method(method, curves, unseen), curves, unseen).score
        for method in ("latent", "baseline")
    )
    assert ours < 0.4 * pooled


def test_one_mnist_r_angle(test_data):
    with gzip.open(test_data / "mnist-r" / "MNIST_6rot.pkl.gz") as file:
        X, y = zip(*pickle.load(file, encoding="latin1"), strict=True)
    data = DomainDataset(
        np.vstack(X), np.concatenate(y).astype(int), np.repeat(np.arange(0, 90, 15), 1000)
    )
    model, baseline = (fit_method(method, data, "75") for method in ("latent", "baseline"))
    assert evaluate(model, data, "75").score > max(
        0.77, evaluate(baseline, data, "75").score + 0.02
    )
    means = np.array([model.posterior(rows).mean for rows in X])
    means -= means.mean(axis=0)
    steps = np.diff(means @ np.linalg.svd(means)[2][0])
    assert (steps > 0).all() or (steps < 0).all()


def test_the_map_starts_on_the_plane_in_which_the_sources_differ_most():
    """The first epochs fix the layout, and a start along random directions may fold it."""
    X, y, domain = load_dataset("rotated-digits").pack(sources=["0", "15", "45", "75"])
    model = LatentDomainClassifier(max_epochs=0, random_state=0).fit(X, y, domain)
    eta = model.module_.eta(torch.tensor(X).float()).numpy()
    principal = PCA(2).fit_transform([eta[domain == d].mean(axis=0) for d in np.unique(domain)])
    means = model.source_posterior_.mean
    for axis in (0, 1):
        assert abs(np.corrcoef(means[:, axis], principal[:, axis])[0, 1]) > 0.999
    np.testing.assert_allclose(means.mean(axis=0), 0, atol=1e-4)
    np.testing.assert_allclose(model.module_.eta.layers[0].centre, X.mean(axis=0), atol=1e-5)


@pytest.mark.parametrize(("conditioning", "width"), [("head", np.e), ("film", 1)])
def test_posteriors_start_wider_than_the_prior_except_under_film(moons, conditioning, width):
    model = LatentDomainClassifier(conditioning=conditioning, max_epochs=0).fit(*moons.pack())
    np.testing.assert_allclose(model.source_posterior_.std, width, rtol=1e-5)


def test_swapping_two_domains_vectors_changes_the_predictions(classifier, moons):
    for own, other in (("90", "270"), ("270", "90")):
        X, y = moons.X[moons.rows(own)], moons.y[moons.rows(own)]
        fitting, swapped = (
            classifier.at(classifier.posterior(moons.X[moons.rows(name)]).mean).predict(X)
            for name in (own, other)
        )
        assert np.mean(fitting == y) > np.mean(swapped == y) + 0.3


def test_training_reports_every_epoch(classifier):
    first, last = classifier.history_[0], classifier.history_[-1]
    assert (first.number, last.number) == (0, 300)
    assert first.log_likelihood < -np.log(2) + 0.1  # no better than a coin
    assert max(each.log_likelihood for each in classifier.history_[-10:]) > -0.1
    assert last.means.shape == last.stds.shape == (22, 2)
    kl = (last.means**2 + last.stds**2 - 1 - np.log(last.stds**2)).sum(axis=1) / 2
    assert last.kl == pytest.approx(kl.mean())


def test_predict_is_adapt_then_predict(model, X):
    adapted = model.adapt(X)
    np.testing.assert_array_equal(model.predict(X), adapted.predict(X))
    np.testing.assert_array_equal(outputs(model, X), outputs(adapted, X))
    np.testing.assert_allclose(outputs(adapted, X[7:8]), outputs(model, X)[7:8], atol=1e-6)


def test_prediction_averages_ten_draws_around_the_mean(model, X):
    adapted = model.adapt(X)
    assert len(np.unique(adapted.points, axis=0)) == 10
    np.testing.assert_allclose(adapted.points.mean(axis=0), model.posterior(X).mean)
    each = [outputs(model.at(z), X) for z in adapted.points]
    np.testing.assert_allclose(outputs(model, X), np.mean(each, axis=0), atol=1e-6)


def test_the_order_of_rows_does_not_matter(model, X):
    order = np.random.default_rng(0).permutation(len(X))
    np.testing.assert_allclose(outputs(model, X[order]), outputs(model, X)[order], atol=1e-6)


def test_interleaved_domains_are_predicted_each_as_a_set(model, moons):
    codes = np.resize([5, -2, 5, 0], 600)
    together = outputs(model, moons.X[:600], sample_domain=codes)
    for code in (5, -2, 0):
        alone = outputs(model, moons.X[:600][codes == code])
        np.testing.assert_array_equal(together[codes == code], alone)


def test_a_long_table_is_still_one_set(model, X, monkeypatch):
    whole = outputs(model, X)
    monkeypatch.setattr(devices, "ROWS_AT_ONCE", 30)
    np.testing.assert_allclose(outputs(model, X), whole, atol=1e-6)


def test_predict_at_is_at_for_each_point(model, X):
    Z = np.array([[0, 0], [2, -1], [-3, 0.5]])
    each = [model.at(z).predict(X) for z in Z]
    np.testing.assert_allclose(model.predict_at(X, Z), each, atol=1e-6)
    if hasattr(model, "predict_proba"):
        each = [model.at(z).predict_proba(X) for z in Z]
        np.testing.assert_allclose(model.predict_at(X, Z, proba=True), each, atol=1e-6)
    else:
        with pytest.raises(ValueError, match="no probabilities"):
            model.predict_at(X, Z, proba=True)


def test_posteriors_of_sources_and_of_subsets_are_those_of_their_rows(model, moons, X):
    subsets = np.random.default_rng(0).integers(len(X), size=(3, 10))
    sources = [moons.X[moons.rows(moons.domain_names[int(code)])] for code in model.source_domains_]
    for found, sets in [
        (model.subset_posteriors(X, subsets), X[subsets]),
        (model.source_posterior_, sources),
    ]:
        np.testing.assert_allclose(found.mean, [model.posterior(s).mean for s in sets], atol=1e-5)
        np.testing.assert_allclose(found.std, [model.posterior(s).std for s in sets], atol=1e-5)


def test_the_validation_score_is_that_of_each_domains_own_vector(conditioning):
    rng = np.random.default_rng(0)
    domain = rng.permutation(np.repeat(np.arange(6), [1, 3, 60, 9, 30, 64]))
    X, y = rng.normal(size=(len(domain), 3)) + domain[:, None], rng.normal(domain, 1)
    model = LatentDomainRegressor(conditioning=conditioning, max_epochs=5, random_state=0)
    held = model._prepare(X, y, domain, None, None)[1].held_back
    by_vector = model.fit(X, y, domain).predict_at(X, model.source_posterior_.mean)
    errors = (by_vector[domain, np.arange(len(X))] - y)[held]
    assert model.validation_score_ == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-4)


def test_snapshots_outlive_further_training_and_refits(moons, X):
    model = LatentDomainClassifier(max_epochs=6, n_hidden=12, random_state=0)
    epochs = model.iter_fit(*moons.pack("90"))
    next(epochs)
    snapshots = [model.adapt(X), model.at([1, -1]), model.latest()]
    before = [snapshot.predict_proba(X) for snapshot in snapshots]
    assert len(list(epochs)) == 6
    assert not np.allclose(model.predict_proba(X), before[0])
    model.set_params(n_latent=3).fit(np.c_[X, X], np.resize(["a", "b", "c"], len(X)))
    for snapshot, expected in zip(snapshots, before, strict=True):
        np.testing.assert_array_equal(snapshot.predict_proba(X), expected)
        assert snapshot.classes_.tolist() == [0, 1]


def test_one_latent_dimension_and_one_source(moons):
    X, y, domain = moons.pack(sources="0")
    model = LatentDomainClassifier(n_latent=1, max_epochs=80, random_state=0).fit(X, y, domain)
    assert model.posterior(X).mean.shape == (1,)
    assert model.source_posterior_.std.shape == (1, 1)
    assert model.score(X, y) > 0.9


def test_hundreds_of_unequal_domains_with_opposite_rules():
    rng = np.random.default_rng(0)
    domain = np.repeat(np.arange(-20, 300), rng.integers(1, 60, 320))
    side = np.where(domain % 2, 1, -1)
    X = rng.normal(size=(len(domain), 2))
    y = X[:, 0] * side > 0
    X[:, 1] += 0.6 * side
    model = LatentDomainClassifier(max_epochs=30, random_state=0).fit(X, y, domain)
    unseen = domain < 0
    assert model.score(X[unseen], y[unseen], sample_domain=domain[unseen]) > 0.92
    assert model.source_posterior_.mean.shape == (300, 2)


def test_the_targets_unit_does_not_matter_unless_scaling_is_off(moons, X):
    rows, y, domain = moons.pack()
    model = LatentDomainRegressor(max_epochs=3, random_state=0)
    plain, rmse = model.fit(rows, y, domain).predict(X), model.validation_score_
    large = 1e9 + 1e4 * y
    np.testing.assert_allclose(model.fit(rows, large, domain).predict(X), 1e9 + 1e4 * plain)
    assert model.validation_score_ == pytest.approx(1e4 * rmse)
    assert model.set_params(scale_targets=False).fit(rows, large, domain).predict(X).max() < 1e3


def test_rows_far_from_all_sources_still_get_a_finite_answer(model, X):
    assert np.isfinite(outputs(model, X * 1e6)).all()
    assert (model.posterior(X * 1e6).std > 0).all()


def test_bad_points_and_subsets_are_named(classifier, X):
    for z in ([1], [1, 2, 3], [[1, 2]], [np.nan, 0], 1.0):
        with pytest.raises(ValueError, match="2 finite numbers"):
            classifier.at(z)
    for subsets in ([1, 2], [[0.5]], [[len(X)]], [[-1]], np.empty((2, 0), dtype=int)):
        with pytest.raises(ValueError, match="row numbers"):
            classifier.subset_posteriors(X, subsets)
    for method in ("posterior", "adapt", "at"):
        with pytest.raises(NotFittedError):
            getattr(LatentDomainClassifier(), method)(X)
