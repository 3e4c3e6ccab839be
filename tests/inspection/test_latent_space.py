import numpy as np
import pytest
from scipy.stats import special_ortho_group

from tests.oversized import dataset
from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.figures.domain_map import DomainMap
from zsda_core.inspection import latent_space, probes, refits
from zsda_core.inspection.latent_space import Plane
from zsda_core.latent.collapse import collapse_warning
from zsda_core.latent.posterior import Posterior
from zsda_core.metrics import ACCURACY


@pytest.fixture(scope="module")
def data():
    return load_dataset("turning-moons")


@pytest.fixture(scope="module")
def model(data):
    return fit_method("latent", data, "45", max_epochs=80)


@pytest.mark.parametrize("coordinates", [None, (1, 3)])
def test_contours_hold_the_mass_of_the_exact_marginal(coordinates):
    rng = np.random.default_rng(0)
    posterior = Posterior(rng.normal(size=(5, 4)), rng.uniform(0.1, 2, (5, 4)))
    plane = Plane.through(posterior.mean, coordinates)
    atlas = DomainMap(list("abcde"), np.zeros(5, bool), posterior, plane, [])
    draws = plane.project(rng.normal(posterior.mean[0], posterior.std[0], (200_000, 4)))
    ring = atlas.contours(0, [2])[:-1] - draws.mean(axis=0)
    radii = np.sqrt(np.sum(ring @ np.linalg.inv(np.cov(draws.T)) * ring, axis=1))
    np.testing.assert_allclose(radii, 2, rtol=0.02)
    np.testing.assert_allclose(plane.project(plane.lift(np.array([1.0, -2]))), [1, -2])


def test_a_score_at_a_point_is_that_of_the_model_there(model, data):
    rows, z = data.rows("45"), np.array([0.3, -1.0])
    expected = np.mean(model.at(z).predict(data.X[rows]) == data.y[rows])
    assert latent_space.scores_at(model, data, rows, z[None])[0] == expected
    assert latent_space.domain_scores_at(model, data, ["0", "45"], z)["45"] == expected


def test_a_domain_does_best_under_its_own_vector(model, data):
    names = ["0", "90", "180", "270"]
    means = latent_space.posteriors(model, data, names).mean
    scores = [latent_space.scores_at(model, data, data.rows(name), means) for name in names]
    assert np.argmax(scores, axis=1).tolist() == [0, 1, 2, 3]


def test_subsets_gather_on_the_domains_mean(model, data):
    study = latent_space.set_sizes(model, data, "45")
    scatter = study.means.std(axis=1).sum(axis=1)
    assert scatter[0] > 4 * scatter[-2] > 0
    np.testing.assert_allclose(
        study.means[-1, 0], model.posterior(data.X[data.rows("45")]).mean, atol=1e-4
    )


def test_align_undoes_a_turn_a_mirror_and_a_move():
    points = np.random.default_rng(0).normal(size=(6, 3))
    moved = points @ special_ortho_group.rvs(3, random_state=0) * [1, 1, -1] + 5
    np.testing.assert_allclose(refits.align(moved, points), points, atol=1e-9)


def test_shuffled_names_collapse_the_map_and_real_ones_do_not(model, data):
    shuffled = refits.with_shuffled_domains(data, data.domain_names)
    control = fit_method("latent", shuffled, max_epochs=80)
    assert "collapsed" in collapse_warning(control.source_posterior_)
    assert collapse_warning(model.source_posterior_) is None
    prior = Posterior(np.zeros((3, 2)), np.ones((3, 2)))
    assert "the prior" in collapse_warning(prior)


def test_the_shifted_feature_differs_most():
    X = np.random.default_rng(0).normal(size=(400, 3)) * [1000, 1, 0]
    X[:200, 1] += 2
    data = DomainDataset(X, np.arange(400) % 2, np.repeat(["a", "b"], 200))
    assert latent_space.differing_features(data, "a", ["b"]).abs().idxmax() == "feature 2"


def test_a_mixture_runs_from_one_domain_to_the_other(model, data):
    *_, path = probes.trace(model, model, probes.mixtures(data, "45", "180"))
    ends = latent_space.posteriors(model, data, ["45", "180"]).mean
    np.testing.assert_allclose(path.posterior.mean[[0, -1]], ends, atol=1e-4)
    assert path.scores[0] == evaluate(model, data, "45").score
    assert path.doubtful(ACCURACY)[[0, 5, 10]].tolist() == [False, True, False]


def test_skews_and_noise_are_of_the_size_that_they_say(data):
    for share, probe in probes.skews(data, "45", 1):
        assert probe.y.mean() == pytest.approx(share)
    clean = data.X[data.rows("45")]
    for level, probe in probes.noises(data, "45"):
        np.testing.assert_allclose(
            (probe.X - clean).std(axis=0), level * clean.std(axis=0), rtol=0.15
        )


def test_rotate_turns_the_held_out_domains_own_digits():
    data = load_dataset("rotated-digits-disjoint")
    turned = dict(probes.rotations(data.name, "30"))[30]
    np.testing.assert_array_equal(turned.X, data.X[data.rows("30")])


def test_many_classes_are_scored_on_fewer_rows_and_in_smaller_pieces():
    data, pieces = dataset(4000, classes=1000), []
    model = fit_method("latent", data, "d1", max_epochs=0)
    rows = latent_space.scored_rows(model, data, "d1")
    assert len(rows) == 400 and set(data.domain[rows]) == {"d1"}
    model._for_float64.register_forward_hook(lambda *call: pieces.append(call[2].numel()))
    model.predict_at(data.X[rows], np.zeros((32, 2)))
    assert sum(pieces) == 32 * 400 * 1000 and max(pieces) <= 2**22
