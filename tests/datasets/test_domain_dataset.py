import numpy as np
import pytest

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
