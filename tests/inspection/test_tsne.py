import numpy as np
import pytest

from zsda_core.inspection.layouts import Cloud
from zsda_core.inspection.tsne import StoredLayouts, tsne_layout


@pytest.fixture
def cloud():
    means = 8 * np.eye(4)
    return Cloud(means[np.arange(120) % 4] + np.random.default_rng(0).normal(size=(120, 4)), means)


def test_a_row_that_changes_class_crosses_over_and_the_others_stay(cloud):
    first, points = tsne_layout(cloud), cloud.points.copy()
    points[0] = cloud.means[1]
    second = tsne_layout(Cloud(points, cloud.means), first)
    moved = np.linalg.norm(second.places - first.places, axis=1)
    assert second.is_kept.all()
    assert moved[0] > 5 * np.median(moved)


def test_a_stored_layout_serves_its_own_cloud_alone(cloud, tmp_path):
    layout, stored = tsne_layout(cloud), StoredLayouts()
    stored.add(cloud, None, layout)
    stored.save(tmp_path / "layouts.npz")
    stored = StoredLayouts.load(tmp_path / "layouts.npz")
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(4, 4)))[0]
    turned = Cloud(cloud.points @ turn, cloud.means @ turn)
    np.testing.assert_allclose(stored.find(turned, None).places, layout.places, atol=0.02)
    assert stored.find(Cloud(cloud.points[::-1], cloud.means), None) is None
    assert stored.find(cloud, layout) is None
