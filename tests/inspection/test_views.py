import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from sklearn.decomposition import PCA

from zsda_core.inspection import flat_views
from zsda_core.inspection.flat_views import Cloud
from zsda_core.inspection.neighbours import neighbour_view


@pytest.fixture
def cloud():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(6, 8)) * [9, 6, 3, 3, 3, 3, 3, 3]
    return Cloud(np.repeat(means, 20, axis=0) + rng.normal(size=(120, 8)) * 0.3, means)


def test_the_principal_view_is_pca(cloud):
    pca, view = PCA(2).fit(cloud.points), flat_views.principal_view(cloud)
    np.testing.assert_allclose(abs(view.places), abs(pca.transform(cloud.points)), atol=1e-4)
    np.testing.assert_allclose(abs(view.means), abs(pca.transform(cloud.means)), atol=1e-4)
    assert view.variance_shown == pytest.approx(pca.explained_variance_ratio_.sum())


def test_alignment_undoes_any_turn_or_flip_of_the_space(cloud):
    first = flat_views.principal_view(cloud)
    turn = ortho_group.rvs(8, random_state=1)
    again = flat_views.aligned_view(Cloud(cloud.points @ turn, cloud.means @ turn), first)
    np.testing.assert_allclose(again.places, first.places, atol=1e-3)
    np.testing.assert_allclose(again.means, first.means, atol=1e-3)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_an_aligned_view_of_another_width_stretches_nothing(cloud, width):
    narrow = Cloud(cloud.points[:, :width], cloud.means[:, :width])
    view = flat_views.aligned_view(narrow, flat_views.principal_view(cloud))
    assert (pdist(view.places) <= pdist(narrow.points) + 1e-4).all()
    assert (view.variance_shown == pytest.approx(1)) == (width <= 2)


def test_a_mirrored_view_is_turned_back(cloud):
    view, mirrored = (flat_views.pair_view(cloud, pair) for pair in [(0, 1), (1, 0)])
    turned = flat_views.turned_like(mirrored, view)
    np.testing.assert_allclose(turned.places, view.places, atol=1e-4)
    np.testing.assert_allclose(turned.means, view.means, atol=1e-4)


def test_a_view_reports_what_it_hides():
    means = np.array([[0.0, 0, 5], [1, 0, -5]])
    points = np.array([[0.1, 0, 5], [0.9, 0, 5], [0.9, 0, -5], [0.8, 0, -5]])
    blind, seeing = (flat_views.pair_view(Cloud(points, means), pair) for pair in [(0, 1), (0, 2)])
    assert (blind.is_kept.mean(), seeing.is_kept.mean()) == (0.75, 1)
    assert blind.variance_shown < 0.01
    assert seeing.variance_shown == pytest.approx(1)


@pytest.mark.parametrize("pair", [(1, 1), (0, 8), (-1, 2)])
def test_a_pair_must_be_two_of_the_axes(cloud, pair):
    with pytest.raises(ValueError, match="two different axes of the 8"):
        flat_views.pair_view(cloud, pair)


def test_tsne_parts_classes_that_a_plane_mixes_and_repeats_itself():
    means = np.eye(20)
    noise = np.random.default_rng(0).normal(size=(160, 20)) * 0.07
    cloud = Cloud(np.repeat(means, 8, axis=0) + noise, means)
    view = neighbour_view(cloud)
    assert flat_views.principal_view(cloud).is_kept.mean() < 0.7
    assert view.is_kept.mean() > 0.95
    assert view.fingerprint == neighbour_view(cloud).fingerprint


@pytest.mark.parametrize("flatten", [flat_views.principal_view, neighbour_view])
@pytest.mark.parametrize("points", [np.zeros((3, 4)), np.eye(2), np.array([[1.0], [-1.0]])])
def test_degenerate_clouds_are_still_drawn(flatten, points):
    view = flatten(Cloud(points, points[:2]))
    assert view.places.shape == (len(points), 2)
    assert np.isfinite(view.places).all()
