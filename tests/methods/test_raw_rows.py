"""The rule: a saved model gives a domain's raw rows, in any order, what training gave them."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from zsda_core import fit_method, load_dataset, load_model, save_model
from zsda_core.cli import app
from zsda_core.experiments.advice.average import average
from zsda_core.experiments.exports import predictions_table
from zsda_core.experiments.later_rows import check_same_encoding
from zsda_core.methods.built_in import BUILT_IN
from zsda_core.methods.model_files import model_from_bytes, model_to_bytes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CASES = [
    (name, task)
    for name, method in BUILT_IN.items()
    for task in ("classification", "regression")
    if method.supports(task) and not method.convolves
]
GAP = -999


def generated(seed, task):
    """A table of four wards, with a declared gap, blanks, and codes that look like numbers."""
    rng, n = np.random.default_rng(seed), 160
    ward, kind = np.arange(n) % 4, rng.integers(4, size=n)
    dose = (kind + ward * rng.normal() + rng.normal(0, 0.5, n)).round(rng.integers(1, 4))
    codes = np.where(ward == 3, rng.choice(["01", "02"], n), rng.choice(["01", "02", "A", "B"], n))
    table = pd.DataFrame(
        {
            "dose": np.where(rng.random(n) < 0.1, GAP, dose),
            "weight": np.where(rng.random(n) < 0.1, np.nan, rng.normal(70 + kind, 5).round(1)),
            "code": codes,
            "smokes": rng.choice(["yes", "no"], n),
            "ward": np.array(list("abcd"))[ward],
            "outcome": np.array(list("pqrs"))[kind] if task == "classification" else dose + 0.25,
        }
    )
    table = table[rng.permutation(table.columns)]
    table.insert(0, "id", [f"p{number}" for number in range(n)])
    return table


def read(table, task, **options):
    roles = {"label_column": "outcome", "domain_column": "ward", "task": task}
    return load_dataset(table, **roles | {"missing": "fill", "missing_values": [GAP]} | options)


def reopened(model):
    return model_from_bytes(model_to_bytes(model))


def zsda(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def assert_same(found, expected):
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5)
    else:
        assert list(found) == list(expected)


@pytest.mark.parametrize(("seed", "name", "task"), [(i, *case) for i, case in enumerate(CASES)])
def test_later_rows_get_what_training_gave_them(seed, name, task, tmp_path):
    table, model, then, later = generated(seed, task), *(tmp_path / n for n in ("m", "a", "b.csv"))
    table.to_csv(tmp_path / "table.csv", index=False)
    quick = ["--set", "max_epochs=1"] if "epochs" in BUILT_IN[name].offers else []
    zsda(
        *("run", tmp_path / "table.csv", "--method", name, "--target", "d", "--no-baseline"),
        *("--label-column", "outcome", "--domain-column", "ward", "--task", task, *quick),
        *("--missing", "fill", "--missing-value", GAP, "--save", model, "--predictions", then),
    )
    expected = pd.read_csv(then, index_col="id")
    new = table[table.ward == "d"].drop(columns="outcome").sample(frac=1, random_state=seed)
    new = new.assign(smokes=new.smokes.str.title()).iloc[:, ::-1]
    new.to_csv(later, index=False)

    found = pd.read_csv(io.StringIO(zsda("predict", model, later).stdout), index_col="id")
    for column in expected.columns.intersection(["predicted", "confidence"]):
        assert_same(found[column][expected.index], expected[column])
    # Among the other wards' rows, which the frame's own column tells apart.
    mixed = pd.concat([new, table[table.ward != "d"]]).sample(frac=1, random_state=seed)
    answers = pd.Series(load_model(model).predict(mixed), index=mixed.id)
    assert_same(answers[expected.index], expected.predicted)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_an_average_is_saved_and_takes_raw_rows(task):
    table = generated(0, task)
    data = read(table, task)
    members = [fit_method(name, data, "d") for name in ("boosting", "coral", "centred")]
    model = average([average(members[:2]), members[2]])
    expected = predictions_table(model, data, "d").predicted
    assert_same(reopened(model).predict(table[table.ward == "d"]), expected)
    assert reopened(model).card_["method"] == "boosting + coral + centred"


def test_a_frame_of_just_the_features_is_still_searched_for_declared_gaps():
    table = generated(0, "regression")[["dose", "ward", "outcome"]]
    model = reopened(fit_method("linear", read(table, "regression"), "d"))
    rows = table[table.ward == "d"]
    assert (rows.dose == GAP).any()
    np.testing.assert_allclose(model.predict(rows[["dose"]]), model.predict(rows))


def test_rows_that_training_would_drop_keep_their_places():
    table = generated(0, "classification").drop(columns="code")
    model = fit_method("linear", read(table, "classification", missing="drop-rows"), "d")
    has_gap = (table.dose == GAP) | table.weight.isna()
    with pytest.warns(UserWarning, match=f"no prediction: {has_gap.sum()}"):
        predicted, probabilities = model.predict(table), model.predict_proba(table)
    assert pd.isna(predicted).tolist() == np.isnan(probabilities[:, 0]).tolist() == list(has_gap)
    assert_same(predicted[~has_gap], model.predict(table[~has_gap]))
    assert model.score(table, table.outcome) == np.mean((predicted == table.outcome)[~has_gap])


@pytest.mark.parametrize(
    ("name", "ward", "said"),
    [
        ("centred", "d", "as it did to that domain's rows in training"),
        ("centred", "new", "without adapting"),
        ("coral", "d", "as it did to that domain's rows in training"),
        ("dann", "new", "without adapting"),
        ("latent", "d", "z is inferred"),
        ("capls", "new", "cannot adapt to new"),
    ],
)
def test_single_rows_get_answers_of_their_own_and_a_warning(name, ward, said, tmp_path):
    table = generated(0, "classification")
    quick = {"max_epochs": 1} if "epochs" in BUILT_IN[name].offers else {}
    save_model(fit_method(name, read(table, "classification"), "d", **quick), tmp_path / "m")
    rows, model = table[table.ward == "d"].assign(ward=ward), load_model(tmp_path / "m")
    with pytest.warns(UserWarning, match=said):
        first, second = (model.predict_proba(rows.iloc[[row]]) for row in (0, 1))
    assert not np.allclose(first, second)
    rows.head(1).to_csv(tmp_path / "one.csv", index=False)
    report = json.loads(zsda("predict", tmp_path / "m", tmp_path / "one.csv", "--json").stdout)
    assert any(said in warning for warning in report["warnings"])


def test_new_categories_and_other_units_are_among_the_warnings(tmp_path):
    table = generated(0, "regression")
    save_model(fit_method("linear", read(table, "regression"), "d"), tmp_path / "m")

    def warnings_for(rows):
        rows.to_csv(tmp_path / "new.csv", index=False)
        result = zsda("predict", tmp_path / "m", tmp_path / "new.csv", "--json")
        return " ".join(json.loads(result.stdout)["warnings"])

    rows = table[table.ward == "d"]
    assert "weight" not in warnings_for(rows)
    said = warnings_for(rows.assign(weight=rows.weight * 1000, smokes="sometimes"))
    assert "sometimes" in said
    assert "weight lie far outside" in said


def test_a_model_is_not_applied_to_data_that_were_read_in_another_way():
    table = generated(0, "regression")
    model = fit_method("linear", read(table, "regression"), "d")
    check_same_encoding(model, read(table[20:], "regression"))
    with pytest.raises(ValueError, match=r"read .*dose.* in another way"):
        check_same_encoding(model, read(table, "regression", missing_values=[]))


def test_inspect_says_what_a_model_needs_and_holds(tmp_path):
    model = fit_method("coral", read(generated(0, "regression"), "regression"), "d")
    model.card_ |= {"metric": "rmse", "expected": {"low": 1.5, "high": 2.5}}
    save_model(model, tmp_path / "m")
    card = json.loads(zsda("inspect", tmp_path / "m", "--json").stdout)
    assert sorted(card["columns"]) == ["code", "dose", "smokes", "weight"]
    assert (card["sources"], card["targets"]) == (["a", "b", "c"], ["d"])
    assert card["trained"] == model.card_["trained"]
    lines = zsda("inspect", tmp_path / "m").stdout
    assert "Holds training rows: yes" in lines
    assert "Predicts: outcome: a number" in lines
    assert "should score 1.5" in lines


@pytest.mark.parametrize(("name", "holds_rows"), [("coral", True), ("centred", False)])
def test_saving_training_rows_is_announced(name, holds_rows, tmp_path):
    run = ("run", "turning-moons", "--method", name, "--save", tmp_path / "m")
    assert ("holds training rows" in zsda(*run).stderr) == holds_rows
