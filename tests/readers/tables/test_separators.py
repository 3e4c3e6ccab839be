"""Files in which the commonest mark is not the separator."""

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
