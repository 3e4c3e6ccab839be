import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from tests.oversized import model_file, with_classes
from zsda_core import load_model, make_estimator, save_model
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
