"""From a table's columns to labels, domains and features."""

import numpy as np
import pandas as pd
import pytest

from zsda_core.datasets.loading import load_upload
from zsda_core.experiments.run import evaluate, fit_method


@pytest.fixture
def read(read_csv):
    """Reads a table of 12 rows in two sites, with these columns added or (None) taken out."""

    def with_columns(options=None, **columns):
        base = {"p": np.arange(12) / 8, "site": ["a"] * 6 + ["b"] * 6, "label": ["u", "v"] * 6}
        table = {name: cells for name, cells in (base | columns).items() if cells is not None}
        return read_csv(pd.DataFrame(table).to_csv(index=False), **(options or {}))

    return with_columns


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


def test_guesses_can_be_changed(read):
    data = read({"label_column": "KIND", "domain_column": ""}, kind=[3, 7, 7] * 4)
    assert (data.classes.tolist(), data.domain_names) == ([3, 7], ["t"])
    assert data.feature_names == ["p", "site=a", "site=b"]
    assert noted(data, "may hold the label", "label")


def test_y_beside_a_label_is_a_coordinate(read):
    assert read(y=np.arange(12) / 4).feature_names == ["p", "y"]


@pytest.mark.parametrize("name", ["ID", "Unnamed: 0", "index", "sampleID", "file_name", "Date"])
def test_ids_never_become_features_silently(read, name):
    data = read(id=list("abcdefghijkl"), **{name: np.arange(12) * 7})
    assert data.feature_names == ["p"] and noted(data, name)
    assert read({"keep": name}, **{name: np.arange(12) * 7}).feature_names == ["p", name]


def test_a_counter_is_an_id_and_an_index_of_something_is_not(read_csv):
    data = read_csv("Nr,body mass index\n" + "".join(f"{i},{20 + i % 3}\n" for i in range(1, 13)))
    assert data.feature_names == ["body mass index"] and noted(data, "ids", "Nr")


def test_text_is_encoded_or_dropped_in_plain_sight(read):
    columns = {
        "sex": ["f", " m", "m", ""] * 3,
        "flag": [True, False] * 6,
        "remark": list("abcdefghijkl"),
        "seen": ["01/02/2024", "13/02/2024"] * 6,
    }
    data = read(**columns)
    assert data.feature_names == ["p", "sex=f", "sex=m", "flag"]
    assert data.X[:4, 1:].tolist() == [[1, 0, 1], [0, 1, 0], [0, 1, 1], [0, 0, 0]]
    assert noted(data, "encoded", "sex") and noted(data, "Left out", "remark")
    assert noted(data, "dates", "seen")
    dropped = read({"text_columns": "drop", "drop": ["flag"]}, **columns)
    assert dropped.feature_names == ["p"] and noted(dropped, "Left out", "sex")


def test_numbers_that_look_like_dates_and_lone_classes_are_pointed_out(read):
    data = read(seen=45292 + 3 * np.arange(12), label=["**u**", "v", *["u", "v"] * 5])
    assert noted(data, "seen", "dates") and noted(data, "one row", "**u**")


def test_a_column_that_only_varies_between_domains_is_an_attribute(read):
    columns = {"height": [10] * 6 + [900] * 6, "maker": ["x"] * 6 + ["z"] * 6, "bias": [1] * 12}
    data = read(**columns)
    assert data.attributes == {"height": {"a": 10, "b": 900}, "maker": {"a": "x", "b": "z"}}
    assert data.feature_names == ["p", "bias"]
    assert read({"keep": ["height"]}, **columns).feature_names == ["p", "height", "bias"]


def test_groups_and_rows_without_one(read):
    data = read(patient_id=["p1", "p1", "", ""] * 3)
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
def test_labels_keep_their_meaning(read, labels, expected, task):
    data = read(label=labels * 4)
    assert (data.y[data.labelled].tolist(), data.task) == (expected * 4, task)


def test_the_task_and_the_sign_for_no_label_can_be_set(read):
    assert read({"task": "regression"}, label=[1, 2] * 6).classes is None
    assert read({"task": "classification"}, label=[0.5, 2] * 6).classes.tolist() == ["0.5", "2.0"]
    assert read({"unlabelled": "?"}, label=[1, 2, "?"] * 4).classes.tolist() == [1, 2]


@pytest.mark.parametrize("twin", ["Big cat", "big  cat", "big cat.", "ｂｉｇ cat"])
def test_near_twins_are_asked_about(read, twin):
    labels = ["big cat", "dog", "big cat"] * 3 + ["dog", "dog", twin]
    with pytest.raises(ValueError, match=rf"'big cat' and '{twin}' differ only.*--similar-names"):
        read(label=labels)
    assert read({"similar_names": "merge"}, label=labels).classes.tolist() == ["big cat", "dog"]
    assert len(read({"similar_names": "keep"}, label=labels).classes) == 3


@pytest.mark.parametrize(
    ("options", "columns", "message"),
    [
        ({"label_column": "kind"}, {}, "no column 'kind'.*p, site, label"),
        ({"label_column": "site", "domain_column": "site"}, {}, "two roles"),
        ({"label_column": "label", "keep": "label"}, {}, "has a role"),
        ({"task": "regression"}, {}, "row 2, column 'label' holds 'u'"),
        ({}, {"label": [0.5] * 11 + ["high"]}, "row 13, column 'label' holds 'high'"),
        ({}, {"site": ["a"] * 11 + [""]}, "needs a domain, but t.csv, row 13"),
        ({}, {"site": ["a"] * 11 + ["A"]}, "domains 'a' and 'A' differ"),
        ({}, {"q": ["5%", "7%"] * 6}, "column 'q' holds '5%'"),
        ({}, {"p": None}, "No column is left as a feature"),
        ({"features": ["p", "q"]}, {}, "lack columns that the model needs: q"),
    ],
)
def test_bad_columns_are_explained(read, options, columns, message):
    with pytest.raises(ValueError, match=message):
        read(options, **columns)


def test_a_file_per_domain_is_matched_by_name():
    first = b"p,q,label\n1,2,u\n3,4,v\n"
    data = load_upload({"lab.csv": first, "new.csv": b"Q ;P\n6,5;5\n8;7\n"})
    assert data.X.tolist() == [[1, 2], [3, 4], [5, 6.5], [7, 8]]
    assert (data.domain_names, data.y.tolist()) == (["lab", "new"], ["u", "v", "", ""])
    with pytest.raises(ValueError, match=r"new\.csv has no column 'q'"):
        load_upload({"lab.csv": first, "new.csv": b"p\n5\n7\n"})


def test_a_models_features_override_the_guesses(read):
    wanted = ["sex=m", "height", "sex=f"]
    data = read({"features": wanted}, height=[10] * 6 + [900] * 6, sex=["f", "x"] * 6)
    assert data.feature_names == wanted and data.X[5:7].tolist() == [[0, 10, 0], [0, 900, 1]]
    assert noted(data, "never saw", "sex: x")


@pytest.mark.parametrize("method", ["latent", "capls"])
def test_defaults_work_on_columns_a_million_times_apart(read_csv, method):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 240)
    table = pd.DataFrame(
        {
            "tiny": (4 * y + rng.normal(size=240)) * 1e-3,
            "huge": rng.normal(size=240) * 1e3,
            "label": y,
            "site": np.repeat(list("abc"), 80),
        }
    )
    data = read_csv(table.to_csv())
    assert evaluate(fit_method(method, data, "c"), data, "c").score > 0.9


@pytest.mark.parametrize(("label", "domain"), [("classes", "batches"), ("Diagnoses", "sites")])
def test_plural_names(read_csv, label, domain):
    data = read_csv(f"p,{domain},{label}\n0.5,7,u\n1.5,8,v\n")
    assert (data.feature_names, data.domain_names) == (["p"], ["7", "8"])


def test_two_arms_of_a_study_are_not_guessed_to_be_groups(read):
    arms = ["control", "treated", "treated"] * 4
    assert read(group=arms).groups is None and "group=treated" in read(group=arms).feature_names
    assert read({"group_column": "group"}, group=arms).groups.tolist() == arms


@pytest.mark.parametrize("gap", [0, 3])
@pytest.mark.parametrize("values", [(10.0, 900.0), ("low", "high")])
def test_a_gap_does_not_make_a_feature_of_a_sites_constant(read, values, gap):
    cells = [values[0]] * 6 + [values[1]] * 6
    cells[gap] = None
    data = read(altitude=cells)
    assert data.feature_names == ["p"]
    assert data.attributes == {"altitude": dict(zip("ab", values, strict=True))}


def test_whole_numbers_are_one_class_however_written_beside_a_word(read):
    data = read(label=["1", "2", "NA"] * 2 + ["1.0", "2.0", "007"] * 2)
    assert data.classes.tolist() == ["007", "1", "2", "NA"]
