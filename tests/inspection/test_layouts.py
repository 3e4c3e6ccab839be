import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from sklearn.decomposition import PCA

from zsda_core.inspection import layouts
from zsda_core.inspection.layouts import Cloud
from zsda_core.inspection.tsne import tsne_layout


@pytest.fixture
def cloud():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(6, 8)) * [9, 6, 3, 3, 3, 3, 3, 3]
    return Cloud(np.repeat(means, 20, axis=0) + rng.normal(size=(120, 8)) * 0.3, means)


def test_the_principal_layout_is_pca(cloud):
    pca, layout = PCA(2).fit(cloud.points), layouts.principal_layout(cloud)
    np.testing.assert_allclose(abs(layout.places), abs(pca.transform(cloud.points)), atol=1e-4)
    np.testing.assert_allclose(abs(layout.means), abs(pca.transform(cloud.means)), atol=1e-4)
    assert layout.variance_shown == pytest.approx(pca.explained_variance_ratio_.sum())


def test_alignment_undoes_any_turn_or_flip_of_the_space(cloud):
    first = layouts.principal_layout(cloud)
    turn = ortho_group.rvs(8, random_state=1)
    again = layouts.aligned_layout(Cloud(cloud.points @ turn, cloud.means @ turn), first)
    np.testing.assert_allclose(again.places, first.places, atol=1e-3)
    np.testing.assert_allclose(again.means, first.means, atol=1e-3)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_an_aligned_layout_of_another_width_stretches_nothing(cloud, width):
    narrow = Cloud(cloud.points[:, :width], cloud.means[:, :width])
    layout = layouts.aligned_layout(narrow, layouts.principal_layout(cloud))
    assert (pdist(layout.places) <= pdist(narrow.points) + 1e-4).all()
    assert (layout.variance_shown == pytest.approx(1)) == (width <= 2)


def test_a_mirrored_layout_is_turned_back(cloud):
    layout, mirrored = (layouts.pair_layout(cloud, pair) for pair in [(0, 1), (1, 0)])
    turned = layouts.turned_like(mirrored, layout)
    np.testing.assert_allclose(turned.places, layout.places, atol=1e-4)
    np.testing.assert_allclose(turned.means, layout.means, atol=1e-4)


def test_a_layout_reports_what_it_hides():
    means = np.array([[0.0, 0, 5], [1, 0, -5]])
    points = np.array([[0.1, 0, 5], [0.9, 0, 5], [0.9, 0, -5], [0.8, 0, -5]])
    blind, seeing = (layouts.pair_layout(Cloud(points, means), pair) for pair in [(0, 1), (0, 2)])
    assert (blind.is_kept.mean(), seeing.is_kept.mean()) == (0.75, 1)
    assert blind.variance_shown < 0.01
    assert seeing.variance_shown == pytest.approx(1)


@pytest.mark.parametrize("pair", [(1, 1), (0, 8), (-1, 2)])
def test_a_pair_must_be_two_of_the_axes(cloud, pair):
    with pytest.raises(ValueError, match="two different axes of the 8"):
        layouts.pair_layout(cloud, pair)


def test_tsne_parts_classes_that_a_plane_mixes_and_repeats_itself():
    means = np.eye(20)
    noise = np.random.default_rng(0).normal(size=(160, 20)) * 0.07
    cloud = Cloud(np.repeat(means, 8, axis=0) + noise, means)
    layout = tsne_layout(cloud)
    assert layouts.principal_layout(cloud).is_kept.mean() < 0.7
    assert layout.is_kept.mean() > 0.95
    assert layout.fingerprint == tsne_layout(cloud).fingerprint


@pytest.mark.parametrize("flatten", [layouts.principal_layout, tsne_layout])
@pytest.mark.parametrize("points", [np.zeros((3, 4)), np.eye(2), np.array([[1.0], [-1.0]])])
def test_degenerate_clouds_are_still_drawn(flatten, points):
    layout = flatten(Cloud(points, points[:2]))
    assert layout.places.shape == (len(points), 2)
    assert np.isfinite(layout.places).all()
