"""Vectors in one file, with their labels and domains in another."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import io as matlab
from scipy import sparse

from zsda_core import load_dataset
from zsda_core.datasets.loading import load_upload, preview_upload

X = np.random.default_rng(0).normal(size=(6, 5)).round(3)
Y = [1, 0, 2, 1, 0, 2]
SITES = list("aaabbb")
CELLS = [f"cell{i}" for i in range(6)]
VECTORS = pd.DataFrame(X, CELLS, [f"PC{i}" for i in range(5)])
META = pd.DataFrame({"label": Y, "site": SITES, "n_genes": [9, 4, 7, 4, 5, 8]}, CELLS)


def saved(save, *arguments, **keywords):
    save(content := io.BytesIO(), *arguments, **keywords)
    return content.getvalue()


def npy(array):
    return saved(np.save, np.asarray(array))


def csv(table, **options):
    return table.to_csv(**{"index": False} | options).encode()


def lines(values):
    return "".join(f"{value}\n" for value in values).encode()


WITH_SITES = {
    "two tables": {"pcs.csv": csv(VECTORS), "cells.tsv": csv(META, sep="\t")},
    "shuffled ids": {"a.csv": csv(VECTORS, index=True), "b.csv": csv(META[::-1], index=True)},
    "more ids": {
        "a.csv": csv(VECTORS, index=True, index_label="cell"),
        "b.csv": csv(pd.concat([META[:1].set_axis(["x"]), META]), index=True, index_label="cell"),
    },
    "no header": {"vectors.txt": saved(np.savetxt, X), "meta.csv": csv(META)},
    "npy and a table": {"embeddings.npy": npy(X), "cells.csv": csv(META)},
    "npz and a table": {"a.npz": saved(np.savez, X=X), "metadata.csv": csv(META)},
    "three npy": {"X.npy": npy(X), "y.npy": npy(Y), "domain.npy": npy(SITES)},
    "sparse": {
        "X.npz": saved(sparse.save_npz, sparse.csr_array(X)),
        "y.npy": npy(Y),
        "domains.txt": lines(SITES),
    },
    "lines": {"vectors.csv": csv(VECTORS), "labels.txt": lines(Y), "sites.txt": lines(SITES)},
    "two mat": {
        "X.mat": saved(matlab.savemat, {"X": X}),
        "labels.mat": saved(matlab.savemat, {"labels": Y, "domain": SITES}),
    },
}
for features, labels in (
    ("{}_X.npy", "{}_y.npy"),
    ("features_{}.npy", "labels_{}.npy"),
    ("{}/X.npy", "{}/y.npy"),
    ("{}.npy", "{}_labels.npy"),
):
    WITH_SITES[features] = {
        name.format(site): npy(array[rows])
        for site, rows in (("a", slice(3)), ("b", slice(3, 6)))
        for name, array in ((features, X), (labels, Y))
    }


@pytest.mark.parametrize("form", WITH_SITES)
def test_labels_and_domains_come_from_beside(form):
    data = load_upload(WITH_SITES[form], missing="fill")
    assert (data.X.tolist(), data.y.tolist(), data.domain.tolist()) == (X.tolist(), Y, SITES)


@pytest.mark.parametrize("index", [True, False])
def test_what_pandas_writes_for_two_arrays(index):
    files = {"X.csv": csv(pd.DataFrame(X), index=index), "y.csv": csv(pd.Series(Y), index=index)}
    data = load_upload(files)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y)


def test_a_source_with_one_hot_labels_and_a_target_with_none():
    data = load_upload({"Xs.npy": npy(X), "ys.npy": npy(np.eye(3)[Y]), "Xt.npy": npy(X[:2])})
    assert (data.domain_names, data.labelled_domains) == (["source", "target"], ["source"])
    assert data.y[:6].tolist() == Y


def test_other_columns_of_a_side_file_are_features_only_if_asked():
    files = WITH_SITES["two tables"]
    assert any("side file" in note and "n_genes" in note for note in load_upload(files).notes)
    assert load_upload(files, keep="n_genes").feature_names[-1] == "n_genes"
    assert preview_upload(files)[1].roles.domain_column == "site"


def test_only_the_matrix_is_transposed_and_the_message_asks_for_it():
    files = {"counts.csv": csv(VECTORS.T, index=True), "meta.csv": csv(META[::-1], index=True)}
    with pytest.raises(ValueError, match="--transpose"):
        load_upload(files)
    data = load_upload(files, transpose=True)
    assert (data.X.tolist(), data.y.tolist(), data.row_ids.tolist()) == (X.tolist(), Y, CELLS)


def test_rows_counted_from_0_and_from_1_are_not_joined_one_apart():
    vectors, meta = VECTORS.set_axis(range(6)), META.set_axis(range(1, 7))
    data = load_upload({"a.csv": csv(vectors, index=True), "b.csv": csv(meta, index=True)})
    assert data.y.tolist() == Y


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (csv(META[:4]), "has 4 rows for its 6"),
        (csv(VECTORS.add_prefix("new ")), "no feature in common"),
        (csv(VECTORS, header=False), "no feature in common"),
    ],
)
def test_files_that_fit_neither_way_are_refused_even_if_told_to_fill(other, message):
    with pytest.raises(ValueError, match=message) as caught:
        load_upload({"a.csv": csv(VECTORS), "b.csv": other}, missing="fill")
    assert "--missing" not in str(caught.value)


def test_arrays_of_other_widths_are_no_side_files():
    with pytest.raises(ValueError, match=r"a\.npy has 5 features, but b\.npy has 2"):
        load_upload({"a.npy": npy(X), "b.npy": npy(X[:, :2].astype(">f4"))})


def test_a_code_book_beside_whole_tables_is_left_out():
    whole = csv(VECTORS.assign(label=Y))
    files = {"a.csv": whole, "b.csv": whole, "codes.csv": b"code,meaning\n0,well\n1,ill\n"}
    data = load_upload(files | {"labels.txt": b"well\nvery ill\n"})
    assert data.domain_names == ["a", "b"] and "Left out codes.csv" in " ".join(data.notes)


def test_files_of_one_name_in_two_folders_are_two_domains(tmp_path):
    for site in "ab":
        (tmp_path / site).mkdir()
        (tmp_path / site / "data.csv").write_bytes(csv(VECTORS))
    for ending in ("", "data.csv"):
        assert load_dataset([tmp_path / site / ending for site in "ab"]).domain_names == ["a", "b"]
