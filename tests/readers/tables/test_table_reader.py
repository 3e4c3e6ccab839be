"""From a table's columns to labels, domains and groups."""

import pytest

from zsda_core.datasets.loading import load_upload


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)


@pytest.mark.parametrize(
    ("label", "domain"), [("Class", "DOMAIN"), ("target", "hospital_id"), ("y", "Site Name")]
)
def test_usual_names_in_any_case(read_csv, label, domain):
    data = read_csv(f"p,{domain},{label}\n0.5,7,u\n1.5,8,v\n")
    assert (data.y.tolist(), data.domain_names, data.feature_names) == (
        ["u", "v"],
        ["7", "8"],
        ["p"],
    )


def test_guesses_can_be_changed(read_columns):
    data = read_columns({"label_column": "KIND", "domain_column": ""}, kind=[3, 7, 7] * 4)
    assert (data.classes.tolist(), data.domain_names) == ([3, 7], ["t"])
    assert data.feature_names == ["p", "site=a", "site=b"]
    assert noted(data, "may hold the label", "label")


def test_groups_and_rows_without_one(read_columns):
    data = read_columns(patient_id=["p1", "p1", "", ""] * 3)
    assert data.feature_names == ["p"]
    assert data.groups[0] == data.groups[1] and len(set(data.groups)) == 7


@pytest.mark.parametrize(
    ("labels", "expected", "task"),
    [
        (["1", "2.0", ""], [1, 2], "classification"),
        (["7", "007", " "], ["7", "007"], "classification"),
        (["1", "NA", "1"], ["1", "NA", "1"], "classification"),
        (["True", "False", ""], ["True", "False"], "classification"),
        ([" u", "u ", "None"], ["u", "u", "None"], "classification"),
        (["0.5", "2", "NA"], [0.5, 2], "regression"),
    ],
)
def test_labels_keep_their_meaning(read_columns, labels, expected, task):
    data = read_columns(label=labels * 4)
    assert (data.y[data.labelled].tolist(), data.task) == (expected * 4, task)


def test_the_task_and_the_sign_for_no_label_can_be_set(read_columns):
    assert read_columns({"task": "regression"}, label=[1, 2] * 6).classes is None
    assert read_columns({"task": "classification"}, label=[0.5, 2] * 6).classes.tolist() == [
        "0.5",
        "2.0",
    ]
    assert read_columns({"unlabelled": "?"}, label=[1, 2, "?"] * 4).classes.tolist() == [1, 2]


@pytest.mark.parametrize("twin", ["Big cat", "big  cat", "big cat.", "ｂｉｇ cat"])
def test_near_twins_are_asked_about(read_columns, twin):
    labels = ["big cat", "dog", "big cat"] * 3 + ["dog", "dog", twin]
    with pytest.raises(ValueError, match=rf"'big cat' and '{twin}' differ only.*--similar-names"):
        read_columns(label=labels)
    assert read_columns({"similar_names": "merge"}, label=labels).classes.tolist() == [
        "big cat",
        "dog",
    ]
    assert len(read_columns({"similar_names": "keep"}, label=labels).classes) == 3


def test_a_file_per_domain_is_matched_by_name():
    first = b"p,q,label\n1,2,u\n3,4,v\n"
    data = load_upload({"lab.csv": first, "new.csv": b"Q ;P\n6,5;5\n8;7\n"})
    assert data.X.tolist() == [[1, 2], [3, 4], [5, 6.5], [7, 8]]
    assert (data.domain_names, data.y.tolist()) == (["lab", "new"], ["u", "v", "", ""])
    with pytest.raises(ValueError, match=r"new\.csv has no column 'q'"):
        load_upload({"lab.csv": first, "new.csv": b"p\n5\n7\n"})


@pytest.mark.parametrize(("label", "domain"), [("classes", "batches"), ("Diagnoses", "sites")])
def test_plural_names(read_csv, label, domain):
    data = read_csv(f"p,{domain},{label}\n0.5,7,u\n1.5,8,v\n")
    assert (data.feature_names, data.domain_names) == (["p"], ["7", "8"])


def test_two_arms_of_a_study_are_not_guessed_to_be_groups(read_columns):
    arms = ["control", "treated", "treated"] * 4
    assert (
        read_columns(group=arms).groups is None
        and "group=treated" in read_columns(group=arms).feature_names
    )
    assert read_columns({"group_column": "group"}, group=arms).groups.tolist() == arms


def test_whole_numbers_are_one_class_however_written_beside_a_word(read_columns):
    data = read_columns(label=["1", "2", "NA"] * 2 + ["1.0", "2.0", "007"] * 2)
    assert data.classes.tolist() == ["007", "1", "2", "NA"]
