import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments.joining import JOINED_SETTING, join_features
from zsda_core.experiments.run import evaluate, fit_method

DOMAIN = np.repeat(["large", "small", "single"], [1100, 3, 1])
LABELS = np.arange(len(DOMAIN)) % 3


def features(seed, width, y=LABELS):
    return DomainDataset(np.random.default_rng(seed).normal(size=(len(y), width)), y, DOMAIN)


def test_sets_weigh_alike_and_keep_their_leading_directions():
    first, second = features(0, 5), features(1, 9)
    second.X *= 1000
    left, sizes, _ = np.linalg.svd(np.hstack([normalize(first.X), normalize(second.X)]), False)
    joined = join_features([first, second], n_features=4, n_neighbours=0)
    assert_allclose(np.abs(joined.X), np.abs(normalize((left * sizes)[:, :4])), atol=1e-9)


def test_rows_move_towards_neighbours_in_their_own_domain():
    data = features(0, 6)
    X, joined = normalize(data.X), join_features([data], n_neighbours=4)
    for name, k in [("large", 4), ("small", 2)]:
        rows = X[name == DOMAIN]
        nearest = NearestNeighbors(n_neighbors=k).fit(rows).kneighbors(return_distance=False)
        assert_allclose(joined.X[name == DOMAIN], normalize(rows + rows[nearest].mean(axis=1)))
    assert_allclose(joined.X[-1], X[-1])
    assert_array_equal(joined.X, join_features([features(0, 6, LABELS[::-1])], n_neighbours=4).X)


def test_bad_sets_are_refused():
    holed = features(0, 3)
    holed.X[0, 0] = np.nan
    for sets, message in [
        ([], "at least one"),
        ([features(0, 3), features(0, 3, np.roll(LABELS, 1))], "same rows, in the same order"),
        ([holed], "NaN"),
    ]:
        with pytest.raises(ValueError, match=message):
            join_features(sets)


def test_office31_reaches_its_target(test_data):
    folder = test_data / "office-features"
    data = join_features(
        [load_dataset(folder / f"office31-{n}.npz") for n in ("resnet50", "dinov2")]
    )
    scores = [
        evaluate(fit_method("capls-sp", data, target, source, **JOINED_SETTING), data, target).score
        for source in data.domain_names
        for target in data.domain_names
        if source != target
    ]
    assert np.mean(scores) >= 0.933
