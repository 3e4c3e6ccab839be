import io
import tracemalloc

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from zsda_core import load_dataset
from zsda_core.datasets.limits import MB, LimitError, Limits
from zsda_core.datasets.loading import load_upload

X = np.arange(12.0).reshape(4, 3)
Y = np.array([1, 2, 1, 2])


def npz(**arrays):
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def mat(**arrays):
    content = io.BytesIO()
    scipy.io.savemat(content, arrays, do_compression=True)
    return content.getvalue()


def cells(*items):
    array = np.empty((1, len(items)), dtype=object)
    for i, item in enumerate(items):
        array[0, i] = item
    return array


def v73(path, fill):
    """MATLAB's header before an HDF5 file, whose arrays MATLAB stores transposed."""
    with h5py.File(path, "w", userblock_size=512) as root:
        fill(root)
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return path


@pytest.mark.parametrize("features", ["fts", "feas", "resnet50_features", "X"])
@pytest.mark.parametrize(("key", "labels"), [("labels", Y[:, None] * 1.0), ("Y", Y[None] - 1)])
def test_the_usual_keys_with_labels_from_0_or_1_in_a_row_or_a_column(features, key, labels):
    data = load_upload({"amazon.mat": mat(**{features: X, key: labels})})
    assert (data.X == X).all() and data.y.tolist() == labels.ravel().tolist()
    assert (data.y.dtype, data.domain_names) == (np.int64, ["amazon"])


@pytest.mark.parametrize("stored", [X.T, X.reshape(4, 3, 1, 1), scipy.sparse.csc_array(X)])
def test_transposed_unflattened_and_sparse_features(stored):
    assert (load_upload({"a.mat": mat(X=stored, Y=Y)}).X == X).all()


def test_one_hot_and_text_labels():
    assert load_upload({"a.npz": npz(X=X, y=np.eye(2)[Y - 1])}).y.tolist() == [0, 1, 0, 1]
    named = load_upload({"a.mat": mat(X=X, Y=cells("cat", "NA", "", "007"))})
    assert named.y.tolist() == ["cat", "NA", "", "007"]
    assert named.labelled.tolist() == [True, True, False, True]


def test_version_7_3(tmp_path):
    def plain(root):
        root["fts"], root["labels"] = X.T, Y[None] * 1.0

    def in_cells(root):
        for key, parts in (("X", (X[:3], X[3:])), ("Y", (Y[:3, None], Y[3:, None]))):
            stored = [root.create_dataset(f"#refs#/{key}{len(p)}", data=p.T) for p in parts]
            root[key] = np.array([[part.ref] for part in stored], dtype=h5py.ref_dtype)

    for fill in (plain, in_cells):
        data = load_dataset(v73(tmp_path / "a.mat", fill))
        assert (data.X == X).all() and (data.y == Y).all()
    assert data.domain.tolist() == ["1", "1", "1", "2"]


@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_version_7_3_cannot_point_into_another_file(tmp_path, way):
    other = str(tmp_path / "other.h5")
    with h5py.File(other, "w") as root:
        root["X"] = X

    def fill(root):
        if way == "link":
            root["X"] = h5py.ExternalLink(other, "X")
        elif way == "storage":
            root.create_dataset("X", (2, 2), "u1", external=[(other, 0, 4)])
        else:
            layout = h5py.VirtualLayout(X.shape, X.dtype)
            layout[:] = h5py.VirtualSource(other, "X", X.shape)
            root.create_virtual_dataset("X", layout)

    with pytest.raises(ValueError, match=r"no array named|not a full array stored in the file"):
        load_dataset(v73(tmp_path / "a.mat", fill))


def test_a_file_per_domain_with_one_unlabelled():
    data = load_upload({"amazon_SURF.mat": mat(fts=X, labels=Y), "dslr_SURF.mat": mat(fts=X)})
    assert data.domain_names == ["amazon", "dslr"]
    assert data.labelled.tolist() == [True] * 4 + [False] * 4
    assert data.classes.tolist() == [1, 2]


def test_groups_numbered_domains_and_a_label_that_means_none():
    content = npz(X=X, y=[0, 1, -1, -1], domain=[0.0, 0, 15, 15], groups=[5, 5, 6, 7])
    data = load_upload({"a.npz": content}, unlabelled=-1)
    assert (data.domain_names, data.classes.tolist()) == (["0", "15"], [0, 1])
    assert data.groups.tolist() == ["5", "5", "6", "7"]


def test_many_whole_numbers_are_classes_unless_they_thin_out():
    def task(y, **options):
        return load_upload({"a.npz": npz(X=np.ones((len(y), 1)), y=y)}, **options).task

    scores = np.random.default_rng(0).normal(40, 10, 2000).round()
    assert task(np.repeat(np.arange(65), np.linspace(15, 99, 65, dtype=int))) == "classification"
    assert (task(scores), task(scores, task="classification")) == ("regression", "classification")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.npz": npz(data=X)}, "no array named x or fts.*It has: data"),
        ({"a.npz": npz(X=X, y=Y[:2])}, "4 rows of features but 2 labels"),
        ({"a.npz": npz(X=X.astype(str))}, "must be numbers"),
        ({"a.npz": npz(X=X), "b.npz": npz(X=X[:, :2])}, "a.npz has 3 features, but b.npz has 2"),
        (
            {"a.npz": npz(X=X), "b.npz": npz(X=np.where(X == 5, np.nan, X))},
            "b.npz, row 2, column 3",
        ),
        ({"a.mat": mat(X=cells(X, X), Y=cells(Y))}, "one cell for each cell"),
    ],
)
def test_arrays_that_do_not_fit_are_explained(files, message):
    with pytest.raises(ValueError, match=message):
        load_upload(files)


@pytest.mark.parametrize("form", ["npz", "mat", "cells", "sparse"])
def test_a_small_file_of_a_huge_array_is_refused_before_it_is_unpacked(form):
    huge = np.zeros((2000, 2000))
    stored = {"cells": cells(huge), "sparse": scipy.sparse.csc_array(huge.shape)}.get(form, huge)
    upload = {"a.npz": npz(X=stored)} if form == "npz" else {"a.mat": mat(X=stored)}
    tracemalloc.start()
    try:
        with pytest.raises(LimitError):
            load_upload(upload, limits=Limits(cells=10_000, unpacked_bytes=MB))
        assert tracemalloc.get_traced_memory()[1] < huge.nbytes / 3
    finally:
        tracemalloc.stop()


def test_what_pack_gives_keeps_its_target_unlabelled(tmp_path):
    X, y, sample_domain = load_dataset("turning-moons").pack("45")
    np.savez(tmp_path / "packed.npz", X=X, y=y, sample_domain=sample_domain)
    data = load_dataset(tmp_path / "packed.npz")
    assert data.classes.tolist() == [0, 1] and (data.labelled == (sample_domain >= 0)).all()


def test_any_key_can_be_named_and_the_messages_list_the_keys():
    upload = {"a.npz": npz(emb=X, kind=Y, place=list("aabb"), cow=[9, 7, 8, 3])}
    with pytest.raises(ValueError, match=r"It has: emb, kind, place, cow.*--features-key"):
        load_upload(upload)
    assert "also has: kind, place, cow" in load_upload(upload, features_key="EMB").notes[0]
    with pytest.raises(ValueError, match=r"no array named sort\. It has: emb.*--label-column"):
        load_upload(upload, features_key="emb", label_column="sort")
    roles = {"label_column": "kind", "domain_column": "place", "id_column": "cow"}
    data = load_upload(upload, features_key="emb", **roles)
    assert (data.X == X).all() and (data.y == Y).all() and data.domain_names == ["a", "b"]
    assert data.row_ids.tolist() == ["9", "7", "8", "3"] and not data.ids_are_row_numbers


def test_pickled_ids_that_nobody_asked_for_are_passed_over():
    data = load_upload({"a.npz": npz(X=X, y=Y, ids=np.array(list("wxyz"), dtype=object))})
    assert data.row_ids is None and data.ids_are_row_numbers


@pytest.mark.parametrize(
    ("keys", "domains"),
    [
        ("Xs Ys Xt Yt", ["source", "target"]),
        ("X_src Y_src X_tar Y_tar", ["src", "tar"]),
        ("source_features source_labels target_features target_labels", ["source", "target"]),
        ("trainX trainY testX testY", ["train", "test"]),
    ],
)
def test_source_and_target_in_one_file(keys, domains):
    arrays = dict(zip(keys.split(), (X, Y, X[:2].T + 1, Y[:2]), strict=True))
    data = load_upload({"a.mat": mat(**arrays)})
    assert data.domain_names == domains and data.y.tolist() == [*Y, *Y[:2]]
    assert data.X.tolist() == [*X.tolist(), *(X[:2] + 1).tolist()]


def test_samples_in_columns_with_no_labels_to_tell_by():
    upload = {"a.mat": mat(Xs=X.T, Ys=Y, Xt=X[:2].T)}
    with pytest.raises(ValueError, match=r"Xs in a\.mat has 3 features, but Xt.*--transpose"):
        load_upload(upload)
    assert load_upload(upload, transpose=True).X.shape == (6, 3)


def test_side_files_are_left_out_but_a_domain_under_another_key_is_not():
    files = {"a_SURF.mat": mat(fts=X, labels=Y), "b_SURF.mat": mat(fts=X, labels=Y)}
    data = load_upload(files | {"a_SURF_imgs.mat": mat(imgNames=cells("p", "q", "r", "s"))})
    assert data.domain_names == ["a", "b"] and "Left out a_SURF_imgs.mat" in data.notes[0]
    with pytest.raises(ValueError, match=r"c_SURF\.mat has no array named"):
        load_upload(files | {"c_SURF.mat": mat(surf=X, labels=Y)})


@pytest.mark.parametrize("matrix", [X, scipy.sparse.csr_matrix(X), scipy.sparse.coo_array(X)])
def test_a_matrix_in_memory(matrix):
    data = load_dataset(matrix, y=["u", "v", None, None], domain=list("aabb"))
    assert (data.X == X).all() and data.labelled_domains == ["a"]
    assert load_dataset(matrix, y=[0.5, 1, None, 2]).task == "regression"
    with pytest.raises(LimitError):
        load_dataset(matrix, limits=Limits(cells=5))
