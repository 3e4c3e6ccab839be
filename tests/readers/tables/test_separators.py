"""Files in which the commonest mark is not the separator."""

import pytest

from zsda_core.datasets.loading import load_upload


def test_a_lone_column_of_sentences_is_not_split_at_its_commas(read_csv):
    lines = [f"Dish {n} was cold, and nobody seemed to care" for n in ("one", "two", "three")]
    lines += [f"We will come back for dish {n}" for n in ("four", "five", "six", "seven")]
    assert read_csv("\n".join(lines)).sentences.tolist() == lines


def test_a_lone_column_of_labels_is_not_split_at_its_spaces():
    labels = ["big cat", "small dog"] * 3
    rows = "".join(f"{i}.5,{i}.25,{i}.75\n" for i in range(6))
    data = load_upload({"vectors.csv": rows.encode(), "labels.txt": "\n".join(labels).encode()})
    assert data.y.tolist() == labels


def test_decimal_commas_between_spaces(read_csv):
    assert read_csv("1,5 2,25\n3,5 4,75\n5,5 6,25\n").X[0].tolist() == [1.5, 2.25]


@pytest.mark.parametrize("mark", ";|")
@pytest.mark.parametrize("head", ["x,label,top;base", "Export; May\nx,label,colours"])
def test_a_mark_in_one_cell_of_every_line_does_not_beat_the_commas(read_csv, head, mark):
    rows = [f"{i % 5}.5,{i % 2},{'red;green' if i % 3 else 'blue;red'}" for i in range(12)]
    data = read_csv("\n".join([head, *rows]).replace(";", mark))
    assert data.X[:3, 0].tolist() == [0.5, 1.5, 2.5] and data.y[:3].tolist() == [0, 1, 0]


def test_commas_in_one_cell_of_every_line_do_not_beat_the_semicolons(read_csv):
    rows = [f"{i % 5},5;{i % 2};{'Ulm, BW, DE' if i % 3 else 'Linz, OÖ, AT'}" for i in range(12)]
    data = read_csv("\n".join(["mass, kg;label;town, state, land", *rows]))
    assert data.X[:3, 0].tolist() == [0.5, 1.5, 2.5] and data.y[:3].tolist() == [0, 1, 0]
