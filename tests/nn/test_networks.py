"""What holds for every network estimator: the latent models and their three comparison methods."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest import SkipTest

import numpy as np
import pandas as pd
import pytest
import sklearn
import torch
from scipy.special import softmax
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import LeaveOneGroupOut, cross_validate
from sklearn.utils.estimator_checks import estimator_checks_generator

from zsda_core import load_model, make_estimator, save_model
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes
from zsda_core.methods.protocols import has_vectors
from zsda_core.nn.layers import Perceptron

TASKS = ("classification", "regression")
PAPER = ("latent", "baseline", "ccsa", "crossgrad")
ALL = (*PAPER, "latent-film", "baseline-film", "latent-conv", "baseline-conv")
QUICK = {"max_epochs": 3, "min_updates": 2, "n_hidden": 8}


def cases(methods, tasks=TASKS):
    pairs = [(method, task) for method in methods for task in tasks]
    return pytest.mark.parametrize("model", pairs, indirect=True, ids="-".join)


@pytest.fixture
def model(request):
    return make_estimator(*request.param, **QUICK)


def table(model, n_rows=120, n_features=16):
    """Three interleaved sources and a target."""
    rng = np.random.default_rng(0)
    domain = np.resize([4, -1, 0, 9], n_rows)
    X = rng.normal(size=(n_rows, n_features)) + domain[:, None] / 5
    signal = X[:, 0] - X[:, 1]
    return X, (signal > 0).astype(int) if is_classifier(model) else 50 + 10 * signal, domain


def outputs(model, X, sample_domain=None):
    return getattr(model, "predict_proba", model.predict)(X, sample_domain=sample_domain)


def curves(model):
    return [(e.number, e.log_likelihood, e.kl, e.validation_score) for e in model.history_]


def assert_same_fit(one, other, X):
    np.testing.assert_array_equal(outputs(one, X), outputs(other, X))
    np.testing.assert_array_equal(curves(one), curves(other))
    assert one.best_epoch_ == other.best_epoch_


@cases(PAPER)
def test_scikit_learn_checks(model):
    model.set_params(n_hidden=16, learning_rate=0.03)
    for estimator, check in estimator_checks_generator(model):
        name = check.func.__name__
        if name == "check_methods_subset_invariance" and hasattr(model, "adapt"):
            continue  # z is inferred from the whole set of rows
        asks_for_a_score = name in ("check_classifiers_train", "check_regressors_train")
        epochs, updates = (5, 4) if asks_for_a_score else (2, 1)
        with suppress(SkipTest):
            check(estimator.set_params(max_epochs=epochs, min_updates=updates))


@cases(ALL)
def test_the_seed_fixes_the_result(model):
    X, y, domain = table(model)
    assert_same_fit(model.fit(X, y, domain), clone(model).fit(X, y, domain), X)
    other = clone(model).set_params(random_state=1).fit(X, y, domain)
    assert not np.allclose(outputs(model, X), outputs(other, X))


@cases(PAPER)
def test_target_rows_are_never_read(model):
    X, y, domain = table(model)
    model.set_params(preprocessing="standardise")
    source = domain >= 0
    without = clone(model).fit(X[source], y[source], domain[source])
    spoilt_X, spoilt_y = X.copy(), y.copy()
    spoilt_X[~source], spoilt_y[~source] = np.nan, y[~source][::-1] + 5
    assert_same_fit(model.fit(spoilt_X, spoilt_y, domain), without, X)


@cases(PAPER, ["classification"])
@pytest.mark.parametrize(
    "labels",
    [[1, 2], [3, 7], [-1, 1], [False, True], [0.0, 4.0], ["cat", "dog"], np.array(["a", "b"], "O")],
    ids=str,
)
def test_labels_of_any_type_come_back_also_from_a_file(model, labels):
    X, y, domain = table(model)
    labels = np.asarray(labels)
    expected = labels[clone(model).fit(X, y, domain).predict(X)]
    model.fit(X, labels[y], domain)
    for fitted in (model, model_from_bytes(model_to_bytes(model))):
        np.testing.assert_array_equal(fitted.predict(X), expected, strict=True)


def one_row_class(X, y, domain):
    return X, np.r_[2, y[1:]], domain


def one_row_domain(X, y, domain):
    return X, y, np.r_[77, domain[1:]]


def zero_row_and_idle_columns(X, y, domain):
    X = np.c_[X, X[:, 0], np.zeros(len(X))]
    X[0] = 0
    return np.c_[X, np.zeros(len(X))], y, domain


def constant_column(X, y, domain):
    return np.c_[X, np.full(len(X), 5e6)], y, domain


def wide(X, y, domain):
    return np.random.default_rng(0).normal(size=(20, 800)), y[:20], domain[:20]


def one_source(X, y, domain):
    return X, y, None


def a_domain_per_row(X, y, domain):
    return X, y, np.arange(len(X))


def two_rows(X, y, domain):
    return X[:2], np.array([0, 1]), None


@cases([*PAPER, "latent-film"])
@pytest.mark.parametrize(
    "change",
    [
        one_row_class,
        one_row_domain,
        zero_row_and_idle_columns,
        constant_column,
        wide,
        one_source,
        a_domain_per_row,
        two_rows,
    ],
)
def test_awkward_tables_train_to_finite_predictions(model, change):
    X, y, domain = change(*table(model))
    for preprocessing in ("auto", "l2"):
        model.set_params(preprocessing=preprocessing).fit(X, y, domain)
        assert np.isfinite(outputs(model, X, domain)).all()
        assert len(model.predict(X[:1])) == 1
    if is_classifier(model):
        assert model.classes_.tolist() == np.unique(y).tolist()
        np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("method", ["latent", "baseline"])
def test_a_small_raw_table_with_columns_a_million_apart_is_learned(method, task):
    model = make_estimator(method, task, max_epochs=100)
    X, y, domain = table(model, n_rows=400, n_features=3)
    X = X * [1e-3, 1e3, 1] + [0, 5e4, 0]
    model.fit(X, y, domain)
    assert model.score(X[domain < 0], y[domain < 0]) > 0.9


@cases(["latent", "baseline"])
def test_bad_data_are_named(model):
    X, y, domain = table(model)
    with_nan = X.copy()
    with_nan[0, 0] = np.nan
    for arguments, cause in [
        ((with_nan, y, domain), "X contains NaN"),
        ((X, np.r_[np.nan, y[1:]], domain), "y is missing"),
        ((X, y[1:], domain), "y has 119 labels, but X has 120 rows"),
        ((X, y, domain[1:]), "sample_domain has shape"),
        ((X, y, domain.astype(str)), "pack"),
        ((X, y, np.full(len(X), -1)), "no source"),
        ((X, y, domain, ["a"]), "domain_names"),
        ((X, y, domain, None, [1, 2]), "groups has shape"),
        ((X, np.full(len(X), "a"), domain), "one class" if is_classifier(model) else "numbers"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.fit(*arguments)
    model.fit(X, y, domain)
    for rows, cause in [(with_nan, "NaN"), (X[:, 1:], "15 features"), (X[:0], "0 sample")]:
        with pytest.raises(ValueError, match=cause):
            model.predict(rows)


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("latent", "n_latent", 0),
        ("latent", "n_latent", 2.5),
        ("latent", "conditioning", "FILM"),
        ("latent", "encoder", "deep"),
        ("latent", "network", "wide"),
        ("latent", "network", "conv"),
        ("latent", "n_hidden", "many"),
        ("latent", "encoder_layers", 0),
        ("latent", "dropout", 1),
        ("latent", "max_epochs", -1),
        ("latent", "learning_rate", 0),
        ("latent", "learning_rate", math.nan),
        ("latent", "batch_size", True),
        ("latent", "min_updates", 0),
        ("latent", "validation_fraction", 1.0),
        ("latent", "preprocessing", "scale"),
        ("latent", "device", "abacus"),
        ("ccsa", "gamma", -1),
        ("crossgrad", "alpha", 1),
        ("crossgrad", "epsilon", "big"),
        ("crossgrad", "network", "conv"),
    ],
)
def test_bad_settings_are_named(method, name, value):
    model = make_estimator(method, **{name: value})
    with pytest.raises(ValueError, match=name):
        model.fit(*table(model, n_features=15))


@cases(["latent", "baseline"], ["regression"])
def test_divergence_is_reported_and_leaves_no_stale_model(model):
    X, y, domain = table(model)
    model.fit(X, y, domain).set_params(preprocessing="none")
    with pytest.raises(ValueError, match=r"diverged.*standardise"):
        model.fit(X * 1e30, y, domain)
    with pytest.raises(NotFittedError):
        model.predict(X)


@cases(["latent", "baseline"])
def test_the_best_epoch_after_the_fifteenth_is_kept(model):
    X, y, domain = table(model, n_rows=600)
    y = np.random.default_rng(0).permutation(y)
    model.set_params(max_epochs=60, learning_rate=0.02)
    latest, held = [], []
    for epoch in model.iter_fit(X, y, domain):
        assert epoch.number == len(latest)
        latest.append(model.latest())
        held.append(model.best_epoch_)
    scores = np.array([epoch.validation_score for epoch in model.history_])
    best = scores[16:].max() if is_classifier(model) else scores[16:].min()
    assert held[:17] == list(range(17))
    assert 15 < model.best_epoch_ < 60
    assert model.validation_score_ == scores[model.best_epoch_] == best
    np.testing.assert_array_equal(outputs(model, X), outputs(latest[model.best_epoch_], X))
    assert not np.allclose(outputs(model, X), outputs(latest[-1], X))


@cases(["latent", "baseline"])
def test_without_validation_rows_the_last_epoch_is_kept(model):
    model.set_params(max_epochs=20, validation_fraction=0).fit(*table(model))
    for fitted in (model, model_from_bytes(model_to_bytes(model))):
        assert fitted.best_epoch_ == 20
        assert math.isnan(fitted.validation_score_)


@cases(["baseline"], ["classification"])
def test_groups_keep_copies_of_a_row_out_of_the_validation_score(model):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 5)
    X, y = rng.normal(size=(100, 60))[groups], rng.integers(4, size=100)[groups]
    model.set_params(max_epochs=15, n_hidden=50, learning_rate=0.02)
    assert model.fit(X, y).validation_score_ > 0.9
    assert model.fit(X, y, groups=groups).validation_score_ < 0.6


@cases(ALL, ["classification"])
def test_a_stopped_and_continued_run_equals_an_unbroken_one(model):
    X, y, domain = table(model)
    unbroken = clone(model).set_params(max_epochs=22).fit(X, y, domain)
    for epoch in model.set_params(max_epochs=22).iter_fit(X, y, domain):
        if epoch.number == 18:
            stopped = copy.deepcopy(model)
    continued = pickle.loads(pickle.dumps(stopped)).set_params(warm_start=True)
    assert [epoch.number for epoch in continued.iter_fit(X, y, domain)] == [19, 20, 21, 22]
    short = clone(model).set_params(max_epochs=4, warm_start=True).fit(X, y, domain)
    for other in (model, continued, short.set_params(max_epochs=22).fit(X, y, domain)):
        assert_same_fit(other, unbroken, X)
    assert len(stopped.history_) == 19


@cases(["latent", "crossgrad"])
def test_a_loaded_model_continues_from_its_weights(model):
    X, y, domain = table(model)
    model.set_params(max_epochs=15, learning_rate=0.03).fit(X, y, domain)
    loaded = model_from_bytes(model_to_bytes(model))
    loaded.set_params(warm_start=True, max_epochs=16, learning_rate=1e-7).fit(X, y, domain)
    assert curves(loaded)[:16] == curves(model)
    assert loaded.best_epoch_ == 16
    np.testing.assert_allclose(outputs(loaded, X), outputs(model, X), atol=1e-2)


@cases(["latent"], ["classification"])
def test_continuing_on_something_else_is_refused_and_harms_nothing(model):
    X, y, domain = table(model)
    before = outputs(model.fit(X, y, domain), X)
    model.set_params(warm_start=True, max_epochs=5)
    for arguments, cause in [
        ((X[:, 1:], y, domain), "features"),
        ((X, y + 1, domain), "other classes"),
        ((X, y, None), "other source domains"),
        ((X, y, domain, list("abcdefghij")), "other source domains"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.fit(*arguments)
    with pytest.raises(ValueError, match="another size"):
        model.set_params(n_latent=3).fit(X, y, domain)
    np.testing.assert_array_equal(outputs(model, X), before)


@cases(ALL)
def test_a_saved_model_comes_back_whole(model, tmp_path):
    X, y, domain = table(model)
    frame = pd.DataFrame(X).add_prefix("column ")
    model.set_params(preprocessing="standardise")
    model.fit(frame, y, domain, domain_names={0: "north", 4: "south", 9: "east"})
    save_model(model, tmp_path / "model.safetensors")
    loaded = load_model(tmp_path / "model.safetensors")
    assert_same_fit(loaded, model, frame)
    assert loaded.get_params() == model.get_params()
    assert loaded.source_domains_ == ["north", "south", "east"]
    assert loaded.validation_score_ == model.validation_score_
    if hasattr(model, "adapt"):
        np.testing.assert_array_equal(loaded.source_posterior_.std, model.source_posterior_.std)
        np.testing.assert_array_equal(loaded.history_[2].means, model.history_[2].means)


@cases(["latent"], ["regression"])
@pytest.mark.parametrize(
    ("path", "damage"),
    [
        ("weights", lambda weights: dict(list(weights.items())[1:])),
        ("weights/g.weight", lambda weights: weights[1:]),
        ("weights/g.weight", lambda weights: weights * np.nan),
        ("weights/g.weight", lambda weights: weights.astype(np.int32)),
        ("architecture/hidden", lambda _: [10**12]),
        ("architecture/hidden", lambda _: []),
        ("architecture/encoder", lambda _: [8, -8]),
        ("architecture/channels", lambda _: [4] * 50),
        ("architecture/n_latent", lambda _: 10**12),
        ("architecture/n_domains", lambda _: 2),
        ("likelihood/scale", lambda _: 0),
        ("best_epoch", lambda _: 4),
        ("seed", lambda _: "x"),
        ("noise", lambda noise: noise[:, :1]),
        ("sources/std", lambda std: -std),
        ("sources/mean", lambda mean: mean[1:]),
        ("history/kl", lambda kl: kl[1:]),
        ("history/means", lambda means: means[:, :, :1]),
        ("history", lambda _: {}),
    ],
)
def test_damaged_state_is_refused_on_loading(model, path, damage):
    state = place = copy.deepcopy(model.fit(*table(model))._state())
    *parents, name = path.split("/")
    for parent in parents:
        place = place[parent]
    place[name] = damage(place[name])
    model._state = lambda: state
    content = model_to_bytes(model)
    with pytest.raises(ValueError, match="damaged"):
        model_from_bytes(content)


def test_concurrent_fits_equal_lone_ones_and_leave_global_generators_alone():
    def fit(method):
        model = make_estimator(method, max_epochs=4, min_updates=4)
        X, y, domain = table(model, n_rows=400, n_features=64)
        return outputs(model.fit(X, y, domain), X)

    def global_state():
        legacy = np.random.get_state()  # noqa: NPY002
        return legacy[1].tolist(), legacy[2], torch.get_rng_state().tolist()

    methods, before = (
        ["latent", "latent", "crossgrad", "latent-film", "latent-conv"],
        global_state(),
    )
    with ThreadPoolExecutor(len(methods)) as pool:
        together = list(pool.map(fit, methods))
    np.testing.assert_array_equal(together, [fit(method) for method in methods])
    unseeded = make_estimator("latent", random_state=None, **QUICK)
    unseeded.fit(*table(unseeded))
    assert global_state() == before


@cases(["latent", "baseline"])
def test_cross_validation_routes_the_domains(model):
    X, y, domain = table(model)
    domain, folds = domain + 1, np.arange(len(X)) // 60
    with sklearn.config_context(enable_metadata_routing=True):
        params = {"sample_domain": domain, "groups": folds}
        found = cross_validate(model, X, y, cv=LeaveOneGroupOut(), params=params)
    model.fit(X[60:], y[60:], domain[60:])
    assert found["test_score"][0] == model.score(X[:60], y[:60], sample_domain=domain[:60])


def test_fifty_thousand_rows_pass_through_the_network_a_chunk_at_a_time(monkeypatch):
    passed, forward = [], Perceptron.forward

    def counting(self, x, *condition):
        passed.append(x.shape[:-1].numel())
        return forward(self, x, *condition)

    monkeypatch.setattr(Perceptron, "forward", counting)
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50_000, 10)), rng.integers(10, size=50_000)
    model = make_estimator("latent", max_epochs=1).fit(X, y, rng.integers(500, size=len(X)))
    assert model.predict(X).shape == y.shape
    assert max(passed) == 4096


@cases(ALL, ["classification"])
def test_transform_gives_what_the_last_layer_reads(model):
    X, y, domain = table(model)
    features = model.fit_transform(X, y, sample_domain=domain)[domain < 0]
    X, network = X[domain < 0], model.module_
    if has_vectors(model):
        z = model.posterior(X).mean
        weights = network.g(torch.tensor(z).float()).tanh().view(2, 8)
        outputs, expected = features @ weights.numpy().T, model.at(z).predict_proba(X)
    else:
        outputs, expected = network.output(torch.tensor(features).float()), model.predict_proba(X)
    np.testing.assert_allclose(softmax(np.asarray(outputs), axis=1), expected, atol=1e-5)


@cases(["latent"], ["classification"])
def test_what_cannot_be_continued_or_recalled_is_refused(model):
    X, y, domain = table(model, n_rows=600)
    y = np.random.default_rng(0).permutation(y)  # so that training on makes validation worse
    epochs = model.set_params(max_epochs=60, learning_rate=0.05).iter_fit(X, y, domain)
    assert any(model.best_epoch_ < epoch.number for epoch in epochs)
    with pytest.raises(ValueError, match="best epoch's weights alone"):
        model_from_bytes(model_to_bytes(model)).latest()
    with pytest.raises(ValueError, match="cannot change the preprocessing"):
        model.set_params(warm_start=True, preprocessing="l2").fit(X, y, sample_domain=domain)
