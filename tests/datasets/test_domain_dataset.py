import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from zsda_core import DomainDataset, load_dataset
from zsda_core.datasets.digits import turned_digits


def small(y):
    return DomainDataset(np.arange(8.0).reshape(4, 2), y, ["a", "t", "b", "t"])


@pytest.mark.parametrize(
    "labels", [["x", "y"], [3, 7], [-1, 1], [True, False], [0.5, 1.5], np.uint8([0, 255])]
)
def test_pack_tells_nothing_of_the_held_out_labels(labels):
    one, other = (small(np.take(labels, order)).pack("t") for order in ([0, 0, 1, 1], [0, 1, 1, 0]))
    np.testing.assert_array_equal(one[1], other[1])
    assert one[1][[0, 2]].tolist() == list(labels)
    assert one[2].tolist() == [0, -2, 2, -2]


@pytest.mark.parametrize(
    ("target", "sources", "message"),
    [("z", None, "no domain 'z'"), ("t", "t", "both"), (["a", "b", "t"], None, "no source")],
)
def test_an_impossible_split_names_its_cause(target, sources, message):
    with pytest.raises(ValueError, match=message):
        small([0, 1, 1, 0]).pack(target, sources)


def test_rotated_digits_are_copies_and_the_disjoint_ones_are_not():
    same, disjoint = load_dataset("rotated-digits"), load_dataset("rotated-digits-disjoint")
    assert same.X.shape == (6000, 256)
    assert same.domain_names == disjoint.domain_names == ["0", "15", "30", "45", "60", "75"]
    turned = {row.tobytes() for row in turned_digits(15, slice(830))[0]}
    assert turned <= {row.tobytes() for row in same.X[same.rows("15")]}
    assert not turned & {row.tobytes() for row in disjoint.X[disjoint.rows("15")]}


def test_a_gap_in_a_list_of_texts_is_no_name():
    assert small(["a", "b", np.nan, "a"]).classes.tolist() == ["a", "b"]
    for gap in (None, np.nan):
        with pytest.raises(ValueError, match="needs a domain"):
            DomainDataset(np.eye(2), [0, 1], ["a", gap])


def test_details_are_checked():
    assert DomainDataset(np.eye(2), [0, 1], ["a", "b"], groups=[7, 8]).groups[[1]] == [8]
    with pytest.raises(ValueError, match="groups has shape"):
        DomainDataset(np.eye(2), [0, 1], ["a", "b"], groups=[7])
    with pytest.raises(ValueError, match="classification, regression"):
        DomainDataset(np.eye(2), [0, 1], ["a", "b"], task="classes")


@pytest.mark.parametrize("blank", [None, "", np.nan, pd.NA])
def test_fractions_beside_a_blank_mean_regression(blank):
    data = small([0.5, blank, 2, blank])
    assert data.task == "regression" and data.y[data.labelled].tolist() == [0.5, 2]
    assert small([1, blank, 2, blank]).task == "classification"


def test_features_from_a_sparse_matrix_or_a_frame():
    labels, domains = [0, 1], ["a", "b"]
    assert DomainDataset(sparse.eye_array(2), labels, domains).X.tolist() == [[1, 0], [0, 1]]
    frame = pd.DataFrame({"p": pd.array([1, 2], "Int64"), "q": [True, False]})
    assert DomainDataset(frame, labels, domains).X.tolist() == [[1, 1], [2, 0]]
    with pytest.raises(ValueError, match=r"unlike its columns sex\. load_dataset"):
        DomainDataset(frame.assign(sex=["f", "m"]), labels, domains)
