import sys

import numpy as np
import pytest

from zsda_core import load_dataset
from zsda_core.datasets import embedding
from zsda_core.datasets.loading import load_upload
from zsda_core.preprocessing import unit_rows

transformers = pytest.importorskip("transformers", reason="Needs the images extra.")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A model's folder. A classifier's checkpoint has no pooler, which loading would make up."""
    folder = tmp_path_factory.mktemp("tiny")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.ViTConfig(image_size=32, intermediate_size=8, **sizes)
    transformers.ViTForImageClassification(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("model", "reference"),
    [("facebook/dinov2-small", "dinov2"), ("microsoft/resnet-50", "resnet50")],
)
def test_hub_models_give_the_reference_features(test_data, model, reference):
    paths = sorted((test_data / "office-caltech-images" / "dslr").glob("b*/frame_0001.jpg"))
    files = {f"dslr/{path.parent.name}/1.jpg": path.read_bytes() for path in paths}
    data = load_upload(files, image_features=model)
    known = load_dataset(test_data / "office-features" / f"office-caltech-{reference}.npz")
    cosines = unit_rows(data.X) @ unit_rows(known.X).T
    assert known.y[cosines.argmax(axis=1)].tolist() == ["backpack", "bike"]
    assert cosines.max(axis=1).min() > 0.9


def test_interrupted_work_resumes_and_equals_an_unbroken_run(tiny, picture, monkeypatch, tmp_path):
    files = {f"a/{i % 2}/{i}.png": picture(i) for i in range(20)}
    embedded, encode = [], embedding._Encoder.__call__

    def counting(self, pixels):
        embedded.append(len(pixels))
        return encode(self, pixels)

    def interrupt(work, done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr(embedding._Encoder, "__call__", counting)
    with pytest.raises(KeyboardInterrupt):
        load_upload(files, image_features=tiny, progress=interrupt)
    resumed = load_upload(files, image_features=tiny)
    renamed = load_upload({f"b{name}": image for name, image in files.items()}, image_features=tiny)
    assert embedded == [16, 4]
    monkeypatch.setenv("ZSDA_CACHE", str(tmp_path / "fresh"))
    unbroken = load_upload(files, image_features=tiny)
    assert resumed.X.shape == (20, 8) and (resumed.X == renamed.X).all()
    np.testing.assert_allclose(resumed.X, unbroken.X, atol=1e-6)
    assert resumed.thumbnails == unbroken.thumbnails


def test_an_unreadable_image_keeps_the_others_in_line(tiny, picture):
    files = {"a/cat/1.png": picture(1), "a/dog/2.png": b"none", "a/eel/3.png": picture(3)}
    data = load_upload(files, image_features=tiny, missing="drop-rows")
    alone = load_upload({"3.png": picture(3)}, image_features=tiny)
    assert data.y.tolist() == ["cat", "eel"] and (data.X[1] == alone.X[0]).all()


def test_what_cannot_run_is_explained(tiny, picture, tmp_path, monkeypatch):
    files = {"1.png": picture()}
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match="cannot be loaded"):
        load_upload(files, image_features=str(empty))
    with pytest.raises(ValueError, match="cannot use the device 'cuda:99'"):
        load_upload(files, image_features=tiny, device="cuda:99")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ValueError, match=r"zsda\[images\]"):
        load_upload(files, image_features=tiny)
