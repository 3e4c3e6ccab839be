"""No test reaches a real address: each is replaced by one on a server of the test's own."""

import gzip
import hashlib
import pickle
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from zsda_core import load_dataset
from zsda_core.datasets.builtin import BUILT_IN
from zsda_core.datasets.catalogue import DOWNLOADS
from zsda_core.datasets.downloads import fetch, read_download
from zsda_core.datasets.loading import available_datasets


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.server.files.get(self.path[1:])
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + self.server.withheld))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        local.files, local.withheld, local.url = {}, 0, f"http://127.0.0.1:{local.server_port}"
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, download in DOWNLOADS.items():
            files = tuple(replace(f, url=f"{local.url}/home/{f.name}") for f in download.files)
            monkeypatch.setitem(DOWNLOADS, name, replace(download, files=files))
        yield local
        local.shutdown()


def serve(server, folder, under="home"):
    server.files |= {f"{under}/{path.name}": path.read_bytes() for path in folder.iterdir()}


def kept_files(cache):
    return [path.name for path in cache.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("name", "shape", "domains"),
    [
        ("mnist-r", (6000, 256), ["0", "15", "30", "45", "60", "75"]),
        ("school", (15_362, 28), [str(i) for i in range(1, 140)]),
        ("office-caltech-surf", (2533, 800), ["amazon", "caltech", "dslr", "webcam"]),
    ],
)
def test_a_download_is_then_known_by_name_and_is_not_repeated(
    server, test_data, name, shape, domains
):
    serve(server, test_data / name)
    reports = []
    fetch(name, progress=lambda *report: reports.append(report))
    data = load_dataset(name)
    assert (data.X.shape, data.domain_names) == (shape, domains)
    assert data.task == ("regression" if name == "school" else "classification")
    assert reports[-1][1] == reports[-1][2] > 0
    server.files.clear()
    assert fetch(name).fingerprint == data.fingerprint


def test_a_mirror_and_a_folder(server, test_data):
    serve(server, test_data / "school", under="mirror")
    sources = (f"{server.url}/mirror/", test_data, test_data / "school")
    assert len({read_download("school", source).fingerprint for source in sources}) == 1
    assert available_datasets() == list(BUILT_IN)


def test_only_a_named_source_may_lack_a_domain(server, test_data):
    serve(server, test_data / "office-caltech-decaf6")
    with pytest.raises(ValueError, match=r"amazon_decaf\.mat could not be downloaded"):
        fetch("office-caltech-decaf6")
    data = fetch("office-caltech-decaf6", test_data)
    assert data.domain_names == ["dslr", "webcam"] and "amazon_decaf.mat" in data.notes[0]


def test_a_failed_download_says_which_file_to_put_where(cache, test_data):
    place = cache / "downloads" / "school" / "school.mat"
    with pytest.raises(ValueError, match="could not be downloaded") as caught:
        fetch("school")
    assert f"/home/school.mat as {place}" in str(caught.value)
    place.write_bytes((test_data / "school" / "school.mat").read_bytes())
    assert len(fetch("school").X) == 15_362


@pytest.mark.parametrize(
    ("name", "withheld", "message"),
    [
        ("school", 0, "does not match its checksum"),
        ("school", 100, "could not be downloaded"),
        ("office31-images", 100, "could not be downloaded"),
        ("office31-images", 0, "cannot be read as a zip"),
    ],
)
def test_a_broken_download_leaves_nothing(server, cache, name, withheld, message):
    server.files[f"home/{DOWNLOADS[name].files[0].name}"] = b"<html>Sign in to the Wi-Fi</html>"
    server.withheld = withheld
    with pytest.raises(ValueError, match=message):
        fetch(name)
    assert kept_files(cache) == []


@pytest.mark.parametrize("reply", [b"", b"<html>Are you a robot?</html>"])
@pytest.mark.parametrize("name", ["office-home", "office31-images"])
def test_an_empty_or_wrong_reply_says_which_file_to_put_where(server, cache, name, reply):
    server.files[f"home/{name}.zip"] = reply
    with pytest.raises(ValueError) as caught:
        fetch(name)
    place = cache / "downloads" / name / f"{name}.zip"
    assert f"Save {server.url}/home/{name}.zip as {place}" in str(caught.value)
    assert kept_files(cache) == []


def test_another_pickle_is_not_opened(server, tmp_path, monkeypatch):
    content = gzip.compress(pickle.dumps([]))
    (tmp_path / "MNIST_6rot.pkl.gz").write_bytes(content)
    server.files["home/MNIST_6rot.pkl.gz"] = content
    monkeypatch.setattr(pickle, "loads", lambda *args, **kwargs: pytest.fail("unpickled"))
    for source in (None, tmp_path):
        with pytest.raises(ValueError, match="checksum"):
            fetch("mnist-r", source)


@pytest.mark.parametrize(
    ("name", "layout"),
    [("office31-images", "top/data/Office31/{}/images/{}"), ("office-caltech-images", "top/{}/{}")],
)
def test_photographs_are_picked_from_a_repository_and_counted(
    server, zipped, picture, name, layout
):
    DOWNLOADS[name] = replace(DOWNLOADS[name], rows={"amazon": 2, "caltech": 1})
    places = [("amazon", "bike/1.jpg"), ("amazon", "mug/1.jpg"), ("Caltech", "mug/1.jpg")]
    files = {layout.format(*place): picture() for place in places} | {"top/img/plot.jpg": b""}
    server.files[f"home/{name}.zip"] = zipped(dict(list(files.items())[1:]))
    with pytest.raises(ValueError, match="hold amazon 1, caltech 1, and not amazon 2, caltech 1"):
        fetch(name, image_features="pixels")
    server.files[f"home/{name}.zip"] = zipped(files)
    data = fetch(name, store_as="photos", image_features="pixels")
    assert data.domain.tolist() == ["amazon", "amazon", "caltech"]
    assert (data.y.tolist(), available_datasets()[-1]) == (["bike", "mug", "mug"], "photos")


def test_office_home_is_read_by_position(server, zipped):
    table = "0,1,2,3\n0.5,1,Bed,Art\n1.5,2,Pen,RealWorld\n2.5,3,Bed,realworld\n"
    content = server.files["home/office-home.zip"] = zipped({"d/OfficeHomeResnet50.csv": table})
    download = DOWNLOADS["office-home"]
    file = replace(download.files[0], sha256=hashlib.sha256(content).hexdigest())
    DOWNLOADS["office-home"] = replace(download, files=(file,))
    data = fetch("office-home")
    assert (data.X.tolist(), data.y.tolist()) == (
        [[0.5, 1], [1.5, 2], [2.5, 3]],
        ["Bed", "Pen", "Bed"],
    )
    assert data.domain_names == ["art", "realworld"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["mnist"], "Choose from: mnist-r"), (["school", None, "../up"], "cannot name a data set")],
)
def test_bad_names(arguments, message):
    with pytest.raises(ValueError, match=message):
        fetch(*arguments)
