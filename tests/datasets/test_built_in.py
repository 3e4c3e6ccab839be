import numpy as np
import pytest

from zsda_core import evaluate, fit_method, load_dataset
from zsda_core.datasets import cache, digits
from zsda_core.datasets.edges import edge_features


def test_an_edges_strength_goes_to_its_own_direction_and_place():
    image = np.zeros((1, 16, 16))
    image[:, :, 6:] = 1  # it gets brighter to the right
    features = edge_features(image).reshape(8, 4, 4)
    assert features[0, 1].argmax() == 1
    assert features[:, 1, 1].argmax() == 0
    turned = edge_features(image.transpose(0, 2, 1)).reshape(8, 4, 4)
    np.testing.assert_allclose(turned[2], features[0].T, atol=1e-6)


def test_digit_edges_are_the_images_of_digit_sources():
    edges, pixels = load_dataset("digit-edges"), load_dataset("digit-sources")
    assert edges.X.shape == (3597, 128) and len(edges.pictures) == 3597
    assert (edges.y == pixels.y).all() and (edges.domain == pixels.domain).all()


@pytest.mark.parametrize("name", ["vowels", "smartwatch"])
def test_a_set_of_people_has_the_published_measurements(name, test_data):
    data, published = load_dataset(name), np.load(test_data / "real-tables" / f"{name}.npz")
    assert set(data.domain) == set(published["domain"])
    assert len(data.classes) == len(set(published["y"]))
    for domain in data.domain_names:
        rows = data.X[data.rows(domain)], published["X"][published["domain"] == domain]
        np.testing.assert_allclose(*(np.sort(X, axis=0) for X in rows), atol=1e-4)


@pytest.mark.slow
def test_domain_vectors_gain_ten_points_on_held_out_speakers():
    data = load_dataset("vowels")
    folds = [sorted(data.domain_names)[i::4] for i in range(4)]
    latent, baseline = (
        np.mean([evaluate(fit_method(method, data, fold), data, fold).score for fold in folds])
        for method in ("latent", "baseline")
    )
    assert latent >= baseline + 0.1


def test_a_set_that_a_user_stored_under_a_name_now_built_in_still_opens(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path))
    cache.store("mine", load_dataset("turning-moons"))
    cache.cached_path("mine").rename(tmp_path / "datasets" / "vowels.npz")
    assert load_dataset("vowels").X.shape == (4800, 2)


def test_the_tilted_sources_are_turned_as_the_other_digits_are_and_hold_none_of_them(monkeypatch):
    monkeypatch.setattr(digits, "_DISTORTION", 0)
    monkeypatch.setattr(digits, "_in_four_pens", lambda images: np.stack([images] * 4))
    sources = digits.tilted_sources(1, digits=slice(7, 8))
    for row, label, tilt in zip(sources.X, sources.y, digits.SOURCE_TILTS, strict=True):
        plain, labels = digits.turned_digits(tilt, slice(7, 8))
        np.testing.assert_allclose(row, plain[0], atol=0.01)
        assert label == labels[0]
    data = load_dataset("tilted-digits")
    is_source = np.isin(data.domain, sources.domain)
    assert len(set(data.groups[~is_source]) - set(data.groups[is_source])) == 500
