import io

import numpy as np
import pytest
from PIL import Image

from zsda_core.datasets.limits import LimitError, Limits
from zsda_core.datasets.loading import load_upload


@pytest.mark.parametrize("layout", ["{}/{}", "top/data/{}/{}", "{}/images/{}", "images\\{}\\{}"])
def test_layouts_with_loose_images_as_unlabelled(zipped, picture, layout):
    places = [("art", "cat/1.JPG"), ("art", "dog/1.png"), ("new", "2.png")]
    files = {layout.format(*place): picture(i) for i, place in enumerate(places)}
    clutter = {"__MACOSX/art/cat/._1.JPG": b"x", "art/.DS_Store": b"x", "art/cat/Thumbs.db": b"x"}
    data = load_upload({"set.zip": zipped(files | clutter)})
    assert (data.domain.tolist(), data.y.tolist()) == (["art", "art", "new"], ["cat", "dog", ""])
    assert [Image.open(io.BytesIO(small)).format for small in data.thumbnails] == ["JPEG"] * 3
    assert not any("left out" in note for note in data.notes)


def test_a_zip_per_domain(zipped, picture):
    upload = {
        "art.zip": zipped({"cat/1.png": picture()}),
        "web.zip": zipped({"web/dog/1.png": picture()}),
    }
    data = load_upload(upload)
    assert (data.domain.tolist(), data.y.tolist()) == (["art", "web"], ["cat", "dog"])


def test_every_form_of_one_picture_gives_the_same_pixels(picture):
    levels = np.full((32, 32), 255, dtype=np.uint8)
    levels[:16, :8], levels[16:, 16:] = 0, 128
    grey = Image.fromarray(levels)
    clear = np.dstack([np.where(levels == 255, 0, levels)] * 3 + [(levels != 255) * 255])
    turn = Image.Exif()
    turn[0x0112] = 6
    forms = {
        "grey.png": picture(grey),
        "rgba.png": picture(Image.fromarray(clear.astype(np.uint8))),
        "palette.gif": picture(grey.convert("P"), "GIF"),
        "deep.png": picture(Image.fromarray(levels.astype(np.uint16) * 257)),
        "cmyk.jpg": picture(grey.convert("CMYK"), "JPEG", quality=100),
        "turned.jpg": picture(grey.rotate(90), "JPEG", quality=100, exif=turn),
    }
    assert np.abs(load_upload(forms).X - levels.ravel() / 255).max() < 0.02


def test_an_unreadable_image_is_named_and_can_be_skipped(picture):
    files = {"a/cat/bad.png": picture()[:60], "a/dog/good.png": picture()}
    with pytest.raises(ValueError, match=r"a/cat/bad\.png cannot be read as an image"):
        load_upload(files)
    data = load_upload(files, missing="drop-rows")
    assert (data.y.tolist(), data.row_ids.tolist()) == (["dog"], ["a/dog/good.png"])
    assert "Left out unreadable images: a/cat/bad.png." in data.notes


def test_too_many_pixels_are_refused_from_the_header(picture):
    header_only = picture(Image.new("1", (3000, 3000)))[:100]
    with pytest.raises(LimitError, match=r"big\.png has 9,000,000 pixels"):
        load_upload({"a/b/big.png": header_only}, limits=Limits(image_pixels=10**6))


def test_a_doubtful_layout_is_explained(picture):
    with pytest.raises(ValueError, match="lies too deep"):
        load_upload({"a/train/cat/1.png": picture(), "b/train/cat/1.png": picture()})
    flat = load_upload({"cat/1.png": picture(), "dog/1.png": picture()})
    assert "no class folders" in flat.notes[0]
