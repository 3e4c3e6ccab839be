import io

import numpy as np
import pytest
from PIL import Image

from zsda_core import load_dataset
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
        load_upload({"a/indoors/cat/1.png": picture(), "b/indoors/cat/1.png": picture()})
    flat = load_upload({"cat/1.png": picture(), "dog/1.png": picture()})
    assert "no class folders" in flat.notes[0]


def test_levels_of_16_bits_keep_their_brightness(picture):
    levels = (500, 520, 40_000)
    files = {f"{n}.png": picture(Image.fromarray(np.full((8, 8), n, np.uint16))) for n in levels}
    np.testing.assert_allclose(load_upload(files).X[:, 0], np.divide(levels, 65_535), rtol=1e-5)
    with pytest.raises(ValueError, match="levels from 300 to 300, and does not say which is white"):
        load_upload({"a.tif": picture(Image.new("F", (8, 8), 300), "TIFF")})


@pytest.fixture
def folder(tmp_path, picture):
    """Writes a different picture to each of these paths."""

    def write(*paths):
        for seed, path in enumerate(paths):
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(picture(seed))
        return tmp_path

    return write


def places(data):
    return list(zip(data.domain.tolist(), data.y.tolist(), strict=True))


FOUR = [("a", "bus"), ("a", "train"), ("b", "bus"), ("b", "train")]


@pytest.mark.parametrize(
    ("layout", "given"),
    [
        ("set/{}/{}", ["set/a", "set/b"]),
        ("set/{}/images/{}", ["set/a/images", "set/b/images"]),
        ("set/{}/train/{}", ["set/a", "set/b"]),
        ("set/{}/train/{}", ["set/a/train", "set/b/train"]),
        ("set/{}/train/{}", ["set"]),
        ("set/val/{}/{}", ["."]),
        ("set-{0}/{0}/{1}", ["set-a", "set-b"]),
    ],
)
def test_a_folder_for_each_domain_and_folders_for_training(folder, layout, given):
    root = folder(*(f"{layout.format(*place)}/1.png" for place in FOUR))
    assert places(load_dataset([root / path for path in given])) == FOUR


def test_the_parts_of_a_split_are_joined(folder):
    root = folder("a/test/cat/1.png", "a/train/dog/1.png", "b/test/1.png", "c/cat/1.png")
    assert places(load_dataset(root)) == [("a", "cat"), ("a", "dog"), ("b", ""), ("c", "cat")]


@pytest.mark.parametrize(
    "line",
    [
        "{}/my photos/{}.png {}",
        "/home/them/data/{}/my photos/{}.png {}",
        "D:\\data\\{}\\my photos\\{}.png\t{}",
        "../{}/my photos/{}.png,{}",
    ],
)
def test_list_files_with_the_paths_of_another_machine(folder, zipped, line):
    root = folder(*(f"set/{d}/my photos/{n}.png" for d in "ab" for n in (1, 2))) / "set"
    expected = load_dataset(root).X[[1, 0, 3, 2]]
    (root / "lists").mkdir()
    for domain in "ab":
        rows = [line.format(domain, 2, 0), line.format(domain, 1, 7)]
        (root / "lists" / f"{domain}_list.txt").write_text("\n".join(rows))
    lists = sorted((root / "lists").iterdir())
    files = {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*.*")}
    upload = load_upload({"set.zip": zipped(files)})
    for data in (load_dataset(root), load_dataset(lists), load_dataset([root, *lists]), upload):
        assert places(data) == [("a", 0), ("a", 7), ("b", 0), ("b", 7)]
        assert (expected == data.X).all() and data.row_ids[0].endswith("2.png")


def test_one_list_with_a_header_and_a_domain_column(folder):
    root = folder("all/1.png", "all/2.png", "all/3.png")
    (root / "list.csv").write_text("file,site,label\n2.png,a,cat\n1.png,b,\n")
    assert places(data := load_dataset(root)) == [("a", "cat"), ("b", "")]
    assert "Left out 1 images that are in no list." in data.notes


def test_a_list_with_several_unnamed_columns_asks_for_the_label(picture):
    files = {"1.png": picture(), "2.png": picture(), "list.txt": b"1.png 5 0\n2.png 6 1\n"}
    with pytest.raises(ValueError, match=r"column 2, column 3.*--label-column"):
        load_upload(files)
    assert load_upload(files, label_column="last").y.tolist() == [0, 1]


def test_class_folders_give_the_names_unless_the_lists_are_asked_for(folder):
    root = folder(*(f"{domain}/{name}/1.png" for domain, name in FOUR))
    for domain in "ab":
        (root / f"{domain}.txt").write_text("bus/1.png 0\ntrain/1.png 1\n")
    assert places(load_dataset(root)) == FOUR
    listed = load_dataset([root / "a.txt", root / "b.txt"])
    assert listed.y.tolist() == [0, 1, 0, 1] and (load_dataset(root).X == listed.X).all()


def test_a_listed_image_that_is_absent_is_not_taken_from_another_domain(picture):
    images = dict.fromkeys(["a/1.png", "a/2.png", "b/1.png"], picture())
    lists = {f"{d}.txt": f"/x/{d}/1.png 0\n/x/{d}/2.png 1\n".encode() for d in "abc"}
    two = images | {name: lists[name] for name in ("a.txt", "b.txt")}
    with pytest.raises(ValueError, match=r"'/x/b/2\.png' in b\.txt, line 2"):
        load_upload(two)
    assert len(load_upload(two, missing="drop-rows").X) == 3
    with pytest.raises(ValueError, match="both lead to a/1"):
        load_upload(images | lists, missing="drop-rows")


def test_an_uploaded_list_never_reaches_the_disk(folder):
    path = folder("secret/1.png") / "secret" / "1.png"
    with pytest.raises(ValueError, match="Give their folder or zip") as caught:
        load_upload({"list.txt": f"{path} 0\n".encode()})
    assert "--keep" not in str(caught.value)
