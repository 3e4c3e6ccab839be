import hashlib
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from zsda_core import load_dataset
from zsda_core.datasets import cache as cached_sets
from zsda_core.datasets.loading import load_upload
from zsda_core.encoding import images
from zsda_core.encoding.encoder import Encoder
from zsda_core.encoding.image_network import ImageNetwork
from zsda_core.encoding.scaling import unit_rows
from zsda_core.readers.options import ReadOptions

transformers = pytest.importorskip("transformers", reason="Needs the images extra.")

SIZES = {
    "image_size": 32,
    "hidden_size": 8,
    "intermediate_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A model's folder. A classifier's checkpoint has no pooler, which loading would make up."""
    folder = tmp_path_factory.mktemp("tiny")
    config = transformers.ViTConfig(**SIZES)
    transformers.ViTForImageClassification(config).save_pretrained(folder)
    transformers.ViTImageProcessorPil(size=32).save_pretrained(folder)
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
    embedded, encode = [], ImageNetwork.__call__

    def counting(self, batch):
        embedded.append(len(batch))
        return encode(self, batch)

    def interrupt(work, done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr(ImageNetwork, "__call__", counting)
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
    with pytest.raises(ValueError, match=r'pip install "\.\[images\]"'):
        load_upload(files, image_features=tiny)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("MobileViT", {"crop_size": 32}),
        ("EfficientNet", {"rescale_offset": True, "rescale_factor": 1 / 127.5}),
        ("ViT", {"do_normalize": False}),
    ],
)
def test_a_model_is_fed_as_its_own_processor_would(kind, settings, picture, tmp_path):
    model = transformers.ViTModel(transformers.ViTConfig(**SIZES)).eval()
    processor = getattr(transformers, f"{kind}ImageProcessorPil")(size=32, **settings)
    for part in (model, processor):
        part.save_pretrained(tmp_path / "model")
    image = Image.fromarray(np.random.default_rng(0).integers(0, (255, 99, 30), (32, 32, 3), "u1"))
    data = load_upload({"1.png": picture(image)}, image_features=str(tmp_path / "model"))
    with torch.no_grad():
        expected = model(**processor(image, return_tensors="pt")).pooler_output
    np.testing.assert_allclose(data.X, expected, atol=1e-6)


def test_weights_alone_are_fed_the_usual_way_only_if_their_kind_has_one(picture, tmp_path):
    transformers.ViTModel(transformers.ViTConfig(**SIZES)).save_pretrained(tmp_path / "vit")
    transformers.BeitModel(transformers.BeitConfig(**SIZES)).save_pretrained(tmp_path / "beit")
    with pytest.warns(UserWarning, match="standardised as for ImageNet"):
        assert load_upload({"1.png": picture()}, image_features=str(tmp_path / "vit")).X.any()
    with pytest.raises(ValueError, match=r"lacks preprocessor_config\.json"):
        load_upload({"1.png": picture()}, image_features=str(tmp_path / "beit"))


def test_a_model_whose_features_would_be_random_is_refused(picture, tmp_path):
    masking = transformers.ViTMAEModel(transformers.ViTMAEConfig(patch_size=8, **SIZES))
    unfinished = transformers.ViTModel(transformers.ViTConfig(**SIZES))
    unfinished.config.num_hidden_layers = 2
    for model, message in ((masking, "other features each time"), (unfinished, "lack weights")):
        for part in (model, transformers.ViTImageProcessorPil(size=32)):
            part.save_pretrained(tmp_path / message)
        with pytest.raises(ValueError, match=message):
            load_upload({"1.png": picture()}, image_features=str(tmp_path / message))


def first_release_store(cache, model, image, thumbnail):
    """Features that are all 7, where the first release would have kept those of ``image``."""
    (cache / "embeddings").mkdir(parents=True)
    name = hashlib.sha256(repr(model).encode()).hexdigest()[:16]
    row = hashlib.sha256(image).digest(), np.full(8, 7, np.float32).tobytes(), thumbnail
    with closing(sqlite3.connect(cache / "embeddings" / f"{name}.sqlite")) as store, store:
        store.execute("CREATE TABLE images (key PRIMARY KEY, features, thumbnail)")
        store.execute("INSERT INTO images VALUES (?, ?, ?)", row)


@pytest.mark.parametrize(
    ("model", "mode", "served"),
    [
        ("facebook/dinov2-small", "RGB", True),
        ("facebook/dinov2-small", "I;16", False),
        ("apple/mobilevit-small", "RGB", False),
    ],
)
def test_only_right_features_of_the_first_release_are_served_and_no_picture_is_kept(
    tiny, picture, cache, monkeypatch, model, mode, served
):
    image, encoder = (
        picture(Image.new(mode, (8, 8), 200)),
        ImageNetwork(tiny, 65535, ReadOptions(), None),
    )
    first_release_store(cache, model, image, picture(1, "JPEG"))
    monkeypatch.setattr(images, "ImageNetwork", lambda *arguments: encoder)
    data = load_upload({"1.png": image, "2.png": picture(2)}, image_features=model)
    assert (data.X[0] == 7).all() == served
    assert all(b"JFIF" in thumbnail for thumbnail in data.thumbnails)
    assert not any(b"JFIF" in path.read_bytes() for path in (cache / "embeddings").iterdir())


def test_a_set_that_the_first_release_made_with_another_model_is_doubted():
    data = load_dataset("turning-moons")
    data.description = "Features are from apple/mobilevit-small."
    cached_sets.store("photos", data)
    assert load_dataset("photos").notes == []
    arrays = dict(np.load(cached_sets.cached_path("photos")))
    details = json.loads(arrays.pop("details").item())
    del details["made_from"]
    np.savez(cached_sets.cached_path("photos"), details=json.dumps(details), **arrays)
    assert "may be wrong" in load_dataset("photos").notes[0]


def test_later_images_get_the_same_network_wherever_its_folder_is(tiny, picture, tmp_path):
    data = load_upload({"1.png": picture(1), "2.png": picture(2)}, image_features=tiny)
    assert data.encoder.pretrained == tiny
    moved = str(shutil.copytree(tiny, tmp_path / Path(tiny).name))
    for options in ({}, {"image_features": moved}):
        later = load_upload({"2.png": picture(2)}, like=data.encoder, **options)
        assert pytest.approx(data.X[1:], abs=1e-5) == later.X
    with pytest.raises(ValueError, match="needs the same again"):
        load_upload({"2.png": picture(2)}, like=data.encoder, image_features="pixels")


def test_a_stored_network_is_downloaded_only_when_it_is_named(picture, monkeypatch):
    asked = []

    def cached_file(name, file, revision, local_files_only):
        asked.append(local_files_only)
        raise OSError("Not there.")

    monkeypatch.setattr(transformers.utils, "cached_file", cached_file)
    like = Encoder(images=images.ImageEncoder("someone/network", "abc"))
    with pytest.raises(ValueError, match="someone/network, which is not on this machine"):
        load_upload({"1.png": picture(1)}, like=like)
    with pytest.raises(ValueError, match="Not there"):
        load_upload({"1.png": picture(1)}, like=like, image_features="someone/network")
    assert asked == [True, False]
