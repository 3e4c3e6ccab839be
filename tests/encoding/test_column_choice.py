"""Which of a table's columns become features."""

import numpy as np
import pandas as pd
import pytest

from zsda_core.experiments.run import evaluate, fit_method


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)


def test_y_beside_a_label_is_a_coordinate(read_columns):
    assert read_columns(y=np.arange(12) / 4).feature_names == ["p", "y"]


@pytest.mark.parametrize("name", ["ID", "Unnamed: 0", "index", "sampleID", "file_name", "Date"])
def test_ids_never_become_features_silently(read_columns, name):
    data = read_columns(id=list("abcdefghijkl"), **{name: np.arange(12) * 7})
    assert data.feature_names == ["p"] and noted(data, name)
    assert read_columns({"keep": name}, **{name: np.arange(12) * 7}).feature_names == ["p", name]


def test_a_counter_is_an_id_and_an_index_of_something_is_not(read_csv):
    data = read_csv("Nr,body mass index\n" + "".join(f"{i},{20 + i % 3}\n" for i in range(1, 13)))
    assert data.feature_names == ["body mass index"] and noted(data, "ids", "Nr")


def test_text_is_encoded_or_dropped_in_plain_sight(read_columns):
    columns = {
        "sex": ["f", " m", "m", ""] * 3,
        "flag": [True, False] * 6,
        "remark": list("abcdefghijkl"),
        "seen": ["01/02/2024", "13/02/2024"] * 6,
    }
    data = read_columns(**columns)
    assert data.feature_names == ["p", "sex=f", "sex=m", "flag"]
    assert data.X[:4, 1:].tolist() == [[1, 0, 1], [0, 1, 0], [0, 1, 1], [0, 0, 0]]
    assert noted(data, "encoded", "sex") and noted(data, "Left out", "remark")
    assert noted(data, "dates", "seen")
    dropped = read_columns({"text_columns": "drop", "drop": ["flag"]}, **columns)
    assert dropped.feature_names == ["p"] and noted(dropped, "Left out", "sex")


def test_numbers_that_look_like_dates_and_lone_classes_are_pointed_out(read_columns):
    data = read_columns(seen=45292 + 3 * np.arange(12), label=["**u**", "v", *["u", "v"] * 5])
    assert noted(data, "seen", "dates") and noted(data, "one row", "**u**")


def test_a_column_that_only_varies_between_domains_is_an_attribute(read_columns):
    columns = {"height": [10] * 6 + [900] * 6, "maker": ["x"] * 6 + ["z"] * 6, "bias": [1] * 12}
    data = read_columns(**columns)
    assert data.attributes == {"height": {"a": 10, "b": 900}, "maker": {"a": "x", "b": "z"}}
    assert data.feature_names == ["p", "bias"]
    assert read_columns({"keep": ["height"]}, **columns).feature_names == ["p", "height", "bias"]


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
def test_bad_columns_are_explained(read_columns, options, columns, message):
    with pytest.raises(ValueError, match=message):
        read_columns(options, **columns)


def test_a_models_features_override_the_guesses(read_columns):
    wanted = ["sex=m", "height", "sex=f"]
    data = read_columns({"features": wanted}, height=[10] * 6 + [900] * 6, sex=["f", "x"] * 6)
    assert data.feature_names == wanted and data.X[5:7].tolist() == [[0, 10, 0], [0, 900, 1]]
    assert noted(data, "never saw", "sex", "x (6)")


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


@pytest.mark.parametrize("gap", [0, 3])
@pytest.mark.parametrize("values", [(10.0, 900.0), ("low", "high")])
def test_a_gap_does_not_make_a_feature_of_a_sites_constant(read_columns, values, gap):
    cells = [values[0]] * 6 + [values[1]] * 6
    cells[gap] = None
    data = read_columns(altitude=cells)
    assert data.feature_names == ["p"]
    assert data.attributes == {"altitude": dict(zip("ab", values, strict=True))}
