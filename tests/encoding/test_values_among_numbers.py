"""Capped counts, codes, bounds and words in a column of numbers; and copies of a numeric label."""

import numpy as np
import pandas as pd
import pytest

from zsda_core.datasets.loading import load_dataset

MEASURED = [f"{value:.1f}" for value in np.arange(10) * 1.5 + 6]


@pytest.mark.parametrize("other", ["3+", ">2", "many", "2a"])
def test_a_column_of_few_values_becomes_categories(read_columns, other):
    data = read_columns(n=["0", "1", "2"] * 3 + [other] * 3)
    assert set(data.feature_names) == {"p", "n=0", "n=1", "n=2", f"n={other}"}


@pytest.mark.parametrize(
    ("cells", "numbers", "name"),
    [
        (["<5", "< 2.5"], [5, 2.5], "crp is below its bound"),
        (["≥90", "90+"], [90, 90], "crp is above its bound"),
        (["trace", "Trace"], [12.75, 12.75], "crp=trace"),
    ],
)
def test_among_measurements_a_value_gets_a_number_and_a_mark(read_columns, cells, numbers, name):
    data = read_columns(crp=cells + MEASURED)
    assert data.feature_names == ["p", "crp", name]
    assert data.X[:3, 1:].tolist() == [[numbers[0], 1], [numbers[1], 1], [6, 0]]


def test_a_column_may_be_mostly_below_its_bound():
    crp = ["<5"] * 70 + list(np.arange(30) + 5.5)
    assert load_dataset(pd.DataFrame({"crp": crp})).X[[0, -1]].tolist() == [[5, 1], [34.5, 0]]


@pytest.mark.parametrize("cells", [["x", "7"], ["7 kg", "7 kg"], ["5%", "5%"], ["unknown"] * 2])
def test_a_slip_or_a_mark_for_a_gap_is_still_a_gap(read_columns, cells):
    with pytest.raises(ValueError, match=f"row 2, column 'crp' holds '{cells[0]}'"):
        read_columns(crp=cells + MEASURED)


def test_numbers_with_the_other_decimal_mark_are_no_categories(read_csv):
    rows = "".join(f"{n},5;{n},25;{cell}\n" for n, cell in enumerate(["<5", "<5", *MEASURED]))
    with pytest.raises(ValueError, match=r"column 'crp' holds '6\.0'"):
        read_csv("p;q;crp\n" + rows)


def test_a_bound_that_training_never_saw_is_its_number_with_a_warning(read_columns, read_csv):
    later = read_csv("p;crp\n1;<0,5\n2;7,5\n", like=read_columns(crp=[1, 2, *MEASURED]).encoder)
    assert later.X[:, 1].tolist() == [0.5, 7.5] and "crp is a bound" in later.warnings[0]


@pytest.mark.parametrize("copy", [np.log, np.negative, lambda y: np.round(y / 1000, 1)])
def test_a_copy_of_a_numeric_label_is_left_out_whatever_its_name(copy):
    rng = np.random.default_rng(0)
    y = rng.lognormal(12, 0.5, 200)
    table = pd.DataFrame({"area": y * rng.normal(1, 0.2, 200), "sold": copy(y), "y": y})
    table["guess"] = y * rng.normal(1, 0.03, 200)
    data = load_dataset(table)
    assert data.feature_names == ["area", "guess"]
    assert "follow the label closely: guess." in data.warnings[0]
    assert "sold" in load_dataset(table, keep="sold").feature_names


def test_contraception_keeps_its_largest_families(test_data):
    path = test_data / "new-sites" / "contraception.csv"
    data = load_dataset(path, label_column="use", domain_column="district")
    assert data.X[:, data.feature_names.index("livch=3+")].sum() == 696
    assert data.row_ids[0] == "1" and data.groups is None
