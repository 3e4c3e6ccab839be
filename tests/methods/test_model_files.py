import functools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

from tests.oversized import model_file, with_classes
from zsda_core import fit_method, load_dataset, load_model, make_estimator, save_model
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def model():
    X = np.random.default_rng(0).normal(size=(30, 4))
    return make_estimator("slpp-known").fit(X, np.repeat(["a", "b", "c"], 10))


def with_header(content, **changes):
    length = int.from_bytes(content[:8], "little")
    header = json.loads(json.loads(content[8 : 8 + length])["__metadata__"]["zsda"]) | changes
    return safetensors.numpy.save(safetensors.numpy.load(content), {"zsda": json.dumps(header)})


@pytest.mark.parametrize("name", ["latent", "latent-regressor", "baseline", "capls", "slpp-known"])
def test_files_of_format_1_predict_what_they_did(name):
    stored = json.loads((FIXTURES / "model-v1" / "expected.json").read_text())
    model = load_model(FIXTURES / "model-v1" / f"{name}.safetensors")
    predict = getattr(model, "predict_proba", model.predict)
    np.testing.assert_allclose(predict(np.array(stored["X"])), stored[name], atol=1e-5)
    assert model.source_domains_ == ["north", "south"]


@pytest.mark.parametrize("name", ["latent-conv", "crossgrad", "capls-lda-paper"])
def test_files_of_format_2_predict_what_they_did(name):
    stored = json.loads((FIXTURES / "model-v2" / "expected.json").read_text())
    model = load_model(FIXTURES / "model-v2" / f"{name}.safetensors")
    np.testing.assert_allclose(model.predict_proba(np.array(stored["X"])), stored[name], atol=1e-5)


def test_a_file_of_format_3_gives_raw_rows_what_it_did():
    """An average of one model of each kind of classic method, from a table with declared gaps."""
    later = pd.read_csv(FIXTURES / "model-v3" / "later.csv", dtype={"code": str})
    model = load_model(FIXTURES / "model-v3" / "average.safetensors")
    np.testing.assert_allclose(model.predict_proba(later)[:, 0], later["expected"], atol=1e-5)
    assert (model.card_["targets"], model.source_summaries_.names.tolist()) == (["d"], [*"abc"])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content[:-9], "cut short"),
        (lambda content: b"", "not a zsda model"),
        (lambda content: b"\x80\x04N.", "not a zsda model"),
        (lambda content: safetensors.numpy.save({"w": np.ones(2)}), "not a zsda model"),
        (lambda content: with_header(content, format_version=4), "Upgrade zsda"),
        (lambda content: with_header(content, estimator="Popen"), "not an estimator"),
        (lambda content: with_header(content, state={}), "damaged"),
    ],
)
def test_a_bad_file_gets_a_message(model, spoil, message):
    with pytest.raises(ValueError, match=message):
        model_from_bytes(spoil(model_to_bytes(model)))


def test_a_failed_save_leaves_the_old_file(model, tmp_path, monkeypatch):
    path = tmp_path / "model.safetensors"
    save_model(model, path)
    before = path.read_bytes()

    def full_disk(self, content):
        self.write_text("half")
        raise OSError("no space")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(OSError, match="no space"):
        save_model(model, path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_small_file_cannot_claim_much_memory():
    with pytest.raises(ValueError, match="names are too many and too long"):
        model_from_bytes(with_classes(["x" * 30_000, *map(str, range(25_000))]))
    with pytest.raises(ValueError, match="holds something else"):
        model_from_bytes(with_classes([["x" * 30_000, "y"]]))

    def repeat_a_tensor(header, tensors):
        weights = header["state"]["weights"]
        weights |= dict.fromkeys(map(str, range(9)), weights["g.weight"])

    with pytest.raises(ValueError, match=r"damaged.*g\.weight"):
        model_from_bytes(model_file(repeat_a_tensor, max_epochs=0))


def set_tensor(name, change):
    def spoil(header, tensors):
        tensors[name] = np.ascontiguousarray(change(tensors[name]))

    return spoil


def nested(depth, width=1):
    """The file's model, inside this many averages."""

    def spoil(header, tensors):
        header["preprocessing"] = {"kind": "none"}
        header["shared"]["classes_"] = {"$text": ["0", "1"], "object": False}
        header["state"] = {}
        for _ in range(depth):
            inner = {key: header[key] for key in ("estimator", "settings", "shared", "state")}
            header |= {"estimator": "AverageClassifier", "settings": {"models": [inner] * width}}

    return spoil


def set_key(*path, to):
    def spoil(header, tensors):
        functools.reduce(dict.get, path[:-1], header)[path[-1]] = to

    return spoil


@pytest.mark.parametrize(
    ("method", "spoil", "message"),
    [
        ("boosting", set_tensor("/state/children", np.zeros_like), "a loop"),
        ("boosting", set_tensor("/state/children", lambda each: each + 60), "leads nowhere"),
        ("boosting", set_tensor("/state/tested", lambda each: abs(each) + 2), "leads nowhere"),
        ("boosting", set_tensor("/state/tested", lambda each: each * 1.0), "wrong type"),
        ("boosting", set_tensor("/state/values", lambda each: each[:1]), "wrong shape"),
        ("boosting", set_tensor("/state/values", lambda each: each * np.nan), "not finite"),
        ("boosting", set_key("shared", "n_features_in_", to=10**12), "more features"),
        ("coral", set_tensor("/state/rows", lambda each: each[:, :1]), "wrong shape"),
        ("coral", set_tensor("/state/rows", lambda _: np.empty((10**12, 0))), "is empty"),
        ("coral", set_tensor("/state/labels", lambda each: each * 10**9), "not its classes"),
        ("coral", set_tensor("/state/adaptations", lambda each: each[0]), "wrong shape"),
        ("centred", set_tensor("/preprocessing/scale", np.zeros_like), "scaling"),
        ("centred", set_key("state", "fewest_rows", to="many"), "fewest_rows"),
        ("linear", set_tensor("/sources/mean", lambda each: each[:1]), "summaries"),
        ("linear", set_key("encoder", to={"features": 3}), "encoder"),
        ("linear", set_key("card", to=[1]), "card"),
        ("linear", set_key("shared", "source_domains_", to=7), "no names"),
        ("linear", set_key("settings", "models", to=[7]), "damaged"),
        ("linear", nested(100), "nested too deeply"),
        ("linear", nested(2, width=10), "too many"),
        ("linear", nested(1, width=0), "damaged"),
    ],
)
def test_a_hostile_file_is_refused_with_the_cause(method, spoil, message):
    with pytest.raises(ValueError, match=message):
        model_from_bytes(
            model_file(spoil, method, **{"n_trees": 2} if method == "boosting" else {})
        )


def test_json_of_any_depth_is_refused(model):
    content = model_to_bytes(model)
    for depth in (900, 100_000):
        header = '{"format_version": 3, "state": ' + "[" * depth + "]" * depth + "}"
        with pytest.raises(ValueError, match=r"damaged|not a zsda model"):
            model_from_bytes(
                safetensors.numpy.save(safetensors.numpy.load(content), {"zsda": header})
            )


def test_names_that_look_like_the_formats_own_marks_are_kept():
    model = fit_method("linear", load_dataset("turning-moons"))
    model.card_["offsets"] = {"$array": "/state/rule", "a/b": {"$text": 1}}
    assert model_from_bytes(model_to_bytes(model)).card_ == model.card_
