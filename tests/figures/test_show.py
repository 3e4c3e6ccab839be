"""``show_map`` and ``show_steps``: what their frames hold, and what they refuse."""

import json

import numpy as np
import pytest

from tests.app.odd_data import blobs, trace, unlabelled_target, values
from zsda_core import DomainDataset, fit_method, load_dataset, show_map, show_steps
from zsda_core.figures.parts import Columns


def flattened(parts):
    for part in parts:
        if isinstance(part, Columns):
            yield from flattened([inner for column in part.columns for inner in column])
        else:
            yield part


def charts(page):
    return {part.key: part for part in flattened(page.parts) if hasattr(part, "figure")}


def frames(chart):
    return json.loads(chart.figure)["frames"]


@pytest.fixture(scope="module")
def run():
    data = blobs()
    return fit_method("capls", data, "field", n_iter=3), data


def test_each_spot_shows_the_curve_of_the_model_there(tmp_path):
    data = load_dataset("drifting-curves")
    model = fit_method("latent", data, "0.6", max_epochs=2)
    page = show_map(model, data, "0.6")
    atlas, behaviour = charts(page)["map"], charts(page)["behaviour"]
    x = values(trace(json.loads(behaviour.figure), "curve")["x"])
    for spot in (0, 100, -1):
        curve = values(frames(behaviour)[spot]["data"][0]["y"])
        assert curve == pytest.approx(model.at(atlas.places[spot]).predict(x[:, None]), abs=1e-4)
    assert atlas.places[-1] == pytest.approx(model.posterior(data.X[data.rows("0.6")]).mean)
    page.save(tmp_path / "map.html")
    assert (tmp_path / "map.html").read_text(encoding="utf-8") == page.to_html()


@pytest.mark.parametrize("n_latent", [1, 3])
def test_a_map_of_any_k_counts_the_guesses_for_an_unlabelled_target(n_latent):
    data = unlabelled_target()
    model = fit_method("latent", data, "field", max_epochs=2, n_latent=n_latent)
    found = charts(show_map(model, data, "field"))
    X = data.X[data.rows("field")]
    guesses = model.at(model.posterior(X).mean).predict(X)
    counts = values(frames(found["behaviour"])[-1]["data"][0]["y"])
    assert sorted(counts[counts > 0]) == sorted(np.unique(guesses, return_counts=True)[1])
    assert {len(frames(found[key])) for key in ("map", "behaviour", "scores")} == {
        len(found["map"].places)
    }


def test_a_fitted_run_has_a_frame_of_its_pseudo_labels_for_each_step(run):
    model, data = run
    steps = frames(charts(show_steps(model, data, "field", layout="PCA"))["projection"])
    assert [step["data"][1]["text"] for step in steps] == [
        step.pseudo_labels.tolist() for step in model.steps_
    ]


def test_the_wrong_model_or_target_is_refused(run):
    model, data = run
    with pytest.raises(ValueError, match="needs a latent model"):
        show_map(model, data)
    with pytest.raises(ValueError, match="needs a CAPLS model"):
        show_steps(fit_method("1nn", data, "field"), data, "field")
    with pytest.raises(ValueError, match="another target"):
        show_steps(model, data, None)
    reordered = DomainDataset(data.X[::-1], data.y[::-1], data.domain[::-1])
    with pytest.raises(ValueError, match="another target"):
        show_steps(model, reordered, "field")
