import numpy as np
import pytest
from scipy import stats

from zsda_core import DomainDataset, evaluate, fit_method, load_dataset, make_estimator
from zsda_core.datasets.synthetic import shifted_family
from zsda_core.experiments.few_labels import label_curve, set_aside
from zsda_core.latent import given_labels
from zsda_core.latent.posterior import Posterior
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes


@pytest.fixture(scope="module")
def offsets():
    """Twelve sites with the same rows, whose labels differ by an offset."""
    rng = np.random.default_rng(0)
    X, site = rng.normal(size=(720, 3)), np.repeat(range(12), 60)
    y = X[:, 0] + np.linspace(-5, 5, 12)[site] + rng.normal(0, 0.2, 720)
    data = DomainDataset(X, y, site)
    return data, fit_method("latent-mixed", data, "1")


@pytest.fixture(scope="module")
def rules():
    data = shifted_family("blobs", "label rule", 1.0, 0.3, 5)
    return data, fit_method("latent-mixed", data, "2")


def test_it_adapts_to_new_speakers_from_their_rows():
    data = load_dataset("vowels")
    targets = sorted(data.domain_names)[1::4]
    mixed, plain = (
        evaluate(fit_method(name, data, targets), data, targets).score
        for name in ("latent-mixed", "baseline-mixed")
    )
    assert mixed > plain + 0.07


def test_with_few_sources_and_no_label_it_is_its_own_network_without_z(rules):
    data, model = rules
    X = data.X[data.rows("2")]
    expected = fit_method("baseline-mixed", data, "2").predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-4)
    np.testing.assert_allclose(model.adapt(X).predict_proba(X), expected, atol=1e-4)


def test_rows_that_say_nothing_leave_the_posterior_as_wide_as_the_sources(offsets):
    data, model = offsets
    posterior, sources = model.posterior(data.X[data.rows("1")]), model.source_posterior_
    np.testing.assert_allclose(posterior.mean, sources.mean.mean(axis=0), atol=1e-5)
    assert (posterior.std >= sources.mean.std(axis=0) - 1e-5).all()


def test_a_few_labels_find_an_offset_and_narrow_the_posterior(offsets):
    data, model = offsets
    curve = label_curve(model, data, "1", [0, 5])
    without, given = (found.score for found in curve.found)
    assert without > 3 and given < 0.8
    assert curve.posteriors[1].std.prod() < curve.posteriors[0].std.prod() / 2
    assert not np.isin(curve.found[1].rows, set_aside(data, "1", 5)).any()


def test_labels_solve_a_changed_rule_that_the_plain_rival_cannot(rules):
    data, model = rules
    rival = fit_method("baseline-mixed", data, "2")
    ours, theirs = (
        np.mean([label_curve(m, data, "2", [10], seed).found[0].score for seed in range(5)])
        for m in (model, rival)
    )
    assert ours > 0.85 > theirs


@pytest.mark.parametrize("method", ["latent", "latent-film", "latent-mixed"])
@pytest.mark.parametrize("classes", [[0, 1], ["no", "yes"], [-1, 1]])
def test_masked_labels_change_nothing_and_given_ones_train_nothing(method, classes):
    family = shifted_family("blobs", "rotation", 1.0, 0.1, 3)
    data = DomainDataset(family.X, np.array(classes)[family.y], family.domain)
    model = fit_method(method, data, "2", max_epochs=2)
    X, y, codes = data.pack("2")
    X, masked, before = X[codes < 0], y[codes < 0], model_to_bytes(model)
    np.testing.assert_array_equal(model.adapt(X, masked).predict_proba(X), model.predict_proba(X))
    np.testing.assert_array_equal(model.posterior(X, masked).std, model.posterior(X).std)

    masked[:3] = data.y[data.rows("2")][:3]
    moved = model.posterior(X, masked).mean
    assert not np.array_equal(moved, model.posterior(X).mean)
    np.testing.assert_allclose(model.posterior(X[::-1], masked[::-1]).mean, moved, atol=1e-4)
    assert model_to_bytes(model) == before


def test_labels_that_do_not_fit_are_refused(rules, offsets):
    X = rules[0].X[:3]
    with pytest.raises(ValueError, match="one label per row"):
        rules[1].adapt(X, [0])
    with pytest.raises(ValueError, match="7, a class that the sources lack"):
        rules[1].adapt(X, [0, 7, -1])
    with pytest.raises(ValueError, match="finite numbers"):
        offsets[1].adapt(offsets[0].X[:2], ["high", None])


@pytest.mark.parametrize("noise", [2.0, 0.3, 0.01])
def test_the_sampler_finds_a_known_posterior_far_from_its_prior(noise):
    seen = np.array([3.0, -2.0])
    posterior, draws, log_evidence = given_labels.with_labels(
        Posterior(np.zeros(2), np.ones(2)), lambda z: stats.norm.logpdf(seen, z, noise).sum(axis=1)
    )
    mean, std = seen / (1 + noise**2), noise / np.sqrt(1 + noise**2)
    np.testing.assert_allclose([posterior.mean, draws.mean(axis=0)], [mean, mean], atol=std / 3)
    np.testing.assert_allclose(posterior.std, std, rtol=0.25)
    exact = stats.norm.logpdf(seen, 0, np.sqrt(1 + noise**2)).sum()
    assert log_evidence == pytest.approx(exact, abs=0.3)


def test_a_saved_model_adapts_alike(offsets):
    data, model = offsets
    X, y = data.X[:20], np.where(np.arange(20) < 3, data.y[:20], np.nan)
    loaded = model_from_bytes(model_to_bytes(model))
    np.testing.assert_array_equal(loaded.adapt(X, y).predict(X), model.adapt(X, y).predict(X))


def test_the_regressor_adapts_to_float32_rows_and_labels():
    X, site = np.random.default_rng(0).random((120, 2), np.float32), np.repeat([0, 1, 2], 40)
    y = (X[:, 0] + site).astype(np.float32)
    model = make_estimator("latent-mixed", "regression", max_epochs=2).fit(X, y, site)
    single, double = (
        model.adapt(rows[:5], y[:5]).predict(rows) for rows in (X, X.astype(np.float64))
    )
    np.testing.assert_allclose(single, double, atol=1e-3)
