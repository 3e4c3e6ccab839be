import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

from zsda_core import CAPLS, load_dataset
from zsda_core.methods.model_files import model_to_bytes


@pytest.mark.parametrize("solver", ["auto", "dense"])
@pytest.mark.parametrize(
    ("seed", "n_features", "d", "T"), [(0, 12, 5, 7), (1, 12, 12, 20), (2, 6, 2, 3), (3, 200, 9, 4)]
)
def test_algorithm_2_agrees_with_a_literal_reading(shifted, paper, solver, seed, n_features, d, T):
    X, y, domain = shifted(seed, n_features=n_features, noise=1.5)
    source, target = domain >= 0, domain < 0
    model = CAPLS(d, T, solver=solver, preprocessing="none").fit(X, y, domain)
    literal = paper.algorithm_2(X[source].T, y[source], X[target].T, d, T)
    chosen = [[], *(paper.select(found, t, T) for t, found in enumerate(literal[:-1], 1))]
    for step, expected, rows in zip(model.steps_, literal, chosen, strict=True):
        Z = step.transform(X[target])
        assert np.flatnonzero(step.selected).tolist() == rows
        assert_array_equal(step.pseudo_labels, expected.labels)
        assert_allclose(step.confidence, expected.Q.max(axis=1))
        assert_allclose(np.abs(step.components), np.abs(expected.P.T), atol=1e-6)
        assert_allclose(Z @ Z.T, expected.Z.T @ expected.Z, atol=1e-7)


def accuracies(data, task):
    source, target = task.split(">")
    model = CAPLS().fit(*data.pack(target, source))
    truth = data.y[data.rows(target)]
    return [100 * np.mean(step.pseudo_labels == truth) for step in model.steps_]


@pytest.fixture(scope="module")
def reference(test_data):
    return json.loads((test_data / "capls-reference.json").read_text())


def test_office31_dinov2_agrees_with_the_reference(test_data, reference):
    data = load_dataset(test_data / "office-features" / "office31-dinov2.npz")
    expected = np.array(list(reference["office31-dinov2"].values()))
    found = np.array([accuracies(data, task) for task in reference["office31-dinov2"]])
    assert_allclose(found[:, 0], expected[:, 0], rtol=0, atol=0.15)
    assert found[:, 20].mean() == pytest.approx(expected[:, 20].mean(), abs=0.5)


@pytest.mark.parametrize("labelling", ["nearest", "structured"])
def test_it_is_usable_after_each_step(shifted, labelling):
    X, y, domain = shifted(noise=2)
    model = CAPLS(5, 4, labelling=labelling)
    for number, step in enumerate(model.iter_fit(X, y, domain)):
        assert step.number == number == len(model.steps_) - 1
        assert_array_equal(model.predict(X[domain < 0]), step.pseudo_labels)
        assert_array_equal(model.transform(X), step.transform(X))
        assert_array_equal(step.fitted_labels, model.steps_[max(number - 1, 0)].pseudo_labels)
    assert number == 4


def test_target_labels_are_never_read(shifted):
    X, y, domain = shifted(noise=2)
    expected = model_to_bytes(CAPLS(5, 3).fit(X, y, domain))
    for hidden in (np.random.default_rng(0).permutation(y), -1, 99):
        assert (
            model_to_bytes(CAPLS(5, 3).fit(X, np.where(domain < 0, hidden, y), domain)) == expected
        )


def test_several_sources_and_targets_are_pooled(shifted):
    X, y, domain = shifted(noise=2)
    split = np.where(domain < 0, -1 - np.arange(len(y)) % 2, np.arange(len(y)) % 3)
    split[0] = 3
    model = CAPLS(5, 3).fit(X, y, split, domain_names=["a", "b", "c", "one row"])
    assert model.source_domains_ == ["a", "b", "c", "one row"]
    assert_array_equal(model.transform(X), CAPLS(5, 3).fit(X, y, domain).transform(X))


@pytest.mark.parametrize("labelling", ["nearest", "structured"])
@pytest.mark.parametrize("n_kept", [1, 24])
def test_classes_that_the_target_lacks_get_no_pseudo_label(shifted, labelling, n_kept):
    X, y, domain = shifted(noise=0.2, n_features=40)
    kept = np.r_[np.flatnonzero(domain >= 0), np.flatnonzero((domain < 0) & (y < 2))[:n_kept]]
    model = CAPLS(8, 3, labelling=labelling).fit(X[kept], y[kept], domain[kept])
    assert_array_equal(model.steps_[-1].pseudo_labels, y[kept][60:])
    assert_array_equal(model.predict(X[:60]), y[:60])


def test_structured_scores_are_the_larger_of_two_softmaxes(shifted, paper):
    X, y, domain = shifted(noise=1.5, n_target=200)
    step = CAPLS(5, 0, labelling="structured").fit(X, y, domain).steps_[0]
    Z = step.transform(X[domain < 0])
    clusters = KMeans(4, init=step.class_means, n_init=1, tol=0).fit(Z).cluster_centers_
    both = np.array([step.class_means, paper.unit(clusters)])
    Q = np.exp(-np.linalg.norm(Z[None, :, None] - both[:, None], axis=3))
    Q /= Q.sum(axis=2, keepdims=True)
    assert_allclose(step.confidence, Q.max(axis=(0, 2)))
    assert_array_equal(step.pseudo_labels, Q.max(axis=0).argmax(axis=1))
    assert (step.pseudo_labels != Q[0].argmax(axis=1)).any()


def test_adapting_helps_on_digits_from_another_collection():
    data = load_dataset("digit-sources")
    steps = CAPLS(16).fit(*data.pack("mnist")).steps_
    first, last = (np.mean(steps[t].pseudo_labels == data.y[data.rows("mnist")]) for t in (0, 20))
    assert last > first + 0.05


def test_fifty_thousand_rows_need_far_less_than_a_gigabyte(shifted):
    X, y, domain = shifted(n_classes=10, n_features=256, n_source=25_000, n_target=25_000)
    tracemalloc.start()
    try:
        model = CAPLS(n_iter=1).fit(X, y, domain)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert X.nbytes + peak < 0.5e9
    assert len(model_to_bytes(model)) < X.nbytes / 50


def test_a_fit_on_the_cpu_does_not_import_torch():
    script = (
        "import sys; from zsda_core import CAPLS;"
        "CAPLS().fit([[1, 0], [0, 1], [1, 2]], [0, 1, -1], [0, 0, -1]);"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_components", 0),
        ("n_components", 2.5),
        ("n_iter", -1),
        ("n_iter", True),
        ("selection", "best"),
        ("projection", "pca"),
        ("labelling", None),
        ("solver", "fast"),
        ("preprocessing", "scale"),
        ("device", "gpu"),
    ],
)
def test_a_bad_setting_is_named(shifted, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        CAPLS(**{name: value}).fit(*shifted())


def test_it_needs_a_target(shifted):
    with pytest.raises(ValueError, match="target rows, and there is none"):
        CAPLS().fit(*shifted()[:2])
