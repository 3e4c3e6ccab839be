"""Columns that name the rows or give the label away, and labels that stand for no label."""

import numpy as np
import pandas as pd
import pytest

from zsda_core.datasets.loading import load_upload

N = 40
SHUFFLED = np.random.default_rng(0).permutation(N)
KIND = np.arange(N) % 2


@pytest.fixture
def read(read_csv):
    """Reads a table of 40 rows in two sites, with these columns added."""

    def with_columns(options=None, **columns):
        base = {"p": SHUFFLED / 8, "site": np.repeat(["a", "b"], N // 2)}
        table = pd.DataFrame(base | {"label": np.take(["u", "v"], KIND)} | columns)
        return read_csv(table.to_csv(index=False), **(options or {}))

    return with_columns


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)


@pytest.mark.parametrize("name", ["patient_id", "Subject", "MRN", "record_id", "Case No", "uuid"])
def test_a_column_that_tells_rows_apart_is_the_id_and_no_feature(read, name):
    data = read(name=["Ann", "Bo"] * 20, **{name: SHUFFLED + 1})
    assert data.row_ids.tolist() == [str(number + 1) for number in SHUFFLED]
    assert data.feature_names == ["p"] and not data.ids_are_row_numbers


def test_own_ids_win_over_a_counter_and_codes_need_no_usual_name(read):
    codes = [f"AC-{number:04}" for number in SHUFFLED]
    assert read(index=range(N), sample_id=codes).row_ids.tolist() == codes
    assert read(cell=codes).row_ids.tolist() == codes


def test_a_patient_with_many_rows_is_a_group_and_the_ids_are_said_to_be_row_numbers(read):
    data = read(patient_id=SHUFFLED // 4)
    assert len(set(data.groups)) == 10 and data.row_ids[0] == 2
    assert data.ids_are_row_numbers and noted(data, "row numbers")


def test_numbers_that_look_like_ids_under_any_name_get_a_warning(read):
    assert noted(read(Fallnummer=4_100_000 + 37 * SHUFFLED), "Warning", "like ids", "Fallnummer")


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("label_idx", KIND),
        ("LabelEncoded", 1 - KIND),
        ("is_ill", KIND),
        ("verdict", np.take(["no", "yes"], KIND)),
    ],
)
def test_the_label_in_another_form_is_no_feature(read, name, twin):
    data = read(**{name: twin})
    assert data.feature_names == ["p"] and noted(data, "may hold the label", name)
    assert len(read({"keep": name}, **{name: twin}).feature_names) > 1


def test_a_part_of_a_regression_target_gets_a_warning(read):
    score = SHUFFLED * 1.5
    data = read({"label_column": "total_score"}, total_score=score, motor_score=score + 4 * KIND)
    assert noted(data, "Warning", "follow the label", "motor_score")


@pytest.mark.parametrize("mark", ["NA", "?", "-1", "−1", "-1.0", "n/a", "unknown"])
def test_a_site_with_nothing_but_a_placeholder_is_unlabelled(read, mark):
    labels = [0, 1] * 10 + [mark] * 20
    data = read(label=labels)
    assert (data.classes.tolist(), data.labelled_domains) == ([0, 1], ["a"])
    assert read({"unlabelled": ""}, label=labels).labelled_domains == ["a", "b"]


def test_minus_one_stays_a_class_beside_plus_one(read):
    data = read(label=[-1, 1] * 10 + [-1] * 20)
    assert data.classes.tolist() == [-1, 1] and noted(data, "Warning", "--unlabelled")


def test_a_folder_of_images_named_unknown_is_unlabelled(picture):
    files = ("a/cat/1.png", "a/dog/1.png", "b/unknown/1.png")
    assert load_upload(dict.fromkeys(files, picture())).labelled_domains == ["a"]


def test_labels_can_be_merged(read):
    grades = ["0", "1", "2.0", "3", "4"] * 8
    data = read({"merge_labels": ["1,2,3,4=disease", "0=well"]}, label=grades)
    assert data.y[:5].tolist() == ["well"] + ["disease"] * 4
    assert read({"merge_labels": "2,3,4=1"}, label=grades).classes.tolist() == [0, 1]
    with pytest.raises(ValueError, match=r"no label 7 to merge.*0, 1, 2, 3, 4"):
        read({"merge_labels": "7=disease"}, label=grades)


def test_text_that_differs_in_every_row_is_not_offered_as_a_feature(read):
    remarks = [f"see {number}" for number in SHUFFLED]
    assert not noted(read(remark=remarks), "--keep")
    with pytest.raises(ValueError, match="only number the rows"):
        read({"keep": "remark"}, remark=remarks)
