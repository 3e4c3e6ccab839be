import csv
import io

import numpy as np
import pandas as pd
import pytest

from zsda_core import DomainDataset, load_dataset
from zsda_core.experiments import exports
from zsda_core.experiments.run import evaluate, fit_method
from zsda_core.experiments.scripts import script_for
from zsda_core.experiments.split import Split
from zsda_core.experiments.trial import Trial

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1"]


@pytest.fixture(scope="module")
def data():
    """Two targets whose rows alternate with the source's, and one row without a label."""
    kind = np.arange(60) % 2
    X = np.eye(3)[kind] + np.random.default_rng(0).normal(0, 0.4, (60, 3))
    ids = np.array([f"r{i}" for i in range(60)])
    return DomainDataset(X, kind + 3, ["s", "t", "u"] * 20, np.arange(60) != 1, row_ids=ids)


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_becomes_a_formula_whatever_a_spreadsheet_splits_at(separator):
    frame = pd.DataFrame({"=head": FORMULAS, "kind": pd.Categorical(FORMULAS)})
    cells = [
        cell
        for row in csv.reader(io.StringIO(exports.to_csv(frame)), delimiter=separator)
        for cell in row
    ]
    assert len(cells) > len(FORMULAS)
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert frame["=head"].tolist() == FORMULAS


def test_numbers_and_ordinary_names_are_untouched():
    frame = pd.DataFrame({"domain": ["-0.5", "a-b", None], "mean": [-1.5, 2, np.nan]})
    assert exports.to_csv(frame).splitlines() == ["domain,mean", "-0.5,-1.5", "a-b,2.0", ","]


def test_predictions_and_vectors_are_each_domains_own(data):
    model = fit_method("latent", data, ["t", "u"], max_epochs=5)
    table = exports.predictions_table(model, data, ["t", "u"])
    assert table["id"][:3].tolist() == ["r1", "r2", "r4"]
    assert table["label"][:3].tolist() == [None, 3, 3]
    alone = data.X[data.rows("u")]
    assert table["predicted"][1::2].tolist() == model.predict(alone).tolist()
    np.testing.assert_allclose(table["confidence"][1::2], model.predict_proba(alone).max(axis=1))
    vectors = exports.vectors_table(model, data).set_index("domain")
    assert vectors["role"].tolist() == ["source", "unseen", "unseen"]
    assert vectors.loc["u", ["mean_1", "mean_2"]].tolist() == model.posterior(alone).mean.tolist()


def test_the_history_ends_in_the_predictions(data):
    capls = fit_method("capls", data, ["t", "u"], n_iter=3)
    steps = exports.history_table(capls, data, ["u", "t"]).groupby("step")
    assert steps["selected"].sum().iloc[[0, 3]].tolist() == [0, 40]
    last, final = steps.get_group(3), exports.predictions_table(capls, data, ["t", "u"])
    assert last["id"].tolist() == final["id"].tolist()
    assert last["pseudo_label"].tolist() == final["predicted"].tolist()
    with pytest.raises(ValueError, match="40 target rows, and these are 20"):
        exports.history_table(capls, data, "t")


def test_the_script_repeats_the_score_with_awkward_names(data, tmp_path):
    name, path = "t'\"\n); raise SystemExit #", tmp_path / "it's.csv"
    sites = np.where(data.domain == "t", name, data.domain)
    pd.DataFrame(data.X).assign(kind=data.y, place=sites).to_csv(path, index=False)
    read = load_dataset(path, label_column="kind", domain_column="place")
    params = {"n_latent": np.int64(3), "max_epochs": 5}
    expected = evaluate(fit_method("latent", read, name, ["s"], 7, **params), read, name).scores
    printed = []
    script = script_for(Trial.of("latent", Split.of(read, [np.str_(name)], ["s"]), 7, params))
    exec(script, {"print": printed.append})
    assert printed == [expected]
