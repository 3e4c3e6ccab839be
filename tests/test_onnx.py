"""ONNX Runtime gives an exported model's rows the answers that the model gives them."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from zsda_core import advise, fit_method, load_dataset, save_model
from zsda_core.cli import app
from zsda_core.registry import METHODS

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def herds(label, n_farms=12):
    rng = np.random.default_rng(0)
    farm = np.repeat(np.arange(n_farms), 30)
    height = rng.normal(size=len(farm))
    table = pd.DataFrame(
        {
            "farm": [f"f{each:02}" for each in farm],
            "height": 1000 + height + farm / 2,
            "breed": rng.choice(["angus", "jersey"], len(farm)),
            "weight": 400 + 30 * height + rng.normal(size=len(farm)),
            "heavy": np.where(height > 0.3, "yes", "no"),
            "size": pd.cut(height, [-9, -0.5, 0.5, 9], labels=["s", "m", "l"]).astype(str),
        }
    )
    columns = ["farm", "height", "breed", label]
    return load_dataset(table[columns], label_column=label, domain_column="farm")


def export(model, folder):
    save_model(model, folder / "model.zsda")
    return CliRunner().invoke(app, ["export", f"{folder}/model.zsda", f"{folder}/model.onnx"])


def session_of(model, folder):
    import onnxruntime

    result = export(model, folder)
    assert result.exit_code == 0, (result.output, result.exception)
    return onnxruntime.InferenceSession(folder / "model.onnx")


def run(session, X):
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, {"features": X.astype(np.float32)}), strict=True))


def assert_same_answers(session, model, X):
    found = run(session, X)
    if "probabilities" in found:
        np.testing.assert_allclose(found["probabilities"], model.predict_proba(X), atol=1e-4)
        assert model.classes_[found["prediction"]].tolist() == model.predict(X).tolist()
    else:
        np.testing.assert_allclose(found["prediction"], model.predict(X), rtol=1e-5)
    return found


@pytest.mark.parametrize(
    ("method", "label", "n_farms"),
    [
        ("latent", "size", 12),
        ("latent-film", "weight", 12),
        ("latent-mixed", "heavy", 12),
        ("latent-mixed", "weight", 3),
        ("crossgrad", "size", 12),
        ("dann", "weight", 12),
        ("centred", "heavy", 12),
        ("label-shift", "size", 12),
        ("svm", "size", 12),
    ],
)
def test_onnx_matches_for_any_number_of_rows(method, label, n_farms, tmp_path):
    data = herds(label, n_farms)
    brief = {"max_epochs": 10} if "epochs" in METHODS[method].offers else {}
    model = fit_method(method, data, **brief)
    session = session_of(model, tmp_path)
    for X in (data.X[:30], data.X[-30:], data.X[:4], data.X[:1]):
        found = assert_same_answers(session, model, X)
        if method.startswith("latent"):
            np.testing.assert_allclose(found["z_mean"], model.posterior(X).mean, atol=1e-4)


def test_onnx_of_a_convolutional_model(tmp_path):
    images = np.random.default_rng(0).random((60, 16 * 16), dtype=np.float32)
    model = METHODS["latent-conv"].build("classification", max_epochs=1)
    model.fit(images, np.arange(60) % 3, np.arange(60) // 30)
    assert_same_answers(session_of(model, tmp_path), model, images[:20])


@pytest.mark.parametrize("label", ["heavy", "weight"])
def test_onnx_keeps_the_calibration_of_the_advice(label, tmp_path):
    for name in METHODS.keys() - {"constant", "linear", "centred"}:
        del METHODS[name]
    data = herds(label)
    model, X = advise(data).model, data.X[:30]
    found = assert_same_answers(session_of(model, tmp_path), model, X)
    if label == "weight":
        for end, values in model.row_uncertainty(X).items():
            np.testing.assert_allclose(found[end], values, rtol=1e-5)


def test_onnx_metadata_describe_the_features_and_hold_no_path(tmp_path):
    session = session_of(fit_method("linear", herds("size")), tmp_path)
    metadata = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    assert metadata["classes"] == ["l", "m", "s"]
    assert [(each["column"], each["category"]) for each in metadata["features"]] == [
        ("height", None),
        ("breed", "angus"),
        ("breed", "jersey"),
    ]
    assert b"graphs.py" not in (tmp_path / "model.onnx").read_bytes()


@pytest.mark.parametrize(("method", "cause"), [("boosting", "only the"), ("coral", "again")])
def test_onnx_refuses_other_methods_with_the_cause(method, cause, tmp_path):
    result = export(fit_method(method, herds("heavy")), tmp_path)
    assert result.exit_code == 1
    assert cause in result.output
    assert not (tmp_path / "model.onnx").exists()
