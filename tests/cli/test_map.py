"""``zsda map``, and ``show_map`` with no training rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.release.stored import SECOND
from tests.views.vectors.opening import flattened
from zsda_core import (
    DomainDataset,
    LatentDomainClassifier,
    fit_method,
    load_dataset,
    load_model,
    save_model,
    show_map,
)
from zsda_core.cli import app
from zsda_core.experiments.advice.average import average
from zsda_core.inspection.map_reading import MapReading
from zsda_core.latent.collapse import CollapsedMapWarning


def rows(offsets):
    """The border between the classes moves with a site's offset."""
    rng, site = np.random.default_rng(0), np.repeat(list(offsets), 40)
    x = rng.normal(size=len(site))
    frame = pd.DataFrame({"site": site, "label": np.where(x > 0, "ill", "well")})
    return frame.assign(level=x + frame["site"].map(offsets), kg=rng.normal(70, 9, len(site)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place, offsets = tmp_path_factory.mktemp("map"), {f"S{i}": i / 2 for i in range(12)}
    rows(offsets).to_csv(place / "old.csv", index=False)
    model = fit_method("latent", load_dataset(place / "old.csv"), max_epochs=30)
    save_model(model, place / "model")
    new = rows({"low": 0.2, "grams": 3, "S5": 2.5}).drop(columns="label")
    new.loc[new["site"] == "grams", "kg"] *= 1000
    new[["kg", "site", "level"]].to_csv(place / "new.csv", index=False)
    facts = {"site": [*map(str.lower, offsets), "S99"], "height": [*offsets.values(), 1]}
    pd.DataFrame(facts).assign(coin=[*"httthhthhtht", "h"]).to_csv(place / "facts.csv", index=False)
    return place


@pytest.fixture(autouse=True)
def within(folder, monkeypatch):
    monkeypatch.chdir(folder)


def zsda_map(*arguments, status=0):
    result = CliRunner().invoke(app, ["map", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def test_a_file_alone_gives_its_sources_and_what_explains_them():
    result = zsda_map("model", "--attributes", "facts.csv", "--json")
    found, stored = json.loads(result.stdout), load_model("model").source_posterior_
    assert [each["mean"] for each in found["domains"].values()] == stored.mean.tolist()
    assert {(d["role"], d["unlike"]) for d in found["domains"].values()} == {("source", False)}
    assert list(found["attributes"]) == ["height", "coin"] and found["warnings"] == []
    height, coin = found["attributes"].values()
    assert height["score"] > 0.8 and height["rival"] > 0.8 and coin["verdict"] == "chance"
    assert "S99" in result.stderr


def test_new_rows_are_placed_among_the_sources():
    found = json.loads(zsda_map("model", "new.csv", "--json").stdout)
    low, grams, known = (found["domains"][name] for name in ("low", "grams", "S5"))
    assert len(found["domains"]) == 14 and known["role"] == "source"
    assert (low["role"], low["unlike"], grams["unlike"]) == ("unseen", False, True)
    assert low["nearest"][0] in ("S0", "S1")
    assert "grams is unlike every source" in found["warnings"][0] and "kg" in found["warnings"][0]


def test_it_writes_a_page_a_figure_and_its_numbers(tmp_path):
    files = [tmp_path / f"map.{kind}" for kind in ("html", "SVG", "pdf", "csv")]
    outs = [word for file in files for word in ("--out", file)]
    said = zsda_map("model", "new.csv", "--attributes", "facts.csv", *outs).stdout
    assert "12 sources, and 2 new domains" in said and "The map follows height" in said
    page, svg, pdf, _ = (file.read_bytes() for file in files)
    assert b"nearest sources" in page and b">grams<" in svg and pdf.startswith(b"%PDF")
    assert pd.read_csv(files[-1]).set_index("domain")["unlike"]["grams"]


def test_a_subspace_model_gives_a_picture_of_the_rows(tmp_path):
    data = load_dataset("old.csv")
    save_model(fit_method("slpp", data, "S3", ["S2", "S4"]), tmp_path / "slpp")
    rows({"S2": 1, "new": 1.5}).to_csv(tmp_path / "some.csv", index=False)
    files = "--out", tmp_path / "s.svg", "--out", tmp_path / "s.csv"
    zsda_map(tmp_path / "slpp", tmp_path / "some.csv", *files)
    assert ">class mean<" in (tmp_path / "s.svg").read_text()
    marks = pd.read_csv(tmp_path / "s.csv")["mark"].value_counts().to_dict()
    assert marks == {"source row": 40, "target row": 40, "class mean": 2}
    assert "no domain vectors" in zsda_map(tmp_path / "slpp", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--out", "map.png"], "ends in .html"),
        (["--attributes", "facts.csv", "--out", "facts.csv"], "is an input"),
        (["--attributes", "facts.csv", "--colour", "age"], "height, coin"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(arguments, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in zsda_map("model", *arguments, status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_average_gives_the_map_of_the_latent_model_in_it(tmp_path):
    linear = fit_method("linear", load_dataset("old.csv"))
    save_model(average([linear, load_model("model")]), tmp_path / "both")
    ours, theirs = (zsda_map(file, "new.csv", "--json") for file in (tmp_path / "both", "model"))
    assert ours.stdout == theirs.stdout


def test_an_older_file_cannot_say_what_is_unlike():
    found = json.loads(zsda_map(SECOND / "models" / "latent.safetensors", "--json").stdout)
    assert {each["unlike"] for each in found["domains"].values()} == {None}


@pytest.mark.filterwarnings("ignore::zsda_core.latent.collapse.CollapsedMapWarning")
def test_a_collapsed_map_is_told_of_in_the_command_and_in_python(tmp_path):
    X = np.repeat(np.random.default_rng(0).normal(size=(4, 2)), 60, axis=0)  # alike at all sites
    model = fit_method("latent", DomainDataset(X, X[:, 0] > 0, np.arange(240) % 3), max_epochs=2)
    save_model(model, tmp_path / "flat")
    assert "collapsed" in json.loads(zsda_map(tmp_path / "flat", "--json").stdout)["warnings"][0]
    with pytest.warns(CollapsedMapWarning):
        show_map(model)


def test_show_map_takes_a_model_alone_or_new_raw_rows():
    model = load_model("model")
    assert "meaning-map" in {getattr(part, "key", "") for part in flattened(show_map(model).parts)}
    *_, table = show_map(model, pd.read_csv("new.csv")).parts
    assert table.frame["unlike every source"].tolist() == ["no", "yes"]


def test_a_model_that_was_fitted_without_names_finds_its_sources_in_the_data():
    data = load_dataset("turning-moons")
    model = LatentDomainClassifier(max_epochs=1, random_state=0).fit(*data.pack(target="90"))
    found = MapReading.of(model, data)
    assert (found.names, found.new) == (data.domain_names, ["90"])
